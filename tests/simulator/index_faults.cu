// Indices that overflow, too little dynamic shared memory, and divisions by zero. They are marked
// as in memory_faults.cu.
#include <cooperative_groups.h>

#include <cstdint>

#include "cases.cuh"

/// Only the pages that a kernel touches take real memory.
char* gibibytes(std::size_t count) {
  char* bytes = nullptr;
  EXPECT(cudaMalloc(&bytes, count << 30) == cudaSuccess);
  return bytes;
}

template <typename Index>
__global__ void clear_rows(char* table, Index first, Index pitch) {
  const Index row = first + threadIdx.x;
  // index_overflow: signed_product unsigned_product wraps_into_a_small_array
  table[row * pitch] = 0;
}
CASE(signed_product) { clear_rows<<<1, 3>>>(gibibytes(3), 0, 1 << 30); }
CASE(unsigned_product) { clear_rows<<<1, 2>>>(gibibytes(5), 3U, 1U << 30); }
CASE(wraps_into_a_small_array) { clear_rows<<<1, 1>>>(zeros<char>(16), 4, 1 << 30); }

template <typename Index>
__global__ void clear_from(char* bytes, Index start, Index step) {
  const Index index = start + step;
  // index_overflow: signed_sum unsigned_sum
  bytes[index] = 0;
}
CASE(signed_sum) { clear_from<<<1, 1>>>(gibibytes(3), INT32_MAX, 5); }
CASE(unsigned_sum) { clear_from<<<1, 1>>>(gibibytes(5), UINT32_MAX - 3, 10U); }

__device__ std::size_t offset_of(int row, int pitch, int column) {
  return static_cast<std::size_t>(row * pitch) + column;
}
__global__ void widened_too_late(int* table, int row, int pitch) {
  int* cell = table + offset_of(row, pitch, 7);
  // index_overflow: in_a_function
  atomicAdd(cell, 1);
}
CASE(in_a_function) {
  widened_too_late<<<1, 1>>>(reinterpret_cast<int*>(gibibytes(9)), 2, 1 << 30);
}

__global__ void first_of_a_share(int* data, unsigned part, unsigned count, unsigned parts) {
  // index_overflow: before_a_division
  data[part * count / parts] = 0;
}
CASE(before_a_division) { first_of_a_share<<<1, 1>>>(zeros(100000), 50000, 100000, 60000); }

__global__ void narrowed(char* bytes, std::size_t start) {
  const int index = static_cast<int>(start + threadIdx.x);
  // index_overflow: cut_to_an_int
  bytes[index] = 0;
}
CASE(cut_to_an_int) { narrowed<<<1, 1>>>(gibibytes(3), std::size_t{5} << 29); }

__global__ void one_block_overflows(char* bytes, int pitch) {
  const int row = blockIdx.x == 12345 ? 2 : 0;
  // index_overflow: overflow_outside_the_sample
  bytes[row * pitch + blockIdx.x * 256LL + threadIdx.x] = 0;
}
CASE(overflow_outside_the_sample) { one_block_overflows<<<20000, 256>>>(gibibytes(3), 1 << 30); }

__global__ void two_halves(int* data) {
  extern __shared__ int halves[];
  // out_of_bounds: no_third_argument
  halves[threadIdx.x] = 0;
  // out_of_bounds: room_for_one_half third_argument_in_elements
  halves[blockDim.x + threadIdx.x] = 1;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = halves[2 * threadIdx.x];
}
CASE(no_third_argument) {
  two_halves<<<6, 64>>>(zeros(6 * 64));
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
CASE(third_argument_in_elements) { two_halves<<<1, 64, 128>>>(zeros(64)); }
CASE(room_for_one_half) { two_halves<<<1, 64, 64 * sizeof(int)>>>(zeros(64)); }

namespace outside {
extern __shared__ float everyones[];
}
__global__ void __cluster_dims__(2, 1, 1) write_to_neighbour() {
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  // out_of_bounds: short_in_a_cluster
  cluster.map_shared_rank(outside::everyones, cluster.block_rank() ^ 1)[threadIdx.x] = 0;
  cluster.sync();
}
CASE(short_in_a_cluster) { write_to_neighbour<<<2, 5, 16>>>(); }

template <typename Integer>
__global__ void share_out(Integer* data, Integer count, bool takes_the_rest) {
  // crash: quotient_by_zero
  if (!takes_the_rest) data[0] /= count;
  // crash: remainder_by_zero
  data[0] %= count - 1;
}
CASE(quotient_by_zero) { share_out<<<1, 1>>>(zeros(1), 0, false); }
CASE(remainder_by_zero) { share_out<<<1, 1>>>(zeros<std::size_t>(1), std::size_t{1}, true); }

__global__ void one_block_divides(int* output) {
  const int distance = static_cast<int>(blockIdx.x) - 12345;
  // crash: by_zero_outside_the_sample
  output[blockIdx.x * blockDim.x + threadIdx.x] = 100 / distance;
}
CASE(by_zero_outside_the_sample) { one_block_divides<<<20000, 256>>>(zeros(20000 * 256)); }
