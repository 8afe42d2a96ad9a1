// The forms of launches and declarations, and the runtime calls, as people write them.
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <device_launch_parameters.h>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <thread>
#include <vector>
#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

#include "cases.cuh"

using namespace std;

template <typename T>
struct SharedMemory {
  __device__ inline operator T*() {  // NOLINT(google-explicit-constructor)
    extern __shared__ int raw[];
    return reinterpret_cast<T*>(raw);
  }
};

template <typename T>
__global__ void reverse_through_wrapper(T* data) {
  T* staged = SharedMemory<T>();
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

template <typename T>
__global__ void reverse_directly(T* data) {
  extern __shared__ T elements[];
  elements[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = elements[blockDim.x - 1 - threadIdx.x];
}

extern __shared__ __align__(16) unsigned char pool[];
__global__ void reverse_through_pool(double* data) {
  auto* staged = reinterpret_cast<double*>(pool);
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

CASE(dynamic_shared) {
  auto* data = sequence<double>(64);
  reverse_through_wrapper<<<1, 64, 64 * sizeof(double)>>>(data);
  reverse_directly<double><<<1, 32, 32 * sizeof(double)>>>(data);
  cudaFuncSetAttribute(reverse_through_pool, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16);
  reverse_through_pool<<<1, 2, 1 << 16>>>(data);
  finish();
  EXPECT(data[0] == 33 && data[1] == 32 && data[63] == 0);
}

namespace kernels {
template <int Amount, typename T = int>
__global__ void __launch_bounds__(32) add(T* __restrict__ total, const int* extra = nullptr) {
  atomicAdd(total, Amount + (extra == nullptr ? 0 : *extra));
}
}  // namespace kernels
extern "C" __global__ void add_rounded(int* total, float amount, int* /*unused*/) {
  *total += static_cast<int>(amount);
}
template <typename Function>
__global__ void apply(Function function) {
  function();
}
struct Table {
  int amounts[40];
};
static __global__ void add_entry(int* total, Table table) { atomicAdd(total, table.amounts[39]++); }
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

CASE(forms_of_launch) {
  int* total = zeros(1);
  kernels::add<1><<<1, 1>>>(total);
  // clang-format off
  ::kernels::add<1 << 1, int><<<dim3(1), 4 >> 2>>>(total, nullptr);
  kernels::add<4> << <1, 1 >> > (total);  // as some editors reformat it
  // clang-format on
  void (*const table[])(int*, float, int*) = {add_rounded};
  table[0]<<<1, 1, 0, 0>>>(total, 8, NULL);  // NOLINT(modernize-use-nullptr)
  LAUNCH(add_rounded, total, 16.5, nullptr);
  apply<<<1, 1>>>([=] __device__() { *total += 32; });
  Table amounts{};
  amounts.amounts[39] = 32;
  add_entry<<<1, 2>>>(total, amounts);
  finish();
  EXPECT(*total == 127);
}

__constant__ float coefficients[3];
__constant__ int offsets[] = {1, 2};
__device__ float answer = 100;
constexpr int kLookup[] = {5, 6};

__host__ __device__ __forceinline__ float evaluate(const float* terms, float x) {
  return terms[0] + x * (terms[1] + x * terms[2]);
}
__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__global__ void use_variables(int which) {
  static __shared__ float a, b[2];
  a = b[1] = evaluate(coefficients, 2);
  answer += a + b[1] + static_cast<float>(offsets[which] + kLookup[which] + factorial(3));
  printf("%s %d\n", "from the kernel", min(which, 7));
}
CASE(variables) {
  const float terms[] = {1, 2, 3};
  EXPECT(cudaMemcpyToSymbol(coefficients, terms, sizeof(terms)) == cudaSuccess);
  use_variables<<<1, 1>>>(1);
  float result = 0;
  EXPECT(cudaMemcpyFromSymbol(&result, answer, sizeof(result)) == cudaSuccess);
  EXPECT(result == 114 + 2 * evaluate(terms, 2));
}

constexpr int kTile = 8;
__global__ void multiply(const float* left, const float* right, float* product, int side) {
  __shared__ float from_left[kTile][kTile];
  __shared__ float from_right[kTile][kTile];
  const int row = static_cast<int>(blockIdx.y * kTile + threadIdx.y);
  const int column = static_cast<int>(blockIdx.x * kTile + threadIdx.x);
  float sum = 0;
  for (int start = 0; start < side; start += kTile) {
    from_left[threadIdx.y][threadIdx.x] = left[row * side + start + threadIdx.x];
    from_right[threadIdx.y][threadIdx.x] = right[(start + threadIdx.y) * side + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTile; ++k) sum += from_left[threadIdx.y][k] * from_right[k][threadIdx.x];
    __syncthreads();
  }
  product[row * side + column] = sum;
}
CASE(tiled_product_with_streams_and_events) {
  constexpr int kSide = 16;
  vector<float> host(std::size_t{kSide} * kSide);
  iota(host.begin(), host.end(), 0);
  const size_t bytes = host.size() * sizeof(float);
  float* input = nullptr;
  float* output = nullptr;
  float* pinned = nullptr;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cudaMalloc(reinterpret_cast<void**>(&input), bytes);
  cudaMallocHost(&pinned, bytes);
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaMallocAsync(&output, bytes, stream);
  cudaMemcpyAsync(input, host.data(), bytes, cudaMemcpyHostToDevice, stream);
  multiply<<<dim3(2, 2), dim3(kTile, kTile), 0, stream>>>(input, input, output, kSide);
  cudaMemcpyAsync(pinned, output, bytes, cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(event, stream);
  EXPECT(cudaEventSynchronize(event) == cudaSuccess);

  float expected = 0;
  for (int k = 0; k < kSide; ++k) expected += host[9 * kSide + k] * host[k * kSide + 3];
  EXPECT(pinned[9 * kSide + 3] == expected);
  float milliseconds = -1;
  EXPECT(cudaEventElapsedTime(&milliseconds, event, event) == cudaSuccess && milliseconds == 0);
  cudaFreeAsync(output, stream);
  cudaFreeHost(pinned);
  cudaEventDestroy(event);
  cudaStreamDestroy(stream);
  EXPECT(cudaFree(input) == cudaSuccess && cudaGetLastError() == cudaSuccess);
}

CASE(pitched_memory) {
  char* image = nullptr;
  size_t pitch = 0;
  EXPECT(cudaMallocPitch(&image, &pitch, 3, 2) == cudaSuccess && pitch == 512);
  cudaMemcpy2DAsync(image, pitch, "abcdef", 3, 3, 2, cudaMemcpyHostToDevice);
  cudaMemset2DAsync(image + 1, pitch, '-', 1, 2);
  string text(6, ' ');
  cudaMemcpy2D(text.data(), 3, image, pitch, 3, 2, cudaMemcpyDeviceToHost);
  EXPECT(text == "a-cd-f");
}

CASE(errors_and_properties) {
  void* memory = nullptr;
  EXPECT(cudaMalloc(&memory, size_t{1} << 40) == cudaErrorMemoryAllocation);
  EXPECT(string(cudaGetErrorString(cudaPeekAtLastError())) == "out of memory");
  EXPECT(string(cudaGetErrorName(cudaGetLastError())) == "cudaErrorMemoryAllocation");
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice && cudaFree(&memory) == cudaErrorInvalidValue);

  cudaDeviceProp properties;
  int threads = 0;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0);
  EXPECT(threads == 1024 && properties.maxThreadsPerBlock == threads && properties.warpSize == 32);
}

__global__ void add_block(const int* input, int* total) {
  const int sum = warpladder::block_reduce<64>(input[threadIdx.x], warpladder::Plus{});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}
CASE(library_from_two_host_threads) {
  const int* input = sequence(64);
  int* total = zeros(1);
  const auto work = [=] {
    for (int launch = 0; launch < 10; ++launch) add_block<<<3, 64>>>(input, total);
  };
  thread other(work);
  work();
  other.join();
  finish();
  EXPECT(*total == 60 * 2016);
}
