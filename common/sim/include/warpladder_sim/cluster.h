// Clusters of blocks: how one is launched, and what its threads can ask. cooperative_groups.h
// builds on these.
#pragma once

#include <type_traits>
#include <utility>

#include "launch.h"

void* __cluster_map_shared_rank(const void* variable, unsigned rank);
unsigned __clusterRelativeBlockRank();
unsigned __clusterSizeInBlocks();
dim3 __clusterDim();
dim3 __clusterRelativeBlockIdx();
dim3 __clusterIdx();
dim3 __clusterGridDimInClusters();
void __cluster_barrier_arrive();
void __cluster_barrier_arrive_relaxed();
void __cluster_barrier_wait();

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeClusterDimension = 4,
};

union cudaLaunchAttributeValue {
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

/// The translator starts a kernel that has `__cluster_dims__` with a call of this.
void declare_cluster(unsigned x = 0, unsigned y = 1, unsigned z = 1);

/// The translator turns `cudaLaunchKernelEx` into one of these, which knows the kernel's name.
struct LaunchEx {
  const char* name;
  const char* file;
  int line;

  template <typename... Parameters, typename... Arguments>
  cudaError_t operator()(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                         Arguments&&... arguments) const {
    Shape shape{config->gridDim, config->blockDim, config->dynamicSmemBytes};
    for (unsigned index = 0; index < config->numAttrs; ++index) {
      const auto& [id, value] = config->attrs[index];
      if (id != cudaLaunchAttributeClusterDimension) continue;
      shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    }
    const auto call = [kernel](auto&... given)
                          __attribute__((no_sanitize("thread"))) { kernel(given...); };
    return run_with<decltype(call), Parameters...>({name, file, line, shape}, call,
                                                   std::forward<Arguments>(arguments)...);
  }
};

}  // namespace warpladder_sim
