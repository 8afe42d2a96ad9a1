// One output of a row map as it should be, and the verdict on what a variant made of it.
#pragma once

#include <memory>

#include "cases/approximate.hpp"
#include "cases/array_verdict.hpp"
#include "runtime.hpp"

namespace ladder {

struct ExpectedOutput {
  ExpectedOutput(const char* called, ResultShape sides) : name(called), shape(sides) {}

  /// A GPU compares a large result far sooner than it is downloaded. Does nothing for a small one,
  /// or on a GPU that has little room.
  void keep_on_device();

  template <typename T>
  [[nodiscard]] Verdict judge(const T* got) const;

  const char* name;
  ResultShape shape;
  std::unique_ptr<Approximate[]> values;  ///< null for an unfilled input
  DeviceMemory<Approximate> on_device;
};

}  // namespace ladder
