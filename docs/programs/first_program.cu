// A whole CUDA program, which needs nothing but nvcc. docs/course/first-program.md explains it.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr unsigned kBlockSize = 256;
constexpr int kRuns = 5;

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", action, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

// Stage 03's tree. Each block adds its sum to the total, so one launch is enough.
__global__ void sum_blocks(const unsigned* input, std::size_t count, unsigned* total) {
  __shared__ unsigned partial[kBlockSize];
  const unsigned thread = threadIdx.x;
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + thread;

  partial[thread] = index < count ? input[index] : 0;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread == 0) atomicAdd(total, partial[0]);
}

// Returns the GPU's time in milliseconds.
float timed_sum(const unsigned* input, std::size_t count, unsigned* total) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start), "creating an event");
  check(cudaEventCreate(&stop), "creating an event");
  check(cudaMemset(total, 0, sizeof(unsigned)), "clearing the total");
  const auto blocks = static_cast<unsigned>((count + kBlockSize - 1) / kBlockSize);

  check(cudaEventRecord(start), "starting the clock");
  sum_blocks<<<blocks, kBlockSize>>>(input, count, total);
  check(cudaGetLastError(), "launching the kernel");
  check(cudaEventRecord(stop), "stopping the clock");
  check(cudaEventSynchronize(stop), "running the kernel");

  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop), "reading the clock");
  check(cudaEventDestroy(start), "destroying an event");
  check(cudaEventDestroy(stop), "destroying an event");
  return milliseconds;
}

// The same sum, from host memory and back.
unsigned sum_on_gpu(const std::vector<unsigned>& values) {
  const std::size_t bytes = values.size() * sizeof(unsigned);
  unsigned* input = nullptr;
  unsigned* total = nullptr;
  check(cudaMalloc(&input, bytes), "allocating the input");
  check(cudaMalloc(&total, sizeof(unsigned)), "allocating the total");
  check(cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice), "copying the input");

  for (int run = 1; run <= kRuns; ++run) {
    const float milliseconds = timed_sum(input, values.size(), total);
    if (milliseconds == 0) continue;  // the simulator has no clock
    const double gigabytes_per_second = static_cast<double>(bytes) / milliseconds / 1e6;
    std::printf("run %d: %7.3f ms, %5.0f GB/s\n", run, milliseconds, gigabytes_per_second);
  }

  unsigned result = 0;
  check(cudaMemcpy(&result, total, sizeof(unsigned), cudaMemcpyDeviceToHost), "copying the total");
  check(cudaFree(input), "freeing the input");
  check(cudaFree(total), "freeing the total");
  return result;
}

}  // namespace

int main(int argc, char** argv) {
  const long long count = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 100'000'007;
  if (count < 1 || count > 2'000'000'000) {
    std::fprintf(stderr, "the count must be from 1 to 2000000000\n");
    return EXIT_FAILURE;
  }
  std::vector<unsigned> values(static_cast<std::size_t>(count));
  unsigned expected = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = index % 7;
    expected += values[index];
  }

  const unsigned got = sum_on_gpu(values);
  std::printf("GPU %u, CPU %u: %s\n", got, expected, got == expected ? "right" : "WRONG");
  return got == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
