// Sorts many lists of 1024 keys. Each block sorts one in shared memory with a bitonic network.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kLength = 1024;

__global__ void sort_lists(const int* input, int* sorted) {
  __shared__ int keys[kLength];
  const unsigned thread = threadIdx.x;
  keys[thread] = input[blockIdx.x * kLength + thread];
  __syncthreads();
  for (unsigned size = 2; size <= kLength; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      const unsigned partner = thread ^ stride;
      if (partner > thread) {
        const int mine = keys[thread], theirs = keys[partner];
        const bool ascending = (thread & size) == 0;
        if ((mine > theirs) == ascending) {
          keys[thread] = theirs;
          keys[partner] = mine;
        }
      }
      __syncthreads();
    }
  }
  sorted[blockIdx.x * kLength + thread] = keys[thread];
}

int main() {
  constexpr int kLists = scaled(4096);
  const auto keys = random_values<int>(kLists * kLength, 0, 1e9, 1);
  const DeviceArray<int> input(keys), sorted(keys.size());

  timed([&](cudaStream_t stream) {
    sort_lists<<<kLists, kLength, 0, stream>>>(input.get(), sorted.get());
  });

  return spot_check(kLists, [&](int list) {
    const std::vector<int> got = sorted.read(list * kLength, kLength);
    long long difference = 0;
    for (int index = 0; index < kLength; ++index) {
      if (index > 0 && got[index - 1] > got[index]) return false;
      difference += got[index] - keys[list * kLength + index];
    }
    return difference == 0;
  });
}
