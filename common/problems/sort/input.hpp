#pragma once

#include <cstdint>
#include <vector>

#include "families/sorting/keys.hpp"
#include "sort/job.hpp"

namespace ladder {

template <typename T>
class SortInput : public KeysInput<T> {
 public:
  static constexpr const char* kProblem = "sort";

  explicit SortInput(const Workload& workload);

  SortJob<T> job(T* output, Scratch& scratch, cudaStream_t stream) const {
    return {this->elements(), this->count(), bits_, output, scratch, stream};
  }

  /// For both, `output` is on the device.
  [[nodiscard]] Verdict judge(const T* output) const;
  void show(const T* output, Exhibit& exhibit) const;

 private:
  unsigned bits_;
  /// Of a small input. A large one has only the hash of its keys.
  std::vector<T> sorted_;
  std::uint64_t hash_ = 0;
};

}  // namespace ladder
