// Kernels whose values tests/python/test_simulator_values.py looks for in their traces.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <cuda/atomic>
#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "cases.cuh"

template <typename T>
T* holding(T first, T second) {
  T* values = nullptr;
  cudaMallocManaged(&values, 8 * sizeof(T));
  for (int at = 0; at < 8; ++at) values[at] = at % 2 == 0 ? first : second;
  return values;
}

template <typename T>
__global__ void through_shared(T* values) {
  __shared__ T kept[2];
  kept[threadIdx.x] = values[threadIdx.x];
  __syncwarp(3);
  values[2 + threadIdx.x] = kept[1 - threadIdx.x];
}

struct Tagged {
  char tag;
  double weight;
};

CASE(plain_types) {
  through_shared<<<1, 2>>>(holding(0.1F, -INFINITY));
  through_shared<<<1, 2>>>(holding(0.1, 1e300));
  through_shared<<<1, 2>>>(holding(-7, 7));
  through_shared<<<1, 2>>>(holding(4'000'000'000U, 1U));
  through_shared<<<1, 2>>>(holding<unsigned char>(200, 1));
  through_shared<<<1, 2>>>(holding(-(1LL << 60), 1LL));
  through_shared<<<1, 2>>>(holding(__half{1.5F}, __half{-0.25F}));
  through_shared<<<1, 2>>>(holding(__nv_bfloat16{1.5F}, __nv_bfloat16{-0.25F}));
  through_shared<<<1, 2>>>(holding(__half2{1.0F, 2.0F}, __half2{3.0F, 4.0F}));
  through_shared<<<1, 2>>>(holding(float4{1, 2, 3, 4}, float4{5, 6, 7, 8}));
  through_shared<<<1, 2>>>(holding(uchar4{1, 2, 3, 200}, uchar4{5, 6, 7, 8}));
  through_shared<<<1, 2>>>(holding(Tagged{3, 0.5}, Tagged{4, 1.5}));
}

template <typename T>
__global__ void swap_lanes(T* values) {
  values[threadIdx.x] = __shfl_xor_sync(3, values[threadIdx.x], 1);
}

template <typename T>
__global__ void add_by_the_library(T* values) {
  const T total = warpladder::warp_reduce(values[threadIdx.x / 16], warpladder::Plus{});
  if (threadIdx.x == 0) values[2] = total;
}

CASE(shuffles) {
  swap_lanes<<<1, 2>>>(holding(0.5, -2.0));
  swap_lanes<<<1, 2>>>(holding(__half{1.5F}, __half{-0.25F}));
  add_by_the_library<<<1, 32>>>(holding(0.5F, -2.0F));
  add_by_the_library<<<1, 32>>>(holding(-3, 1));
}

using Word = unsigned long long;

__global__ void pack(const float* values, Word* words) {
  const float value = values[0] * 2;
  Word copied = Word{1} << 32;
  memcpy(&copied, &value, sizeof(value));
  words[0] = copied;
  words[1] = Word{__float_as_uint(value + 1)} << 32 | 2;
  union {
    float number;
    Word word;
  } both{};
  both.word = Word{3} << 32;
  both.number = value + 2;
  words[2] = both.word;
  words[3] = 5;
}

__global__ void load_as_integers(const float* values, const Word* words, uint4* copy) {
  *copy = *reinterpret_cast<const uint4*>(values);
  if (words[0] == 0) __trap();
}

CASE(reinterpreted) {
  float* values = holding(1.25F, 3.0F);
  Word* words = holding<Word>(0, 0);
  pack<<<1, 1>>>(values, words);
  load_as_integers<<<1, 1>>>(values, words, holding(uint4{}, uint4{}));
}

__global__ void update(float* total, int* least) {
  atomicAdd(total, 1.5F);
  atomicMin(least, -static_cast<int>(threadIdx.x));
}

CASE(atomics) { update<<<1, 2>>>(holding(1.0F, 0.0F), holding(5, 0)); }

__global__ void busy_in_the_middle(int* values) {
  if (values[blockIdx.x] == 0 && blockIdx.x == 3) values[blockIdx.x] = __shfl_sync(1, 9, 0);
}

CASE(one_busy_block) { busy_in_the_middle<<<6, 1>>>(holding(0, 0)); }

// Each block takes two tiles. A flag announces a total that lies apart from it.
__global__ void chain(int* flags, float* totals) {
  for (unsigned tile = blockIdx.x; tile < 6; tile += gridDim.x) {
    float before = 0;
    if (tile > 0) {
      while (atomicAdd(&flags[tile - 1], 0) == 0) {
      }
      __threadfence();
      before = totals[tile - 1];
    }
    totals[tile] = before + 0.5F;
    __threadfence();
    atomicExch(&flags[tile], 1);
    __syncthreads();
  }
}

CASE(a_chain) { chain<<<3, 1>>>(holding(0, 0), holding(0.0F, 0.0F)); }

__global__ void common_least(int* least) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> so_far(*least);
  if (so_far.load() > -5) so_far.fetch_min(static_cast<int>(blockIdx.x) % 3 - 2);
}

// A flag for each end of a search, which whoever finds something raises for all.
__global__ void stop_flags(int* flags) {
  int* flag = &flags[blockIdx.x % 2];
  if (atomicAdd(flag, 0) == 0 && blockIdx.x < 2) atomicExch(flag, 1);
}

CASE(no_chain) {
  common_least<<<6, 1>>>(holding(9, 0));
  stop_flags<<<4, 1>>>(holding(0, 0));
}
