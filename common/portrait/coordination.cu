// What it costs to start work, and for threads and blocks to wait for each other.
#include "probe.hpp"

namespace ladder::portrait {
namespace {

__global__ void do_nothing() {}

/// The setting is the number of launches in a row.
Probe launches(const Setup& setup) {
  const auto launch = [=](cudaStream_t stream) {
    for (std::size_t one = 0; one < setup.setting; ++one) do_nothing<<<1, 32, 0, stream>>>();
  };
  return {launch, setup.setting};
}

__global__ void count_up(unsigned* word) { ++*word; }

/// The host reads what a kernel wrote before it launches the next.
Probe round_trip(const Setup& setup) {
  unsigned* word = filled_words(1, 0);
  const unsigned steps = setup.steps(32);
  const auto launch = [=](cudaStream_t stream) {
    for (unsigned step = 0, read = 0; step < steps; ++step) {
      count_up<<<1, 1, 0, stream>>>(word);
      check(cudaMemcpyAsync(&read, word, sizeof(read), cudaMemcpyDeviceToHost, stream));
      check(cudaStreamSynchronize(stream));
    }
  };
  return {launch, steps, 0, {word, 1, steps}};
}

/// The setting is the threads in a block, here and in the next two.
Probe block_start(const Setup& setup) {
  const unsigned blocks = setup.blocks(1 << 19);
  return {[=](cudaStream_t stream) { do_nothing<<<blocks, setup.setting, 0, stream>>>(); }, blocks};
}

/// Each block takes all of a multiprocessor's shared memory, so the next must wait for its end.
Probe block_turnover(const Setup& setup) {
  const int bytes = static_cast<int>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  check(cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const unsigned in_a_row = setup.blocks(1024);
  const unsigned blocks = in_a_row * multiprocessors();
  return {[=](cudaStream_t stream) { do_nothing<<<blocks, setup.setting, bytes, stream>>>(); },
          in_a_row};
}

__global__ void meet(unsigned steps) {
#pragma unroll 32
  for (unsigned step = 0; step < steps; ++step) __syncthreads();
}

Probe barrier_latency(const Setup& setup) {
  const unsigned steps = setup.steps(16384);
  return {[=](cudaStream_t stream) { meet<<<1, setup.setting, 0, stream>>>(steps); }, steps};
}

Probe barrier_rate(const Setup& setup) {
  const unsigned steps = setup.steps(4096);
  const unsigned blocks = setup.blocks(blocks_that_fit(setup.setting));
  return {[=](cudaStream_t stream) { meet<<<blocks, setup.setting, 0, stream>>>(steps); },
          blocks * setup.setting / 32 * steps};
}

__global__ void store_and_fence(volatile unsigned* word, unsigned steps) {
  for (unsigned step = 1; step <= steps; ++step) {
    *word = step;
    __threadfence();
  }
}

Probe fence_latency(const Setup& setup) {
  unsigned* word = filled_words(1, 0);
  const unsigned steps = setup.steps(1024);
  const auto launch = [=](cudaStream_t stream) {
    store_and_fence<<<1, 1, 0, stream>>>(word, steps);
  };
  return {launch, steps, 0, {word, 1, steps}};
}

constexpr unsigned kSpacing = 32;

/// A block takes a ticket, so the one that it waits for has started. The first word gives them out.
__global__ void pass_on(unsigned* words) {
  const unsigned ticket = atomicAdd(words, 1U);
  volatile unsigned* own = words + (ticket + 1) * kSpacing;
  unsigned before = 0;
  while (ticket > 0 && before == 0) before = *(own - kSpacing);
  *own = before + 1;
}

Probe hand_over(const Setup& setup) {
  const unsigned blocks = setup.steps(1024);
  const std::size_t count = std::size_t{blocks + 1} * kSpacing;
  unsigned* words = filled_words(count, 0);
  const auto launch = [=](cudaStream_t stream) {
    check(cudaMemsetAsync(words, 0, count * sizeof(unsigned), stream));
    pass_on<<<blocks, 1, 0, stream>>>(words);
  };
  return {launch, blocks, 0, {words + count - kSpacing, 1, blocks}};
}

const bool kAdded = add_probe("launch", "u32", {1, 33}, launches) &&
                    add_probe("round_trip", "u32", {1}, round_trip, Execution::kWaitsForGpu) &&
                    add_probe("block_start", "u32", {32, 256, 512, 1024}, block_start) &&
                    add_probe("block_turnover", "u32", {32, 256, 1024}, block_turnover) &&
                    add_probe("barrier_latency", "u32", {32, 128, 256, 1024}, barrier_latency) &&
                    add_probe("barrier_rate", "u32", {256}, barrier_rate) &&
                    add_probe("fence_latency", "u32", {1}, fence_latency) &&
                    add_probe("hand_over", "u32", {1}, hand_over);

}  // namespace
}  // namespace ladder::portrait
