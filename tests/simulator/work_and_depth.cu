// Kernels whose work and depth a textbook gives. test_simulator_depth.py has the figures.
#include "cases.cuh"

constexpr unsigned kCount = 256;

__global__ void add_in_turn(const float* input, float* output) {
  float sum = 0;
  for (unsigned at = 0; at < kCount; ++at) sum += input[at];
  *output = sum;
}
CASE(serial_sum) { add_in_turn<<<1, 1>>>(sequence<float>(kCount), zeros<float>(1)); }

__global__ void keep_least(const int* input, int* output) {
  int least = input[0];
  for (unsigned at = 1; at < kCount; ++at) {
    if (input[at] < least) least = input[at];
  }
  *output = least;
}
CASE(serial_minimum) { keep_least<<<1, 1>>>(sequence(kCount), zeros(1)); }

__global__ void add_as_tree(int* data) {
  __shared__ int sums[kCount];
  sums[threadIdx.x] = 2 * data[threadIdx.x] + 1;
  for (unsigned half = kCount / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) data[0] = sums[0];
}
CASE(tree) { add_as_tree<<<1, kCount>>>(sequence(kCount)); }
CASE(two_trees) {
  case_tree();
  case_tree();
}

__global__ void scan_by_doubling(double* data) {
  for (unsigned step = 1; step < kCount; step *= 2) {
    const double before = threadIdx.x >= step ? data[threadIdx.x - step] : 0;
    __syncthreads();
    data[threadIdx.x] += before;
    __syncthreads();
  }
}
CASE(kogge_stone) { scan_by_doubling<<<1, kCount>>>(sequence<double>(kCount)); }

struct Indexed {
  float value;
  unsigned index;
};
struct Wide {
  Indexed best;
  double more[3];
};
__device__ Indexed better(Wide left, Indexed right) {
  return right.value < left.best.value ? right : left.best;
}
__global__ void butterfly(const float* input, Indexed* output) {
  Indexed best{input[threadIdx.x], threadIdx.x};
  for (int flip = 1; flip < 32; flip *= 2) {
    best = better({best, {}}, {__shfl_xor_sync(kAllLanes, best.value, flip),
                               __shfl_xor_sync(kAllLanes, best.index, flip)});
  }
  output[threadIdx.x] = {best.value, best.index + best.index};
}
CASE(pairs_in_a_butterfly) {
  butterfly<<<1, 32>>>(sequence<float>(32), reinterpret_cast<Indexed*>(zeros(64)));
}

__global__ void add_in_warp(int* data) {
  data[threadIdx.x] = __reduce_add_sync(kAllLanes, data[threadIdx.x]);
}
CASE(warp_reduction) { add_in_warp<<<1, 32>>>(sequence(32)); }

__global__ void add_atomically(const int* input, int* total) {
  atomicAdd(total, input[blockIdx.x * 32 + threadIdx.x]);
}
CASE(atomics) { add_atomically<<<kCount / 32, 32>>>(sequence(kCount), zeros(1)); }

__global__ void pass_along(int* data, unsigned* tickets, volatile int* done) {
  const unsigned tile = atomicAdd(tickets, 1U);
  if (tile > 0) {
    while (done[tile - 1] == 0) continue;
    __threadfence();
    data[tile] += data[tile - 1];
  }
  __threadfence();
  done[tile] = 1;
}
CASE(chain_of_blocks) { pass_along<<<20, 1>>>(sequence(20), zeros<unsigned>(1), zeros(20)); }

// No value passes, and the thread that sets a block's flag need not be the one that has waited.
template <typename Flag>
__global__ void take_turns(unsigned* tickets, volatile Flag* done, bool in_a_chain) {
  __shared__ unsigned tile;
  if (threadIdx.x == 0) {
    tile = atomicAdd(tickets, 1U);
    while (tile > 0 && done[in_a_chain ? tile - 1 : 0] == 0) continue;
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) done[tile] = 1;
}
CASE(chain_of_flags) { take_turns<<<20, 1>>>(zeros<unsigned>(1), zeros(20), true); }
CASE(chain_of_byte_flags) { take_turns<<<20, 1>>>(zeros<unsigned>(1), zeros<char>(20), true); }
CASE(chain_through_other_threads) { take_turns<<<20, 64>>>(zeros<unsigned>(1), zeros(20), true); }
CASE(all_wait_for_the_first) { take_turns<<<20, 1>>>(zeros<unsigned>(1), zeros(20), false); }

__global__ void draw(unsigned* tickets, unsigned* drawn) {
  drawn[blockIdx.x] = atomicAdd(tickets, 1U);
  atomicMin(tickets + 1, 0U - blockIdx.x % 2);
}
CASE(tickets) { draw<<<20, 1>>>(sequence<unsigned>(2), zeros<unsigned>(20)); }
