// Programs of real size, for tests/python/test_sampling.py.
#include <cooperative_groups.h>

#include "cases.cuh"

constexpr unsigned kMillion = 1 << 20;

template <typename T = int>
T* on_device(std::size_t count) {
  T* elements = nullptr;
  EXPECT(cudaMalloc(&elements, count * sizeof(T)) == cudaSuccess);
  return elements;
}

int first_of(const int* elements) {
  int first = 0;
  EXPECT(cudaMemcpy(&first, elements, sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  return first;
}

__device__ std::size_t place() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void transpose(const int* input, int* output, unsigned width, unsigned height) {
  __shared__ int tile[16][16];
  const unsigned x = blockIdx.x * 16, y = blockIdx.y * 16;
  if (x + threadIdx.x < width && y + threadIdx.y < height) {
    tile[threadIdx.y][threadIdx.x] = input[(y + threadIdx.y) * width + x + threadIdx.x];
  }
  __syncthreads();
  if (y + threadIdx.x < height && x + threadIdx.y < width) {
    output[(x + threadIdx.y) * height + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
  }
}
/// Its rows are not aligned, and its last tiles are nearly empty.
CASE(ragged_transpose) {
  constexpr unsigned kWidth = 1473, kHeight = 1313;
  int* output = zeros(kWidth * kHeight);
  transpose<<<dim3(93, 83), dim3(16, 16)>>>(sequence(kWidth * kHeight), output, kWidth, kHeight);
  finish();
  for (unsigned at = 0; at < kWidth * kHeight; ++at) {
    EXPECT(output[at] == static_cast<int>(at % kHeight * kWidth + at / kHeight));
  }
}

__global__ void fill(int* data, std::size_t last, int value) {
  if (place() <= last) data[place()] = value;
}
/// Too large to run whole. Each element should be 1.
int* incomplete_ones() {
  int* data = on_device(256 * kMillion);
  fill<<<kMillion, 256>>>(data, 256 * kMillion - 1, 1);
  return data;
}
CASE(stray_in_last_block) { fill<<<kMillion, 256>>>(on_device(256 * kMillion - 1), ~0U, 1); }
CASE(grid_twice_too_large) {
  fill<<<2 * kMillion, 256>>>(on_device(256 * kMillion), 256 * kMillion - 1, 1);
}

__global__ void fill_rows(int* data, unsigned width) {
  const unsigned x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  data[y * width + x] = static_cast<int>(x);
}
CASE(right_edge_wraps) {
  fill_rows<<<dim3(1000, 1000), dim3(16, 16)>>>(on_device(256 * kMillion), 15'999);
}

__global__ void stray_once(int* data) { data[place() == 1'234'567 ? 4 * kMillion : place()] = 0; }
CASE(stray_outside_the_sample) { stray_once<<<4 * kMillion / 256, 256>>>(on_device(4 * kMillion)); }

__global__ void add_up(const int* data, int* total) { atomicAdd(total, data[place() * 4099]); }
CASE(own_check_fails) {
  int* total = zeros(1);
  add_up<<<4, 256>>>(incomplete_ones(), total);
  finish();
  assert(*total == 1024);
}

__global__ void scatter(const int* ones, int* output) {
  output[place() + ones[place() * 4099] - 1] = 1 / ones[place() * 4099];
}
__global__ void swap_halves(const int* data, int* output) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[place() * 4099];
  output[threadIdx.x] = tile[threadIdx.x ^ 32];
}
CASE(index_from_incomplete_values) {
  const int* ones = incomplete_ones();
  scatter<<<4, 256>>>(ones, on_device(1024));
  finish();
  fill<<<first_of(ones + 77 * 4099), 1>>>(on_device(1), 0, 0);
  EXPECT(cudaGetLastError() == cudaSuccess);
}
CASE(true_race_on_incomplete_values) { swap_halves<<<1, 64>>>(incomplete_ones(), on_device(64)); }

__global__ void pass_on(volatile int* flags) {
  if (threadIdx.x != 0) return;
  while (blockIdx.x > 0 && flags[blockIdx.x - 1] == 0) continue;
  flags[blockIdx.x] = 1;
}
CASE(blocks_wait_in_a_chain) {
  pass_on<<<kMillion, 256>>>(zeros(kMillion));
  finish();
}

__global__ void sum_together(int* sums, int each) {
  int own = 0;
  for (int trip = 0; trip < each; ++trip) ++own;
  sums[place()] = own;
  cooperative_groups::this_grid().sync();
  for (unsigned at = 1; place() == 0 && at < gridDim.x * blockDim.x; ++at) sums[0] += sums[at];
}
CASE(cooperative) {
  int* sums = zeros(32 * 256);
  int each = 2000;
  void* arguments[] = {static_cast<void*>(&sums), &each};
  cudaLaunchCooperativeKernel(sum_together, 32, 256, arguments);
  EXPECT(first_of(sums) == 32 * 256 * 2000);
}

CASE(after_a_fault) {
  int* ones = on_device(1024 * 4099);
  fill<<<1, 32>>>(ones + 1024 * 4099 - 1, 31, 1);
  scatter<<<4, 256>>>(ones, on_device(1024));
}

__global__ void add_one(int* data) { ++data[place()]; }
__global__ void spread(int* data) { data[threadIdx.x * gridDim.x + blockIdx.x] = 1; }
CASE(timing_loop) {
  int* data = on_device(kMillion);
  for (int repeat = 0; repeat < 3000; ++repeat) fill<<<1024, 256>>>(data, kMillion, 5);
  EXPECT(first_of(data) == 5);
  for (int repeat = 0; repeat < 20; ++repeat) add_one<<<1024, 256>>>(data);
  EXPECT(first_of(data) == 25);
  for (int repeat = 0; repeat < 30; ++repeat) {
    int* own = on_device(kMillion);
    spread<<<1024, 256>>>(own);
    cudaFree(own);
  }
}

__global__ void raise_the_next(int* data) {
  if (static_cast<int>(threadIdx.x) <= data[32]) data[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) ++data[32];
}
CASE(small_repeats) {
  int* data = zeros(33);
  for (int repeat = 0; repeat < 3; ++repeat) add_one<<<1, 32>>>(data);
  for (int repeat = 0; repeat < 50; ++repeat) add_one<<<1, 8>>>(data);
  finish();
  EXPECT(data[0] == 53);
  for (int repeat = 0; repeat < 12; ++repeat) raise_the_next<<<1, 32>>>(data);
}

__global__ void count_up(const int* data, unsigned count, int* total) {
  int own = 0;
  for (std::size_t at = place(); at < count; at += gridDim.x * blockDim.x) own += data[at] + 1;
  atomicAdd(total, own);
}
/// To run every repeat would take more than the whole allowance.
CASE(reset_between_repeats) {
  int* data = on_device(4 * kMillion);
  int* total = on_device(1);
  cudaMemset(data, 0, 4 * kMillion * sizeof(int));
  for (int repeat = 0; repeat < 500; ++repeat) {
    if (repeat == 400) fill<<<1, 32>>>(data, 6, 1);
    if (repeat != 300) cudaMemset(total, 0, sizeof(int));
    count_up<<<256, 256>>>(data, 4 * kMillion, total);
    EXPECT(first_of(total) == (repeat == 300 ? 8 : 4) * kMillion + (repeat < 400 ? 0 : 7));
  }
}

CASE(two_million_repeats) {
  int* data = on_device(32);
  for (unsigned repeat = 0; repeat < 2 * kMillion; ++repeat) fill<<<1, 32>>>(data, 31, 5);
}

/// The first and last blocks do nothing like what those in the middle do.
__global__ void hill(int* data) {
  const unsigned height = min(blockIdx.x, gridDim.x - 1 - blockIdx.x) / 64;
  for (unsigned trip = 0; trip < height; ++trip) data[place()] = 0;
}
CASE(uneven_blocks) { hill<<<65536, 64>>>(on_device(4 * kMillion)); }

__global__ void count_trips(unsigned* trips, unsigned each) {
  unsigned own = 0;
  for (unsigned trip = 0; trip < each; ++trip) ++own;
  atomicAdd(trips, own);
}
/// No thread finishes or reaches new memory within the default limit of steps.
CASE(long_loops) {
  auto* trips = zeros<unsigned>(1);
  count_trips<<<1, 1024>>>(trips, 53'000);
  finish();
  EXPECT(*trips == 1024 * 53'000);
}

CASE(one_endless_job) { count_trips<<<1, 1024>>>(zeros<unsigned>(1), ~0U); }
