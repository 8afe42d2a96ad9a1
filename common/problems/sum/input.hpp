#pragma once

#include "families/reduction/input.hpp"
#include "sum/job.hpp"

namespace ladder {

/// An array on the device, and its total on the CPU. The seeded values are ExactValues, so a right
/// kernel gives exactly that total.
template <typename T>
class SumInput : public ArrayInput<T> {
 public:
  static constexpr const char* kProblem = "sum";

  explicit SumInput(const Workload& workload);

  template <typename Total>
  SumJob<T, Total> job(Total* total, Scratch& scratch, cudaStream_t stream) const {
    return {this->elements(), this->count(), total, scratch, stream};
  }

  /// No tolerance. NaN equals nothing, so it never passes.
  template <typename Total>
  [[nodiscard]] Verdict judge(Total got) const {
    return {static_cast<double>(got) == total_, to_text(got), to_text(total_)};
  }

  void show(const T* total, Exhibit& exhibit) const;
  void show(const std::int64_t* widened, Exhibit& exhibit) const;

 private:
  template <typename Total>
  void show_any(const Total* total, Exhibit& exhibit) const;

  double total_ = 0;
};

}  // namespace ladder
