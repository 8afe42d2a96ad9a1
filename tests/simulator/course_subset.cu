// CUDA as courses and NVIDIA's samples write it. Each case is right, and checks its own values.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <nvToolsExt.h>

#include <nvtx3/nvtx3.hpp>
#include <vector>

#include "cases.cuh"

#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__)
#error "helper_cuda.h would offer nothing"
#endif

namespace cg = cooperative_groups;

/// Each block reads what its neighbour wrote in the round before.
__global__ void rotate(int* one, int* other, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    other[grid.thread_rank()] = one[(grid.thread_rank() + blockDim.x) % grid.size()];
    cg::sync(grid);
    int* const filled = other;
    other = one;
    one = filled;
  }
}
CASE(grid_barrier_orders_blocks) {
  constexpr int kThreads = 40 * 48;
  int* one = sequence(kThreads);
  int* other = zeros(kThreads);
  int rounds = 4;
  void* arguments[] = {static_cast<void*>(&one), static_cast<void*>(&other), &rounds};
  EXPECT(cudaLaunchCooperativeKernel((void*)rotate, 40, 48, arguments) == cudaSuccess);
  finish();
  for (int at = 0; at < kThreads; ++at) EXPECT(one[at] == (at + 4 * 48) % kThreads);
}

__global__ void keep_multiples_of_three(int* kept, int* count) {
  const int lane = static_cast<int>(threadIdx.x);
  if (lane % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  const int rank = static_cast<int>(active.thread_rank());
  assert(active.size() == 11 && rank == lane / 3);
  int first = 0;
  if (rank == 0) first = atomicAdd(count, static_cast<int>(active.size()));
  kept[active.shfl(first, 0) + rank] = lane;

  assert(active.shfl_down(lane, 2) == (rank < 9 ? lane + 6 : lane));
  assert(active.ballot(lane % 2 == 0) == 0x555 && active.any(lane == 30) && !active.all(lane));
  assert(cg::reduce(active, lane, cg::plus<int>()) == 165);
  assert(cg::exclusive_scan(active, 1) == rank);
  assert(cg::binary_partition(active, lane < 10).size() == (lane < 10 ? 4 : 7));
  const cg::coalesced_group four = cg::tiled_partition(active, 4);
  assert(four.size() == (rank < 8 ? 4 : 3) && four.shfl(lane, 0) == rank / 4 * 12);
}
CASE(coalesced_groups) {
  int* kept = zeros(22);
  int* count = zeros(1);
  keep_multiples_of_three<<<2, 32>>>(kept, count);
  finish();
  EXPECT(*count == 22 && kept[10] == 30 && kept[12] == 3);
}

template <typename T>
__global__ void clear(const T* /*left*/, const T* /*right*/, T* product) {
  product[threadIdx.y * 32 + threadIdx.x] = 0;
}
__global__ void multiply(const int* left, const int* right, int* product) {
  int dot = 0;
  for (int at = 0; at < 32; ++at) dot += left[threadIdx.y * 32 + at] * right[at * 32 + threadIdx.x];
  product[threadIdx.y * 32 + threadIdx.x] = dot;
}
CASE(product_through_a_table) {
  int* product = zeros(1024);
  for (const auto step : {clear<int>, multiply}) {
    step<<<1, dim3(32, 32)>>>(sequence(1024), sequence(1024), product);
  }
  finish();
  EXPECT(product[0] == 32 * (31 * 32 * 63 / 6));
}

__global__ void convert(const float* values, long long* results) {
  results[0] = __float2int_rn(values[0]);
  results[1] = __float2int_rz(values[1]);
  results[2] = __float2uint_rn(values[2]);
  results[3] = static_cast<int>(-values[0]);
  results[4] = __double2int_rz(values[0]);
  results[5] = __CUDA_ARCH__;
}
CASE(conversions_saturate_on_the_architecture_that_is_claimed) {
  auto* values = zeros<float>(3);
  auto* results = zeros<long long>(6);
  values[0] = 5e9F;
  values[1] = NAN;
  values[2] = -7;
  void* arguments[] = {static_cast<void*>(&values), static_cast<void*>(&results)};
  cudaLaunchKernel(reinterpret_cast<const void*>(convert), 1, 1, arguments, 0, nullptr);
  finish();
  EXPECT(results[0] == INT_MAX && results[1] == 0 && results[2] == 0);
  EXPECT(results[3] == INT_MIN && results[4] == INT_MAX);
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  EXPECT(results[5] == 100 * device.major + 10 * device.minor);
}

__global__ void increase(int& value, const int& by) { value += by; }
CASE(parameters_by_reference) {
  int* pair = sequence(2, 5);
  increase<<<1, 1>>>(pair[0], pair[1]);
  finish();
  EXPECT(pair[0] == 5);
}

int copies_made = 0;
struct Owner {
  Owner() : data(zeros(64)) {}
  Owner(const Owner& other) : data(other.data) { ++copies_made; }
  Owner& operator=(const Owner&) = delete;
  int* data;
};
__global__ void use_copy(Owner own) {
  own.data += threadIdx.x;
  *own.data = 1;
}
CASE(an_object_is_copied_once_and_on_the_host) {
  const Owner owner;
  use_copy<<<1, 64>>>(owner);
  finish();
  EXPECT(copies_made == 1 && owner.data[63] == 1);
}

__global__ void number(int* data) { data[threadIdx.x] = static_cast<int>(threadIdx.x); }
CASE(each_kind_of_memory_has_its_own_calls) {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  EXPECT(cudaFree(pinned) == cudaErrorInvalidValue);
  EXPECT(cudaFreeHost(zeros(1)) == cudaErrorInvalidValue);
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, pinned);
  EXPECT(attributes.type == cudaMemoryTypeHost && cudaFreeHost(pinned) == cudaSuccess);

  std::vector<int> own(8);
  EXPECT(cudaHostRegister(own.data(), 32, cudaHostRegisterMapped) == cudaSuccess);
  number<<<1, 8>>>(own.data());
  finish();
  EXPECT(own[7] == 7 && cudaHostUnregister(own.data()) == cudaSuccess);
  EXPECT(cudaHostUnregister(own.data()) == cudaErrorHostMemoryNotRegistered);
}

CASE(hints_ranges_and_callbacks) {
  const nvtx3::scoped_range range{"all"};
  nvtxRangePush("first");
  cudaSharedMemConfig banks = cudaSharedMemBankSizeEightByte;
  cudaDeviceSetSharedMemConfig(banks);
  cudaDeviceGetSharedMemConfig(&banks);
  EXPECT(banks == cudaSharedMemBankSizeFourByte);
  int mode = -1;
  cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0);
  EXPECT(mode == cudaComputeModeDefault);
  cudaLaunchHostFunc(nullptr, [](void* data) { *static_cast<int*>(data) = 9; }, &mode);
  EXPECT(mode == 9);
  nvtxRangePop();
  EXPECT(time(nullptr) > 0 && isdigit('7') != 0);  // nvcc includes their headers by itself
}
