// CUB's calls by key take no offsets. They read a key beside each element.
#pragma once

#include "families/reduction/device_trial.hpp"
#include "families/segments/input.hpp"

namespace ladder {

template <typename Key>
__global__ void find_keys(const int* offsets, std::size_t segments, std::size_t count, Key* keys) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) return;
  std::size_t low = 0;
  for (std::size_t high = segments; high - low > 1;) {
    const std::size_t middle = (low + high) / 2;
    (static_cast<std::size_t>(offsets[middle]) <= index ? low : high) = middle;
  }
  keys[index] = static_cast<Key>(low);
}

/// Each element's key is the number of its segment. The keys are made before the clock starts.
template <typename Input>
class ByKeyTrial : public InputTrial<Input> {
 public:
  explicit ByKeyTrial(const Workload& workload) : InputTrial<Input>(workload) {
    const Input& given = this->input();
    find_keys<<<blocks_for(given.count(), 256), 256>>>(given.offsets(), given.segments(),
                                                       given.count(), keys_.get());
    check(cudaDeviceSynchronize(), "making the keys");
  }

  void poison(cudaStream_t stream) override {
    ladder::poison(result_.get(), this->input().result_count(), stream);
    scratch_.poison(stream);
  }

  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 protected:
  DeviceMemory<int> keys_ = allocate<int>(this->input().count());
  DeviceMemory<float> result_ = allocate<float>(this->input().result_count());
  Scratch scratch_;
};

}  // namespace ladder
