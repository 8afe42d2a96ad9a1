#include "sampling/repeats.hpp"

#include <cstring>
#include <string>
#include <unordered_map>

#include "runtime/report.hpp"

namespace warpladder_sim {

Series::Plan Series::plan() const {
  if (!footprint_) return Plan::kCount;
  if (!sampled_ && counted_steps_ + steps_ <= budget.for_repeats()) return Plan::kCount;
  if (status_ != cudaSuccess || footprint_->is_settled() || footprint_->reads_incomplete()) {
    return Plan::kLeaveOut;
  }
  // A long loop would use up the budget, and still not get to its end.
  return !skipped_ && 4 * quick_cost_ <= budget.for_values() ? Plan::kComputeValues
                                                             : Plan::kLeaveOut;
}

bool Series::recall() {
  if (memo_ && memo_->apply()) {
    budget.spend({}, kOverhead);
    report_repeat(record_, Repeat::kUncounted, nullptr);
    return true;
  }
  if (footprint_) memo_ = Memo::begin(*footprint_);
  return false;
}

void Series::counted(const Launch& launch) {
  std::map<Location, Tallies> lines = launch.counts.by_line();
  const bool same = footprint_ && lines == lines_ && launch.error() == status_ &&
                    launch.traces.kept().empty() && !launch.coverage.sampled &&
                    launch.findings.withheld() == 0;
  if (same) {
    report_repeat(record_, Repeat::kCounted, &launch);
  } else {
    record_ = report(launch);
    lines_ = std::move(lines);
  }
  footprint_ = launch.footprint;
  quick_cost_ = launch.coverage.quick_cost + kOverhead.quick();
  steps_ = launch.observed.observed();
  counted_steps_ += steps_;
  status_ = launch.error();
  sampled_ = launch.coverage.sampled;
}

void Series::computed(const Launch& launch) {
  if (memo_ && (launch.stopped() || !memo_->finish(launch.footprint))) memo_.reset();
  footprint_ = launch.footprint;
  status_ = launch.error();
  report_repeat(record_, Repeat::kUncounted, &launch);
}

cudaError_t Series::left_out() {
  skipped_ = footprint_ && !footprint_->is_settled();
  if (footprint_ && skipped_) footprint_->mark_writes_incomplete();
  if (skipped_) touched = nullptr;
  report_repeat(record_, skipped_ ? Repeat::kValuesMissing : Repeat::kUncounted, nullptr);
  return status_;
}

Series& series_of(const LaunchRequest& request) {
  static auto* const known = new std::unordered_map<std::string, Series>;
  std::string key;
  const auto add = [&](const auto& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  add(request.kernel != nullptr ? reinterpret_cast<std::uintptr_t>(request.kernel)
                                : reinterpret_cast<std::uintptr_t>(request.body));
  for (const dim3 size : {request.shape.grid, request.shape.block, request.shape.cluster})
    add(size);
  add(request.shape.shared_bytes);
  add(request.shape.cooperative);
  for (std::size_t index = 0; index < request.argument_count; ++index) {
    const auto [value, bytes] = request.arguments[index];
    std::string own(static_cast<const char*>(value), bytes);
    if (bytes == sizeof(std::uintptr_t)) {
      std::uintptr_t pointer = 0;
      std::memcpy(&pointer, value, bytes);
      if (const Region* region = memory_map().find(pointer, 1)) {
        pointer += region->identity() - region->base;
      }
      std::memcpy(own.data(), &pointer, bytes);
    }
    key += own;
  }
  return (*known)[key];
}

}  // namespace warpladder_sim
