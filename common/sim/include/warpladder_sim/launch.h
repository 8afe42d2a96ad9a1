// What the translator turns `kernel<<<grid, block>>>` into. The `(arguments)` after it stay.
#pragma once

#include <cstddef>
#include <type_traits>

#include "layout.h"
#include "runtime_api.h"
#include "vector_types.h"

namespace warpladder_sim {

struct Shape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  dim3 cluster = {};  ///< in blocks
  bool cooperative = false;
};

inline Shape shape(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                   cudaStream_t /*stream*/ = nullptr) {
  return {grid, block, shared_bytes};
}

struct Argument {
  const void* value;
  std::size_t bytes;
};

struct LaunchRequest {
  const char* name;
  const char* written_arguments;  ///< as in the source, each on a line
  const char* file;
  int line;
  Shape shape;
  const void* kernel = nullptr;  ///< null if only the arguments select it
  const Argument* arguments = nullptr;
  std::size_t argument_count = 0;
  const char* const* layouts_behind = nullptr;  ///< for each argument that points to numbers
  /// Every thread calls `body(closure)`. The closure holds the arguments.
  void (*body)(void*) = nullptr;
  void* closure = nullptr;
  std::size_t closure_bytes = 0;
};

/// Gives the error, if a GPU would refuse the launch.
cudaError_t run_launch(const LaunchRequest& request);

template <typename Call, typename... Arguments>
cudaError_t run_with(LaunchRequest request, Call call, Arguments... arguments) {
  auto closure = [=]()
                     __attribute__((always_inline, no_sanitize("thread"))) { call(arguments...); };
  request.body = [](void* self) __attribute__((no_sanitize("thread"))) {
    (*static_cast<decltype(closure)*>(self))();
  };
  const Argument list[] = {{__builtin_addressof(arguments), sizeof(Arguments)}..., {}};
  const char* const layouts[] = {kLayoutBehind<Arguments>..., nullptr};
  request.arguments = list;
  request.layouts_behind = layouts;
  request.argument_count = sizeof...(Arguments);
  request.closure = &closure;
  request.closure_bytes = sizeof(closure);
  return run_launch(request);
}

/// For a kernel that the arguments select or complete: overloaded, deduced, or with defaults.
template <typename Call, int SkipArity = -1>
struct Launcher {
  LaunchRequest request;
  Call call;

  template <typename... Arguments,
            typename = std::enable_if_t<static_cast<int>(sizeof...(Arguments)) != SkipArity>>
  void operator()(Arguments... arguments) const {
    run_with(request, call, arguments...);
  }
};

/// Each thread gets an object's bytes, and runs neither its copy constructor nor its destructor.
/// This has a copy constructor too, so a function takes it in the same way: by its address.
template <typename T>
struct Bytes {
  explicit Bytes(const T& object) {
    __builtin_memcpy(bytes, __builtin_addressof(object), sizeof(T));
  }
  Bytes(const Bytes& other) { __builtin_memcpy(bytes, other.bytes, sizeof(T)); }

  alignas(T) char bytes[sizeof(T)];
};

/// What a GPU is given for a parameter. For a reference that is only the address.
template <typename Parameter>
auto as_given(Parameter& argument) {
  if constexpr (std::is_reference_v<Parameter>) {
    return __builtin_addressof(argument);
  } else if constexpr (std::is_trivially_copy_constructible_v<Parameter>) {
    return argument;
  } else {
    return Bytes<Parameter>(argument);
  }
}

template <typename... Given>
cudaError_t run_given(const LaunchRequest& request, Given... given) {
  const auto kernel = reinterpret_cast<void (*)(Given...)>(const_cast<void*>(request.kernel));
  const auto call = [kernel](auto&... own)
                        __attribute__((no_sanitize("thread"))) { kernel(own...); };
  return run_with(request, call, given...);
}

/// Where the parameters are known, arguments convert on the host as in any call: NULL, braces.
template <typename Call, typename... Parameters>
struct ExactLauncher : Launcher<Call, sizeof...(Parameters)> {
  using Launcher<Call, sizeof...(Parameters)>::operator();

  void operator()(Parameters... arguments) const {
    run_given(this->request, as_given<Parameters>(arguments)...);
  }
};

template <typename... Parameters>
struct Signature {
  template <typename Call>
  using Launcher = ExactLauncher<Call, Parameters...>;

  void (*kernel)(Parameters...);
};

struct SignatureOf {
  template <typename... Parameters>
  Signature<Parameters...> operator()(void (*kernel)(Parameters...)) const {
    return {kernel};
  }
};

/// `Probe` is callable only if the kernel's name means one function.
template <typename Probe, typename Call>
auto launch(LaunchRequest request, Probe probe, Call call) {
  if constexpr (std::is_invocable_v<Probe, SignatureOf>) {
    using Exact = typename std::invoke_result_t<Probe, SignatureOf>::template Launcher<Call>;
    request.kernel = reinterpret_cast<const void*>(probe(SignatureOf{}).kernel);
    return Exact{{request, call}};
  } else {
    return Launcher<Call>{request, call};
  }
}

}  // namespace warpladder_sim
