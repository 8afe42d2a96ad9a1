// The tiles fall into 32 groups. The least of the groups' maxima is a bound that at least 32 values
// reach, and only the few tiles that pass it are read again.
#include <cmath>
#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

constexpr int kThreads = 256;
constexpr int kLoads = 4;
constexpr int kTile = 4 * kLoads * 32;  // a warp takes one

struct Search {
  unsigned of_groups[32][32];  // each in a cache line of its own
  unsigned candidates;
};

// Such numbers are in the order of their floats, and all above zero.
__device__ unsigned ordered(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 == 0 ? bits | 0x80000000U : ~bits;
}

__device__ float value_of(unsigned key) {
  return __uint_as_float(key >> 31 == 0 ? ~key : key & 0x7fffffffU);
}

// A warp holds the 32 largest so far, in falling order, and each lane offers it one more.
__device__ float with_offers(float held, float offer) {
  const unsigned lane = threadIdx.x % 32;
  unsigned lanes = __ballot_sync(0xffffffffU, offer > __shfl_sync(0xffffffffU, held, 31));
  for (; lanes != 0; lanes &= lanes - 1) {
    const float taken = __shfl_sync(0xffffffffU, offer, __ffs(static_cast<int>(lanes)) - 1);
    const float above = __shfl_up_sync(0xffffffffU, held, 1);
    if (taken > held) held = lane == 0 ? taken : fminf(taken, above);
  }
  return held;
}

__device__ float4 four_at(const float* values, int tile, int load, int n) {
  const int index = tile * kTile + 4 * (load * 32 + threadIdx.x % 32);
  if ((tile + 1) * kTile <= n) return *reinterpret_cast<const float4*>(values + index);
  const auto one = [&](int at) { return at < n ? values[at] : -INFINITY; };
  return {one(index), one(index + 1), one(index + 2), one(index + 3)};
}

__global__ void find_maxima(const float* values, Search* search, float* of_tiles, int n) {
  const int tile = (blockIdx.x * kThreads + threadIdx.x) / 32;
  if (tile * kTile >= n) return;
  float4 held[kLoads];
#pragma unroll
  for (int load = 0; load < kLoads; ++load) held[load] = four_at(values, tile, load, n);
  float most = -INFINITY;
#pragma unroll
  for (const float4 four : held)
    most = fmaxf(most, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
  most = warpladder::warp_reduce(most, warpladder::Maximum{});
  if (threadIdx.x % 32 > 0) return;
  of_tiles[tile] = most;
  atomicMax(search->of_groups[tile % 32], ordered(most));
}

__device__ float bound_of(const Search* search) {
  unsigned least = search->of_groups[threadIdx.x % 32][0];
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    least = min(least, __shfl_xor_sync(0xffffffffU, least, distance));
  }
  return least == 0 ? -INFINITY : value_of(least);
}

__global__ void collect(const float* values, Search* search, const float* of_tiles,
                        float* candidates, int tiles, int n) {
  const int own = blockIdx.x * kThreads + threadIdx.x;
  const int first = own / 32 * 32;
  const float most = own < tiles ? of_tiles[own] : -INFINITY;
  const float bound = bound_of(search);
  for (unsigned passing = __ballot_sync(0xffffffffU, most > bound); passing != 0;
       passing &= passing - 1) {
    const int tile = first + __ffs(static_cast<int>(passing)) - 1;
    float4 held[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; ++load) held[load] = four_at(values, tile, load, n);
#pragma unroll
    for (const float4 four : held) {
      const float items[] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (const float value : items) {
        if (value > bound) candidates[atomicAdd(&search->candidates, 1U)] = value;
      }
    }
  }
}

// Any place that no candidate takes belongs to a value that equals the bound.
__global__ void finish(const Search* search, const float* candidates, float* largest, int k) {
  const unsigned count = search->candidates;
  float held = bound_of(search);
  for (unsigned first = 0; first < count; first += 32) {
    held = with_offers(held,
                       first + threadIdx.x < count ? candidates[first + threadIdx.x] : -INFINITY);
  }
  if (threadIdx.x < k) largest[threadIdx.x] = held;
}

void solve(const float* values, float* largest, void* scratch, int n, int k) {
  const int tiles = (n + kTile - 1) / kTile;
  auto* search = static_cast<Search*>(scratch);
  auto* of_tiles = reinterpret_cast<float*>(search + 1);
  float* candidates = of_tiles + tiles;
  cudaMemsetAsync(search, 0, sizeof(Search));
  find_maxima<<<(tiles * 32 + kThreads - 1) / kThreads, kThreads>>>(values, search, of_tiles, n);
  collect<<<(tiles + kThreads - 1) / kThreads, kThreads>>>(values, search, of_tiles, candidates,
                                                           tiles, n);
  finish<<<1, 32>>>(search, candidates, largest, k);
}
