// Global memory at random places: loads, stores and atomics, against the bytes that they fall in.
#include <type_traits>

#include "probe.hpp"

namespace ladder::portrait {
namespace {

constexpr unsigned kEach = 32;
constexpr unsigned kOfABlock = kEach * kThreads;

/// Places below `count`, at two instructions each.
class Places {
 public:
  __device__ Places(unsigned seed, unsigned count) : state_(seed * 0x9e3779b1U), count_(count) {
    state_ = (state_ ^ state_ >> 15) * 0x85ebca6bU;
    state_ ^= state_ >> 13;
  }

  __device__ unsigned next() {
    state_ = state_ * 1664525U + 1013904223U;
    return __umulhi(state_, count_);
  }

 private:
  unsigned state_;
  unsigned count_;
};

__device__ unsigned thread_number() { return blockIdx.x * kThreads + threadIdx.x; }

__global__ void gather(const unsigned* words, unsigned count, unsigned* wrong) {
  Places places(thread_number(), count);
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned step = 0; step < kEach; ++step) sum += words[places.next()];
  if (sum != kEach) *wrong = 1;
}

Probe scattered_load(const Setup& setup) {
  const unsigned count = setup.setting / sizeof(unsigned);
  const unsigned* words = filled_words(count, 1);
  const unsigned blocks = setup.blocks((1 << 25) / kOfABlock);
  const auto launch = [=](cudaStream_t stream) {
    gather<<<blocks, kThreads, 0, stream>>>(words, count, setup.wrong);
  };
  const std::size_t loads = std::size_t{blocks} * kOfABlock;
  return {launch, loads, loads * sizeof(unsigned)};
}

/// Two threads may store to one word, which is a race with a harmless end.
__global__ void scatter(unsigned* words, unsigned count) {
  Places places(thread_number(), count);
#pragma unroll 8
  for (unsigned step = 0; step < kEach; ++step) words[places.next()] = 1;
}

Probe scattered_store(const Setup& setup) {
  const unsigned count = setup.setting / sizeof(unsigned);
  unsigned* words = filled_words(count, 0);
  const unsigned blocks = setup.blocks((1 << 24) / kOfABlock);
  const auto launch = [=](cudaStream_t stream) {
    scatter<<<blocks, kThreads, 0, stream>>>(words, count);
  };
  const std::size_t stores = std::size_t{blocks} * kOfABlock;
  const Written written{words, count, std::min<std::size_t>(count, stores) / 2};
  return {launch, stores, stores * sizeof(unsigned), written};
}

/// `Together` lanes update neighbouring words.
template <typename T, unsigned Together>
__global__ void count_at_random(T* counters, unsigned count) {
  Places places(thread_number() / Together, count / Together);
#pragma unroll 8
  for (unsigned step = 0; step < kEach; ++step) {
    atomicAdd(&counters[places.next() * Together + threadIdx.x % Together], T{1});
  }
}

template <typename T, unsigned Together>
Probe atomic(const Setup& setup) {
  const unsigned count = setup.setting / sizeof(T);
  unsigned* words = filled_words(count, 0);
  const std::size_t wanted = std::clamp<std::size_t>(std::size_t{count} << 14, 1 << 20, 1 << 24);
  const unsigned blocks = setup.blocks(wanted / kOfABlock);
  const auto launch = [=](cudaStream_t stream) {
    count_at_random<T, Together>
        <<<blocks, kThreads, 0, stream>>>(reinterpret_cast<T*>(words), count);
  };
  const std::size_t atomics = std::size_t{blocks} * kOfABlock;
  const Written written{words, count, atomics, std::is_floating_point_v<T>};
  return {launch, atomics, atomics * sizeof(T), written};
}

const std::vector<std::size_t> kSets{16 << 10, 256 << 10, 4 << 20,   16 << 20,
                                     32 << 20, 64 << 20,  128 << 20, kLargestSet};
const std::vector<std::size_t> kCounters{4,        32,      128,      1 << 10,  8 << 10,
                                         64 << 10, 1 << 20, 16 << 20, 64 << 20, kLargestSet};

const bool kAdded = add_probe("scattered_load", "u32", kSets, scattered_load) &&
                    add_probe("scattered_store", "u32", kSets, scattered_store) &&
                    add_probe("atomic", "u32", kCounters, atomic<unsigned, 1>) &&
                    add_probe("atomic", "f32", kCounters, atomic<float, 1>) &&
                    add_probe("atomic_line", "f32", {128, 1 << 20}, atomic<float, 32>);

}  // namespace
}  // namespace ladder::portrait
