// Says which cluster of a grid starts next, and whether it is counted. That is each in its turn,
// until the launch proves too large for its budget. Then it is a sample.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "sampling/sample.hpp"
#include "scheduling/launch.hpp"

namespace warpladder_sim {

struct Assignment {
  std::uint64_t number;
  Counts* counts;  ///< null if it is only run for its values, and to check its bounds
};

class Dispatcher {
 public:
  explicit Dispatcher(Launch& launch);

  /// At most this many are still to start.
  [[nodiscard]] std::uint64_t left() const { return left_; }
  /// Nothing if there is none, or if the next has to wait until the cost of one is known.
  std::optional<Assignment> take();
  /// Call when one has ended, and when the first has reached the grid's barrier.
  void note_cost(Effort effort, bool observed);

  /// Whether some are being left out, so that a block may be waiting for one of those.
  [[nodiscard]] bool is_skipping() const { return mode_ == Mode::kSample; }
  /// Call when the launch is over: fills in its coverage, and scales up its counts.
  void close();

 private:
  enum class Mode {
    kExact,
    kSample,
    kAll,  ///< those outside the sample run too, unobserved, so that the values are right
  };

  std::uint64_t next_in_order();
  [[nodiscard]] bool may_skip() const { return !launch_.request.shape.cooperative; }
  [[nodiscard]] bool is_too_large() const;
  [[nodiscard]] bool can_run_the_rest() const;
  void begin_sample();
  std::optional<Assignment> take_in_order();
  std::optional<Assignment> take_from_sample();
  Assignment assign(std::uint64_t number, bool counted);

  Launch& launch_;
  dim3 grid_;
  std::uint64_t clusters_;
  std::uint64_t left_;
  std::uint64_t next_ = 0;  ///< these two make a permutation that needs no memory
  std::uint64_t step_ = 1;
  bool may_sample_;
  Mode mode_ = Mode::kExact;
  std::vector<std::uint64_t> rehearsed_;  ///< the only ones to run, in a rehearsal

  double steps_of_one_ = 0;       ///< a moving average
  double quick_cost_of_one_ = 0;  ///< the mean, were they not observed
  double costs_known_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t counted_ = 0;
  std::vector<std::uint64_t> before_sample_;
  std::optional<Sample> sample_;
  std::vector<std::uint64_t> picks_;  ///< the most needed first
  std::size_t required_picks_ = 0;
  std::size_t next_pick_ = 0;
  std::unordered_set<std::uint64_t> to_count_;
  std::unordered_set<std::uint64_t> picks_run_;
  std::uint64_t observed_at_most_ = 0;
};

}  // namespace warpladder_sim
