// Measures what limits a kernel that reads memory, and prints CSV. See docs/course/bandwidth.md.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

#include "runtime.hpp"

namespace {

constexpr unsigned kBlockSize = 128;
constexpr std::size_t kCount = std::size_t{1} << 28;
constexpr unsigned kHops = 4096;
constexpr std::size_t kHop = 4128;  // floats: past any prefetch, and onto changing banks

// No load can start until the one before has come back. The input is all zeros.
__global__ void chase(const float* input, float* result) {
  std::size_t index = 0;
  for (unsigned hop = 0; hop < kHops; ++hop) index += kHop + __float_as_uint(input[index]);
  *result = static_cast<float>(index);
}

// Each thread starts `Loads` loads before it uses any, then gives each value `Steps` multiply-adds.
template <unsigned Loads, unsigned Steps>
__global__ void read(const float* input, unsigned trips, float factor, float* result) {
  const std::size_t stride = std::size_t{gridDim.x} * kBlockSize * Loads;
  const float* own = input + std::size_t{blockIdx.x} * kBlockSize * Loads + threadIdx.x;
  float sums[Loads] = {};
#pragma unroll 1
  for (unsigned trip = 0; trip < trips; ++trip, own += stride) {
    float values[Loads];
#pragma unroll
    for (std::size_t load = 0; load < Loads; ++load) values[load] = own[load * kBlockSize];
    __syncwarp();  // keeps the compiler from putting loads off
#pragma unroll 32
    for (unsigned step = 0; step < Steps; ++step) {
#pragma unroll
      for (unsigned load = 0; load < Loads; ++load) {
        sums[load] = fmaf(sums[load], factor, values[load]);
      }
    }
  }
  float sum = 0;
  for (const float part : sums) sum += part;
  if (sum != 0) *result = sum;
}

template <typename Launch>
double median_seconds(Launch launch) {
  const ladder::Event start = ladder::make_event();
  const ladder::Event stop = ladder::make_event();
  std::array<float, 9> milliseconds{};
  for (std::size_t run = 0; run < milliseconds.size(); ++run) {
    ladder::check(cudaEventRecord(start.get()));
    launch(run);
    ladder::check(cudaGetLastError());
    ladder::check(cudaEventRecord(stop.get()));
    ladder::check(cudaEventSynchronize(stop.get()));
    ladder::check(cudaEventElapsedTime(&milliseconds[run], start.get(), stop.get()));
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  return milliseconds[milliseconds.size() / 2] / 1e3;
}

class Sweep {
 public:
  Sweep() { ladder::check(cudaMemset(input_.get(), 0, kCount * sizeof(float))); }

  // Each run walks a stretch of its own, which no earlier run has left in the cache.
  void latency() const {
    const double seconds = median_seconds([&](std::size_t run) {
      chase<<<1, 1>>>(input_.get() + run * kHops * kHop, result_.get());
    });
    std::printf("latency,%u,0,1,0,%zu,%g\n", multiprocessors_, kHops * sizeof(float), seconds);
  }

  // Leaves out a number of warps that would not all fit on a multiprocessor at once.
  template <unsigned Loads, unsigned Steps>
  void time(const char* test, unsigned warps) const {
    int fit = 0;
    ladder::check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, read<Loads, Steps>, kBlockSize, 0));
    if (warps * 32 > static_cast<unsigned>(fit) * kBlockSize) return;
    const unsigned blocks = multiprocessors_ * warps * 32 / kBlockSize;
    const std::size_t per_trip = std::size_t{blocks} * kBlockSize * Loads;
    const auto trips = static_cast<unsigned>(kCount / per_trip);
    const double seconds = median_seconds([&](std::size_t) {
      read<Loads, Steps><<<blocks, kBlockSize>>>(input_.get(), trips, 0.5F, result_.get());
    });
    std::printf("%s,%u,%u,%u,%u,%zu,%g\n", test, multiprocessors_, warps, Loads, Steps,
                trips * per_trip * sizeof(float), seconds);
  }

  template <unsigned... Loads>
  void in_flight() const {
    for (const unsigned warps : {4U, 8U, 16U, 32U, 64U}) (time<Loads, 1>("in_flight", warps), ...);
  }

  template <unsigned... Steps>
  void roofline() const {
    (time<8, Steps>("roofline", 32), ...);
  }

 private:
  unsigned multiprocessors_ = ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  ladder::DeviceMemory<float> input_ = ladder::allocate<float>(kCount);
  ladder::DeviceMemory<float> result_ = ladder::allocate<float>(1);
};

}  // namespace

int main() {
  try {
    const Sweep sweep;
    std::puts("test,multiprocessors,warps,loads,multiply_adds,bytes,seconds");
    sweep.in_flight<1, 2, 4, 8>();
    sweep.latency();
    sweep.roofline<1, 2, 4, 8, 16, 32, 64, 128, 256, 512>();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
