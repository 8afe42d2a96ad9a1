// Global memory in whole lines: latency and bandwidth, against the bytes that are in use.
#include "probe.hpp"

namespace ladder::portrait {
namespace {

constexpr unsigned kLineWords = 32;
constexpr unsigned kLineBytes = kLineWords * sizeof(unsigned);
/// An odd number of lines, so that a walk visits every line of a set before it repeats one.
constexpr unsigned kJump = 0x9e3779b1U * kLineWords;

__global__ void link_lines(unsigned* next, unsigned words) {
  const unsigned word = blockIdx.x * blockDim.x + threadIdx.x;
  next[word] = (word + kJump) % words;
}

/// One warp on each multiprocessor, each load giving the address of its next.
__global__ void follow(const unsigned* next, unsigned words, unsigned walked, unsigned steps,
                       unsigned* wrong) {
  const unsigned start = blockIdx.x * (words / kLineWords / gridDim.x) + walked;
  unsigned word = start * kJump % words + threadIdx.x;
#pragma unroll 16
  for (unsigned step = 0; step < steps; ++step) word = next[word];
  if (word != (start + steps) * kJump % words + threadIdx.x) *wrong = 1;
}

Probe latency(const Setup& setup) {
  const unsigned words = setup.setting / sizeof(unsigned);
  unsigned* next = filled_words(words, 0);
  link_lines<<<words / kThreads, kThreads>>>(next, words);
  // Every launch finds L1 empty, so a set that may fit there is walked many times.
  const unsigned steps = setup.steps(setup.setting <= 512 << 10 ? 32768 : 2048);
  const unsigned blocks = setup.blocks(multiprocessors());
  // Each launch walks on from the last, or it would only meet lines that are still in L2.
  const auto launch = [=, walked = 0U](cudaStream_t stream) mutable {
    follow<<<blocks, kLineWords, 0, stream>>>(next, words, walked, steps, setup.wrong);
    walked += steps;
  };
  return {launch, steps, std::size_t{blocks} * steps * kLineBytes};
}

__device__ unsigned sum_of(uint4 four) { return four.x + four.y + four.z + four.w; }

constexpr unsigned kReadsEach = 16;

__global__ void read_around(const uint4* vectors, unsigned mask, unsigned* wrong) {
  const unsigned first = blockIdx.x * kReadsEach * kThreads + threadIdx.x;
  unsigned sum = 0;
#pragma unroll 4
  for (unsigned read = 0; read < kReadsEach; ++read) {
    sum += sum_of(vectors[(first + read * kThreads) & mask]);
  }
  if (sum != 4 * kReadsEach) *wrong = 1;
}

Probe read(const Setup& setup) {
  const auto* vectors = reinterpret_cast<const uint4*>(filled_words(setup.setting / 4, 1));
  const unsigned mask = setup.setting / sizeof(uint4) - 1;
  constexpr std::size_t kOfABlock = std::size_t{kReadsEach} * kThreads * sizeof(uint4);
  const unsigned blocks = setup.blocks(4 * kLargestSet / kOfABlock);
  const auto launch = [=](cudaStream_t stream) {
    read_around<<<blocks, kThreads, 0, stream>>>(vectors, mask, setup.wrong);
  };
  return {launch, blocks * kOfABlock, blocks * kOfABlock};
}

constexpr unsigned kWritesEach = 2;

/// Without a source, it only writes.
template <bool Copies>
__global__ void write_around(const uint4* source, uint4* target, unsigned mask) {
  const unsigned first = blockIdx.x * kWritesEach * kThreads + threadIdx.x;
  uint4 vectors[kWritesEach];
  for (unsigned one = 0; one < kWritesEach; ++one) {
    vectors[one] = Copies ? source[(first + one * kThreads) & mask] : uint4{1, 1, 1, 1};
  }
  for (unsigned one = 0; one < kWritesEach; ++one) {
    target[(first + one * kThreads) & mask] = vectors[one];
  }
}

/// A copy reads one half of its set, and writes the other.
template <bool Copies>
Probe write(const Setup& setup) {
  constexpr std::size_t kParts = Copies ? 2 : 1;
  const std::size_t words = setup.setting / sizeof(unsigned) / kParts;
  unsigned* source = filled_words(kParts * words, 1);
  unsigned* target = source + (kParts - 1) * words;
  constexpr std::size_t kOfABlock = std::size_t{kWritesEach} * kThreads * sizeof(uint4);
  const unsigned blocks = setup.blocks(2 * kLargestSet / kOfABlock);
  const auto launch = [=](cudaStream_t stream) {
    write_around<Copies><<<blocks, kThreads, 0, stream>>>(
        reinterpret_cast<const uint4*>(source), reinterpret_cast<uint4*>(target), words / 4 - 1);
  };
  const std::size_t bytes = kParts * blocks * kOfABlock;
  return {launch, bytes, bytes, {target, words, std::min(words, blocks * kOfABlock / 4)}};
}

constexpr unsigned kFewThreads = 128;
constexpr unsigned kMostBlocksEach = 8;  // every card holds that many

/// No thread asks for more until its `Loads` vectors have come.
template <unsigned Loads>
__global__ void __launch_bounds__(kFewThreads, kMostBlocksEach)
    read_in_turns(const uint4* vectors, unsigned mask, unsigned steps, unsigned* wrong) {
  unsigned first = blockIdx.x * Loads * kFewThreads + threadIdx.x;
  unsigned sum = 0;
#pragma unroll 1
  for (unsigned step = 0; step < steps; ++step, first += gridDim.x * Loads * kFewThreads) {
    uint4 loaded[Loads];
    for (unsigned load = 0; load < Loads; ++load) {
      loaded[load] = vectors[(first + load * kFewThreads) & mask];
    }
    __syncwarp();  // keeps the compiler from putting a load off
    for (const uint4 four : loaded) sum += sum_of(four);
  }
  if (sum != 4 * Loads * steps) *wrong = 1;
}

/// The setting is the bytes that each multiprocessor has asked for at any one time.
Probe in_flight(const Setup& setup) {
  const std::size_t set = setup.brief ? setup.setting : kLargestSet;
  const auto* vectors = reinterpret_cast<const uint4*>(filled_words(set / 4, 1));
  const std::size_t loads_of_blocks = setup.setting / sizeof(uint4) / kFewThreads;
  const std::size_t loads = std::max<std::size_t>(1, loads_of_blocks / kMostBlocksEach);
  const unsigned blocks = setup.blocks(multiprocessors() * loads_of_blocks / loads);
  const std::size_t of_a_step = blocks * loads * kFewThreads * sizeof(uint4);
  const unsigned steps = setup.steps(std::min<std::size_t>(2048, 4 * set / of_a_step));
  const auto kernel = loads == 1   ? read_in_turns<1>
                      : loads == 2 ? read_in_turns<2>
                      : loads == 4 ? read_in_turns<4>
                                   : read_in_turns<8>;
  const auto launch = [=](cudaStream_t stream) {
    kernel<<<blocks, kFewThreads, 0, stream>>>(vectors, set / 16 - 1, steps, setup.wrong);
  };
  return {launch, steps * of_a_step, steps * of_a_step};
}

const bool kAdded = add_probe("latency", "u32", powers(16 << 10, kLargestSet), latency) &&
                    add_probe("read", "u32", powers(16 << 10, kLargestSet), read) &&
                    add_probe("write", "u32", powers(8 << 20, kLargestSet, 64), write<false>) &&
                    add_probe("copy", "u32", powers(8 << 20, kLargestSet, 64), write<true>) &&
                    add_probe("in_flight", "u32", powers(2 << 10, 128 << 10), in_flight);

}  // namespace
}  // namespace ladder::portrait
