#include "scheduling/dispatcher.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

/// However costly they are, the edges are counted until they have taken this many steps.
constexpr double kStepsOfEdges = 24e6;
constexpr std::size_t kMostPicks = 4096;

std::optional<std::uint64_t> shown_cluster(const Shape& shape) {
  const std::optional<std::uint64_t> block = settings().shown_block();
  if (!block || *block >= volume(shape.grid)) return std::nullopt;
  const uint3 at = unravel(*block, shape.grid);
  return ravel({at.x / shape.cluster.x, at.y / shape.cluster.y, at.z / shape.cluster.z},
               clusters_in(shape));
}

}  // namespace

Dispatcher::Dispatcher(Launch& launch)
    : launch_(launch),
      grid_(clusters_in(launch.request.shape)),
      clusters_(volume(grid_)),
      left_(clusters_),
      may_sample_(settings().sampling && launch.counting) {
  const BlockOrder order = settings().order;
  if (order == BlockOrder::kReverse || order == BlockOrder::kCrowded) {
    next_ = step_ = clusters_ - 1;
  } else if (order == BlockOrder::kShuffled) {
    next_ = clusters_ / 3;
    step_ = clusters_ / 13 * 8 + clusters_ % 13 / 2;
    while (std::gcd(step_, clusters_) != 1) ++step_;
  }
  if (is_rehearsal()) {
    rehearsed_ = RehearsedLaunch::clusters_of(launch.request.shape);
    left_ = rehearsed_.size();
  }
}

std::uint64_t Dispatcher::next_in_order() {
  --left_;
  return std::exchange(next_, (next_ + step_) % clusters_);
}

void Dispatcher::note_cost(Effort effort, bool observed) {
  if (!observed) return;
  const auto steps = static_cast<double>(effort.observed());
  steps_of_one_ += (steps - steps_of_one_) / (steps_of_one_ == 0 ? 1 : 16);
  quick_cost_of_one_ += (static_cast<double>(effort.quick()) - quick_cost_of_one_) / ++costs_known_;
}

bool Dispatcher::can_run_the_rest() const {
  const auto rest = static_cast<double>(clusters_ - started_);
  return !launch_.footprint.reads_incomplete() &&
         quick_cost_of_one_ * rest <= static_cast<double>(budget.for_values());
}

bool Dispatcher::is_too_large() const {
  const double rest = steps_of_one_ * static_cast<double>(left_);
  return left_ > 1 && rest > 2.0 * static_cast<double>(budget.for_a_sample()) &&
         static_cast<double>(launch_.observed.observed()) + rest >
             static_cast<double>(budget.for_a_whole_launch());
}

void Dispatcher::begin_sample() {
  Sample& sample = sample_.emplace(grid_, before_sample_);
  const std::optional<std::uint64_t> shown = shown_cluster(launch_.request.shape);
  picks_ = sample.required_blocks(shown);
  required_picks_ = picks_.size();
  const auto steps = static_cast<double>(budget.for_a_sample());
  while (picks_.size() < kMostPicks && static_cast<double>(picks_.size()) * steps_of_one_ < steps) {
    const std::optional<std::uint64_t> pick = sample.pick();
    if (!pick) break;
    picks_.push_back(*pick);
  }
  for (const std::uint64_t pick : picks_) {
    const double taken = static_cast<double>(to_count_.size()) * steps_of_one_;
    if (taken < kStepsOfEdges || pick == shown) to_count_.insert(pick);
  }
  observed_at_most_ = launch_.observed.observed() + 8 * budget.for_a_sample();

  // The sample goes first, since it tells what the rest would cost.
  mode_ = may_skip() ? Mode::kSample : Mode::kAll;
  costs_known_ = std::min(costs_known_, 1.0);
}

Assignment Dispatcher::assign(std::uint64_t number, bool counted) {
  ++started_;
  if (!counted) return {number, nullptr};
  ++counted_;
  return {number, sample_ ? &sample_->count(number) : &launch_.counts};
}

std::optional<Assignment> Dispatcher::take_from_sample() {
  for (; next_pick_ < picks_.size(); ++next_pick_) {
    if (next_pick_ >= required_picks_ && launch_.observed.observed() > observed_at_most_) break;
    const std::uint64_t number = picks_[next_pick_];
    if (picks_run_.insert(number).second) return assign(number, to_count_.count(number) != 0);
  }
  to_count_.clear();
  return std::nullopt;
}

std::optional<Assignment> Dispatcher::take_in_order() {
  while (left_ > 0) {
    const std::uint64_t number = next_in_order();
    if (picks_run_.count(number) != 0) continue;
    const bool counted = to_count_.count(number) != 0;
    if (counted) picks_run_.insert(number);
    return assign(number, counted);
  }
  return std::nullopt;
}

std::optional<Assignment> Dispatcher::take() {
  if (left_ == 0) return std::nullopt;
  if (is_rehearsal()) return assign(rehearsed_[rehearsed_.size() - left_--], launch_.counting);
  if (may_sample_ && mode_ == Mode::kExact) {
    const bool first_is_long = steps_of_one_ == 0 && launch_.observed.observed() > kSmallLaunch;
    if (first_is_long && launch_.polls == 0) return std::nullopt;
    if (is_too_large()) begin_sample();
  }
  if (mode_ == Mode::kExact) {
    const std::uint64_t number = next_in_order();
    if (may_sample_) before_sample_.push_back(number);
    return assign(number, launch_.counting);
  }

  if (mode_ == Mode::kSample) {
    if (const std::optional<Assignment> next = take_from_sample()) return next;
    if (!can_run_the_rest()) {
      left_ = 0;
      return std::nullopt;
    }
    mode_ = Mode::kAll;
  }
  return take_in_order();
}

void Dispatcher::close() {
  Coverage& coverage = launch_.coverage;
  const std::uint64_t blocks_in_one = volume(launch_.request.shape.cluster);
  coverage.counted_blocks = counted_ * blocks_in_one;
  coverage.skipped =
      (is_skipping() || is_rehearsal()) && (started_ < clusters_ || coverage.abandoned);
  if (is_rehearsal()) return;
  const double share =
      coverage.skipped ? static_cast<double>(started_) / static_cast<double>(clusters_) : 1;
  coverage.quick_cost =
      static_cast<std::uint64_t>(static_cast<double>(launch_.effort().quick()) / share);
  if (!sample_) return;

  coverage.sampled = counted_ < clusters_ || coverage.abandoned;
  if (coverage.abandoned) {
    const auto whole = static_cast<double>(before_sample_.size());
    launch_.counts.add_scaled(launch_.counts, static_cast<double>(clusters_) / whole - 1);
    coverage.counted_blocks = before_sample_.size() * blocks_in_one;
  } else if (launch_.status == cudaSuccess) {
    sample_->scale_up(launch_.counts);
  } else {
    sample_->add_unscaled(launch_.counts);
  }
}

}  // namespace warpladder_sim
