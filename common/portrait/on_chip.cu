// The memories inside a multiprocessor: shared memory and the constant cache.
#include <array>

#include "probe.hpp"

namespace ladder::portrait {
namespace {

constexpr unsigned kWords = 1024;
constexpr unsigned kWarps = kThreads / 32;

/// `Kernel` runs on a full card, and each of its warps makes `steps` requests.
template <void (*Kernel)(unsigned, unsigned, unsigned*)>
Probe requests(const Setup& setup) {
  const unsigned setting = setup.setting;
  const unsigned steps = setup.steps(4096 / setting);
  const unsigned blocks = setup.blocks(blocks_that_fit(kThreads));
  const auto launch = [=](cudaStream_t stream) {
    Kernel<<<blocks, kThreads, 0, stream>>>(setting, steps, setup.wrong);
  };
  return {launch, std::size_t{blocks} * kWarps * steps};
}

/// `in_a_bank` lanes load different words of each bank that is used.
__global__ void load_shared(unsigned in_a_bank, unsigned steps, unsigned* wrong) {
  __shared__ unsigned words[kWords];
  for (unsigned word = threadIdx.x; word < kWords; word += kThreads) words[word] = 1;
  __syncthreads();
  const volatile unsigned* own = &words[threadIdx.x % 32 * in_a_bank];
  unsigned sum = 0;
#pragma unroll 16
  for (unsigned step = 0; step < steps; ++step) sum += *own;
  if (sum != steps) *wrong = 1;
}

/// `on_a_word` lanes update each word that is used.
template <typename T>
__global__ void update_shared(unsigned on_a_word, unsigned steps, unsigned* wrong) {
  __shared__ T words[kThreads];
  words[threadIdx.x] = 0;
  __syncthreads();
  T* own = &words[threadIdx.x - threadIdx.x % on_a_word];
  // Adding a plain 1 has an instruction of its own, for which lanes on one word cost nothing more.
#pragma unroll 4
  for (unsigned step = 0; step < steps; ++step) atomicAdd(own, T{2});
  __syncthreads();
  if (*own != static_cast<T>(2 * on_a_word * steps)) *wrong = 1;
}

__constant__ unsigned constants[64];

/// The lanes of a warp load `different` words.
__global__ void load_constants(unsigned different, unsigned steps, unsigned* wrong) {
  const unsigned own = threadIdx.x % different;
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned step = 0; step < steps; ++step) sum += constants[own + step % 32];
  if (sum != steps) *wrong = 1;
}

Probe constant_load(const Setup& setup) {
  std::array<unsigned, 64> ones{};
  ones.fill(1);
  check(cudaMemcpyToSymbol(constants, ones.data(), sizeof(ones)));
  return requests<load_constants>(setup);
}

__global__ void follow_shared(unsigned steps, unsigned* wrong) {
  __shared__ unsigned next[kWords];
  for (unsigned word = threadIdx.x; word < kWords; word += 32) next[word] = (word + 32) % kWords;
  __syncthreads();
  unsigned word = threadIdx.x;
#pragma unroll 16
  for (unsigned step = 0; step < steps; ++step) word = next[word];
  if (word != (threadIdx.x + 32 * steps) % kWords) *wrong = 1;
}

Probe shared_latency(const Setup& setup) {
  const unsigned steps = setup.steps(32768);
  return {[=](cudaStream_t stream) { follow_shared<<<1, 32, 0, stream>>>(steps, setup.wrong); },
          steps};
}

const bool kAdded =
    add_probe("shared_load", "u32", powers(1, 32), requests<load_shared>) &&
    add_probe("shared_latency", "u32", {1}, shared_latency) &&
    add_probe("shared_atomic", "u32", {1, 4, 32}, requests<update_shared<unsigned>>) &&
    add_probe("shared_atomic", "f32", {1, 4, 32}, requests<update_shared<float>>) &&
    add_probe("constant_load", "u32", {1, 32}, constant_load);

}  // namespace
}  // namespace ladder::portrait
