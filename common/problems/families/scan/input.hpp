#pragma once

#include <cstddef>
#include <memory>

#include "cases/trial.hpp"
#include "families/scan/reference.hpp"
#include "runtime.hpp"

namespace ladder {

/// A matrix, or a batch of them, on the device and on the host, and its running sums by the CPU.
template <typename T, typename Sum>
struct ScanInput {
  Matrix matrix;
  std::size_t batch = 1;
  std::size_t count = 0;
  std::size_t offset = 0;
  DeviceMemory<T> memory;
  std::unique_ptr<T[]> values;
  /// Exact, because the values are ExactValues.
  std::unique_ptr<Sum[]> sums;

  [[nodiscard]] const T* elements() const { return memory.get() + offset; }

  /// The reference's plain loops, on one core.
  void scan_on_host(Sum* output, ScanRule rule) const;

  /// Builds the input, or shares the last one if it is the same.
  static std::shared_ptr<const ScanInput> make(const Workload& workload, ScanRule rule);

  /// Compare every element, with no tolerance. NaN equals nothing, so it never passes.
  Verdict judge_sums(const Sum* on_device) const;
  Verdict judge_copy(const Sum* on_device) const;
  Verdict judge_on_host(const Sum* on_host) const;

  void show(const Sum* on_device, Exhibit& exhibit) const;
};

}  // namespace ladder
