// Looks keys up in a large hash table with linear probing. A key that is missing gives -1.
#include "../everyday.hpp"

using namespace everyday;

constexpr unsigned kEmpty = 0;

__host__ __device__ inline unsigned find_slot(const unsigned* keys, unsigned mask, unsigned key) {
  unsigned hash = (key ^ key >> 16) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  for (unsigned slot = (hash ^ hash >> 16) & mask;; slot = (slot + 1) & mask) {
    const unsigned found = keys[slot];
    if (found == key || found == kEmpty) return slot;
  }
}

__global__ void look_up(const unsigned* keys, const int* values, unsigned mask,
                        const unsigned* queries, int count, int* answers) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const unsigned slot = find_slot(keys, mask, queries[index]);
  answers[index] = keys[slot] == kEmpty ? -1 : values[slot];
}

int main() {
  constexpr int kSlots = scaled(1 << 24), kKeys = kSlots / 4, kQueries = scaled(6'000'000);
  std::vector<unsigned> keys(kSlots, kEmpty);
  std::vector<int> values(kSlots);
  for (int key = 1; key <= kKeys; ++key) {
    const unsigned slot = find_slot(keys.data(), kSlots - 1, key);
    keys[slot] = key;
    values[slot] = 3 * key;
  }
  const auto queries = random_values<unsigned>(kQueries, 1, 1.25 * kKeys, 1);
  const DeviceArray<unsigned> device_keys(keys), device_queries(queries);
  const DeviceArray<int> device_values(values), answers(kQueries);

  timed([&](cudaStream_t stream) {
    look_up<<<blocks_for(kQueries, 256), 256, 0, stream>>>(device_keys.get(), device_values.get(),
                                                           kSlots - 1, device_queries.get(),
                                                           kQueries, answers.get());
  });

  return spot_check(kQueries, [&](int index) {
    const int key = static_cast<int>(queries[index]);
    return answers.read(index) == (key <= kKeys ? 3 * key : -1);
  });
}
