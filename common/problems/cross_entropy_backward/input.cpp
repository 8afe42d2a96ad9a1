#include "cross_entropy_backward/input.hpp"

#include <algorithm>
#include <cmath>

#include "cases/array_verdict.hpp"

namespace ladder {

template <typename T>
CrossEntropyBackwardInput<T>::CrossEntropyBackwardInput(const Workload& workload)
    : CrossEntropyInput<T>(workload), sums(allocate<warpladder::ExpSum<float>>(this->matrix.rows)) {
  constexpr float kLossGradient = 3;
  this->must_write = workload.count * sizeof(T);
  if (workload.unfilled) return;
  require_device_memory(this->must_write);

  std::vector<warpladder::ExpSum<float>> saved;
  std::size_t not_ignored = 0;
  for (std::size_t row = 0; row < this->matrix.rows; ++row) {
    const ScoredRow& known = this->round[row % this->round.size()];
    saved.push_back({static_cast<float>(known.max), static_cast<float>(known.sum)});
    not_ignored += known.target == kIgnoredClass ? 0 : 1;
  }
  upload(sums.get(), saved.data(), saved.size());
  upload(counted.get(), &not_ignored, 1);
  upload(loss_gradient.get(), &kLossGradient, 1);
  check(cudaDeviceSynchronize(), "preparing the input");

  const std::size_t columns = this->matrix.columns;
  gradients_of_round.resize(this->scores_of_round.size());
  parallel_chunks(gradients_of_round.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      const ScoredRow& row = this->round[index / columns];
      const auto target = static_cast<std::size_t>(row.target);
      double weight = target < columns ? kLossGradient / static_cast<double>(not_ignored) : NAN;
      if (row.target == kIgnoredClass) weight = 0;
      const double share =
          std::exp(static_cast<float>(this->scores_of_round[index]) - row.max) / row.sum;
      const double hit = index % columns == target ? 1 : 0;
      gradients_of_round[index] = {static_cast<float>(weight * (share - hit)),
                                   static_cast<float>(0x1p-15 * weight * (share + hit))};
    }
  });
}

template <typename T>
Verdict CrossEntropyBackwardInput<T>::judge_rounds(const T* output,
                                                   const std::vector<Approximate>& expected) const {
  const std::size_t rows = this->matrix.rows;
  const std::size_t columns = this->matrix.columns;
  const std::size_t each = this->round.size();

  // The GPU passes over right rounds. The host gives the verdict on the first wrong one, or the
  // last.
  std::size_t first = 0;
  if (rows > each) {
    const DeviceMemory<Approximate> on_device = allocate<Approximate>(expected.size());
    upload(on_device.get(), expected.data(), expected.size());
    while (first + each < rows && count_agreeing(output + first * columns, on_device.get(),
                                                 expected.size()) == expected.size()) {
      first += each;
    }
  }
  Verdict verdict = judge_device_array(output + first * columns, expected.data(),
                                       {1, std::min(each, rows - first), columns}, agrees<T>);
  if (!verdict.right && first > 0) verdict.got += ", counted from row " + std::to_string(first);
  return verdict;
}

template class CrossEntropyBackwardInput<float>;
template class CrossEntropyBackwardInput<__nv_bfloat16>;

}  // namespace ladder
