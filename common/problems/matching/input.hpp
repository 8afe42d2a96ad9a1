#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "cases/trial.hpp"
#include "limits/region_reader.hpp"
#include "matching/job.hpp"
#include "runtime.hpp"

namespace ladder {

/// A list of pairs on the host and on the device, and the pairs that the CPU keeps.
struct MatchingInput {
  std::vector<std::int32_t> ids;
  DeviceMemory<std::int32_t> memory;
  Pairs pairs{};
  /// Empty if an id is out of range: then no answer is right.
  std::vector<std::uint8_t> kept;
  std::vector<Region> must_read;

  [[nodiscard]] std::size_t bytes() const { return ids.size() * sizeof(std::int32_t); }
  /// Every flag must equal the CPU's.
  [[nodiscard]] Verdict judge(const std::vector<std::uint8_t>& got) const;
  void show(const std::uint8_t* on_device, Exhibit& exhibit) const;
};

/// Builds the input, or shares the last one if it is the same.
///
/// A workload counts pairs. The seeded ones are random, among a quarter as many ids. The special
/// input `path` is (0, 1), (1, 2), (2, 3) and so on. Chosen values give the ids one by one, two to
/// a pair, and may use twice as many ids as there are pairs.
std::shared_ptr<const MatchingInput> matching_input(const Workload& workload);

}  // namespace ladder
