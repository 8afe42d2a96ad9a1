// All that a stage of the matching ladder sees of the harness.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "cases/trial.hpp"
#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Pair i is `ids[2 * i]` and `ids[2 * i + 1]`. Ids should lie in [0, id_count).
struct Pairs {
  const std::int32_t* ids;
  std::size_t count;
  std::size_t id_count;
};

/// Set `kept[i]` to 1 or 0 for each pair, on `stream`. The arrays are on the device.
struct MatchingJob {
  Pairs pairs;
  std::uint8_t* kept;
  Scratch& scratch;
  cudaStream_t stream;
};

/// What the kernels of one round tell the host.
struct RoundReport {
  unsigned found_open_pair;  ///< a flag, or a count of them
  unsigned found_bad_id;
};

/// Waits for the round, and gives its `found_open_pair`. Throws if it found a bad id.
inline unsigned open_pairs(const RoundReport* on_device, cudaStream_t stream) {
  RoundReport report{};
  check(cudaMemcpyAsync(&report, on_device, sizeof(report), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream), "running a round");
  if (report.found_bad_id != 0) check(cudaErrorInvalidValue, "reading an id that is out of range");
  return report.found_open_pair;
}

inline bool needs_another_round(const RoundReport* on_device, cudaStream_t stream) {
  return open_pairs(on_device, stream) != 0;
}

/// Thrown by a stage that gives up, so that the input is reported as skipped.
inline DoesNotFit too_many_rounds(unsigned rounds) {
  return DoesNotFit{"stopped after " + std::to_string(rounds) +
                    " rounds: a chain of pairs in list order has one winner a round"};
}

}  // namespace ladder
