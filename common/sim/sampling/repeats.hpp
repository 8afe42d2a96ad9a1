// Recognises a launch that has been made before: the same kernel, shape and arguments.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <map>
#include <optional>

#include "sampling/memo.hpp"
#include "scheduling/launch.hpp"

namespace warpladder_sim {

/// All the launches that are the same.
class Series {
 public:
  enum class Plan { kCount, kComputeValues, kLeaveOut };

  /// What to do about the next.
  [[nodiscard]] Plan plan() const;

  /// Before it is run for its values. True if it need not be, because they are known and in place.
  bool recall();

  /// Each reports the launch, as a repeat where it is one.
  void counted(const Launch& launch);
  void computed(const Launch& launch);
  /// Gives the error that the launch would have had.
  cudaError_t left_out();

  /// By the last one that was run, for as long as a repeat is sure to touch the same. Else null.
  std::shared_ptr<const Touched> touched;

 private:
  std::uint64_t record_ = 0;  ///< of the last one that was reported in full
  std::map<Location, Tallies> lines_;
  std::optional<Footprint> footprint_;
  std::optional<Memo> memo_;
  std::uint64_t steps_ = 0;  ///< of the last that was counted
  std::uint64_t quick_cost_ = 0;
  std::uint64_t counted_steps_ = 0;
  cudaError_t status_ = cudaSuccess;
  bool sampled_ = false;
  bool skipped_ = false;  ///< the last one was left out, though it would have changed values
};

Series& series_of(const LaunchRequest& request);

}  // namespace warpladder_sim
