// How Python calls a kernel. A binding is a function that takes a Call, the addresses of its inputs
// and of its results, and then its numbers. They arrive as 8-byte words.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <warpladder/axis.hpp>
#include <warpladder/workspace.hpp>

namespace ladder::bindings {

namespace detail = warpladder::detail;
using warpladder::Axis;
using warpladder::Workspace;
using Flag = std::uint64_t;

/// A bool as other programs store it: any byte but zero is true. Pillow writes 255.
struct AnyByte {
  std::uint8_t byte;

  __host__ __device__ operator bool() const { return byte != 0; }
};

template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, AnyByte, T>;

struct Call {
  cudaStream_t stream;
  std::function<Workspace(std::size_t)> make_workspace;
  /// In place of a workspace: memory for this call alone, with anything in it. It too may end the
  /// call. Python's record must say that the binding `borrows`.
  std::function<void*(std::size_t)> borrow;
  std::optional<Workspace> made = std::nullopt;

  /// It may end the call, to have it made again with more memory. So nothing is launched before it.
  Workspace& workspace(std::size_t extra_bytes = 0) {
    return made.emplace(make_workspace(extra_bytes));
  }
};

template <typename Words>
Words take(const char*& words) {
  Words made;
  std::memcpy(static_cast<void*>(&made), words, sizeof(Words));
  words += sizeof(Words);
  return made;
}

template <typename... Parameters>
cudaError_t invoke(cudaError_t (*binding)(Call&, Parameters...), Call call, const char* words) {
  // Braces evaluate from left to right.
  return std::apply(binding, std::tuple<Call&, Parameters...>{call, take<Parameters>(words)...});
}

template <typename Parameter>
std::string kinds_of() {
  static_assert(sizeof(Parameter) % 8 == 0 && alignof(Parameter) == 8, "a word has 8 bytes");
  if constexpr (std::is_pointer_v<Parameter>) {
    return std::is_const_v<std::remove_pointer_t<Parameter>> ? " in" : " out";
  } else if constexpr (std::is_same_v<Parameter, double>) {
    return " float";
  } else {
    static_assert(std::has_unique_object_representations_v<Parameter>, "only integers may group");
    std::string kinds;
    for (std::size_t word = 0; word < sizeof(Parameter) / 8; ++word) kinds += " int";
    return kinds;
  }
}

/// The kind of each word, as an operation's record in Python states it: "in out int float".
template <typename... Parameters>
std::string signature_of(cudaError_t (* /*binding*/)(Call&, Parameters...)) {
  return (kinds_of<Parameters>() + ...).substr(1);
}

}  // namespace ladder::bindings
