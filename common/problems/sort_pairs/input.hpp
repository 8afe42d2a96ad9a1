#pragma once

#include <cstdint>

#include "families/sorting/keys.hpp"
#include "scratch.hpp"

namespace ladder {

/// Sort the keys, and move each value with its key. Equal keys keep their order.
struct PairsJob {
  using Output = std::uint32_t;

  const std::uint32_t* keys;
  const std::uint32_t* values;
  std::size_t count;
  std::uint32_t* sorted_keys;
  std::uint32_t* sorted_values;
  Scratch& scratch;
  cudaStream_t stream;
};

class PairsInput : public KeysInput<std::uint32_t> {
 public:
  static constexpr const char* kProblem = "sort_pairs";

  explicit PairsInput(const Workload& workload) : KeysInput(workload, /*with_values=*/true) {}

  PairsJob job(std::uint32_t* result, Scratch& scratch, cudaStream_t stream) const {
    return {elements(0), elements(1), count(), result, result + count(), scratch, stream};
  }

  /// `result` is on the device.
  [[nodiscard]] Verdict judge(const std::uint32_t* result) const;
};

}  // namespace ladder
