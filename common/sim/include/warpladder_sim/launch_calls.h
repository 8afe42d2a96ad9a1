// The runtime calls that launch a kernel with no `<<<>>>`.
#pragma once

#include <type_traits>
#include <utility>

#include "launch.h"

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
};

union cudaLaunchAttributeValue {
  int cooperative;
  struct {
    unsigned x, y, z;
  } clusterDim;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

namespace warpladder_sim {

/// The translator puts one of these, which knows the kernel's name, before the name of each call.
/// It also takes away a kernel's cast to `void*`, since the parameters' types are needed here.
struct LaunchCall {
  const char* name;
  const char* file;
  int line;

  template <typename... Parameters, typename... Arguments>
  cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                                 Arguments&&... arguments) const {
    Shape shape{config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
    for (unsigned index = 0; index < config->numAttrs; ++index) {
      const auto& [id, value] = config->attrs[index];
      if (id == cudaLaunchAttributeCooperative) shape.cooperative = value.cooperative != 0;
      if (id != cudaLaunchAttributeClusterDimension) continue;
      shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    }
    return run(shape, kernel, std::forward<Arguments>(arguments)...);
  }

  template <typename... Parameters>
  cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                               void** arguments = nullptr, std::size_t shared_bytes = 0,
                               cudaStream_t stream = nullptr) const {
    return unpack({grid, block, shared_bytes, stream}, kernel, arguments,
                  std::index_sequence_for<Parameters...>{});
  }

  template <typename... Parameters>
  cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                          void** arguments = nullptr, std::size_t shared_bytes = 0,
                                          cudaStream_t stream = nullptr) const {
    return unpack({grid, block, shared_bytes, stream, {}, true}, kernel, arguments,
                  std::index_sequence_for<Parameters...>{});
  }

  template <typename... Parameters, std::size_t... Index>
  cudaError_t unpack(Shape shape, void (*kernel)(Parameters...), [[maybe_unused]] void** arguments,
                     std::index_sequence<Index...> /*indices*/) const {
    return run(shape, kernel, *static_cast<Parameters*>(arguments[Index])...);
  }

  template <typename... Parameters>
  cudaError_t run(Shape shape, void (*kernel)(Parameters...),
                  typename std::enable_if<true, Parameters>::type... arguments) const {
    return run_given({name, "", file, line, shape, reinterpret_cast<const void*>(kernel)},
                     as_given<Parameters>(arguments)...);
  }
};

}  // namespace warpladder_sim
