// A pass for each result. With its index, every element has a key of its own.
#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

using Key = unsigned long long;

// Such numbers are in the order of their floats, and all above zero.
__device__ unsigned ordered(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 == 0 ? bits | 0x80000000U : ~bits;
}

__device__ float value_of(unsigned key) {
  return __uint_as_float(key >> 31 == 0 ? ~key : key & 0x7fffffffU);
}

__global__ void find_next(const float* values, Key* found, int rank, int n) {
  const Key bound = rank == 0 ? ~Key{0} : found[rank - 1];
  Key best = 0;
  for (int index = blockIdx.x * 4096 + threadIdx.x;
       index < min(n, static_cast<int>(blockIdx.x + 1) * 4096); index += 256) {
    const Key key = Key{ordered(values[index])} << 32 | index;
    if (key < bound && key > best) best = key;
  }
  best = warpladder::block_reduce<256>(best, warpladder::Maximum{});
  if (threadIdx.x == 0) atomicMax(&found[rank], best);
}

__global__ void finish(const Key* found, float* largest) {
  largest[threadIdx.x] = value_of(found[threadIdx.x] >> 32);
}

void solve(const float* values, float* largest, void* scratch, int n, int k) {
  auto* found = static_cast<Key*>(scratch);
  cudaMemsetAsync(found, 0, sizeof(Key) * k);
  for (int rank = 0; rank < k; ++rank)
    find_next<<<(n + 4095) / 4096, 256>>>(values, found, rank, n);
  finish<<<1, k>>>(found, largest);
}
