// One pass, with a look-back.
#include <warpladder/block_scan.cuh>
#include <warpladder/warp_reduce.cuh>

constexpr int kThreads = 256;
constexpr int kEach = 32;

// Of a part of the array: how many runs end in it, and the index after the last of those.
struct alignas(8) Ends {
  int count = 0;
  int after_last = 0;
};

struct Join {
  __device__ Ends operator()(Ends left, Ends right) const {
    return {left.count + right.count, max(left.after_last, right.after_last)};
  }
};

// A bit for each of a thread's elements, set if a run ends there.
__device__ unsigned ends_from(const int* values, int first, int n) {
  unsigned ends = 0;
  if (first + kEach < n) {
    int4 held[kEach / 4];
#pragma unroll
    for (int load = 0; load < kEach / 4; ++load) {
      held[load] = reinterpret_cast<const int4*>(values + first)[load];
    }
    int next = values[first + kEach];
#pragma unroll
    for (int load = kEach / 4 - 1; load >= 0; --load) {
      const int4 four = held[load];
      ends = ends << 4 | (four.x != four.y ? 1 : 0) | (four.y != four.z ? 2 : 0) |
             (four.z != four.w ? 4 : 0) | (four.w != next ? 8 : 0);
      next = four.x;
    }
    return ends;
  }
  for (int index = first; index < min(n, first + kEach); ++index) {
    if (index == n - 1 || values[index] != values[index + 1]) ends |= 1U << (index - first);
  }
  return ends;
}

__device__ Ends summary_of(unsigned ends, int first) {
  return {__popc(ends), ends == 0 ? 0 : first + 32 - __clz(static_cast<int>(ends))};
}

__device__ Ends write_runs(const int* values, int first, unsigned ends, Ends before, int* symbols,
                           int* lengths) {
  for (; ends != 0; ends &= ends - 1) {
    const int after = first + __ffs(static_cast<int>(ends));
    symbols[before.count] = values[after - 1];
    lengths[before.count] = after - before.after_last;
    before = {before.count + 1, after};
  }
  return before;
}

using Word = unsigned long long;
enum State : Word { kNothing, kOwn = 1ULL << 62, kRunning = 2ULL << 62 };
constexpr int kSpacing = 4;  // words: each tile publishes in a sector of its own

__device__ void publish(volatile Word* word, State state, Ends ends) {
  if (threadIdx.x % 32 == 0) *word = state | static_cast<Word>(ends.count) << 31 | ends.after_last;
}

__device__ Ends look_back(volatile Word* words, int tile, Ends own) {
  publish(words + tile * kSpacing, kOwn, own);
  const int lane = threadIdx.x % 32;
  Ends before;
  unsigned running = 0;
  for (int back = 1 + lane; running == 0; back += 32) {
    Word seen = back <= tile ? kNothing : kRunning;
    while (seen == kNothing) seen = words[(tile - back) * kSpacing];
    running = __ballot_sync(0xffffffffU, seen >= kRunning);
    const Ends found{static_cast<int>(seen >> 31 & 0x7fffffff),
                     static_cast<int>(seen & 0x7fffffff)};
    if ((running & ((1U << lane) - 1)) == 0) before = Join{}(before, found);
  }
  before = warpladder::warp_reduce(before, Join{});
  publish(words + tile * kSpacing, kRunning, Join{}(before, own));
  return before;
}

__global__ void encode(const int* values, Word* words, int* symbols, int* lengths, int* runs,
                       int n) {
  __shared__ int tile;
  __shared__ int count_before;
  __shared__ int last_before;
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(words, Word{1}));
  __syncthreads();
  const int first = (tile * kThreads + threadIdx.x) * kEach;
  const unsigned ends = ends_from(values, first, n);
  const Ends own = summary_of(ends, first);
  const Ends in_tile = warpladder::block_exclusive_scan<kThreads>(own, Ends{}, Join{});
  if (threadIdx.x >= kThreads - 32) {
    const Ends up_to = Join{}(in_tile, own);
    const Ends all{__shfl_sync(0xffffffffU, up_to.count, 31),
                   __shfl_sync(0xffffffffU, up_to.after_last, 31)};
    const Ends found = look_back(words + kSpacing, tile, all);
    if (threadIdx.x % 32 == 0) {
      count_before = found.count;
      last_before = found.after_last;
    }
  }
  __syncthreads();
  const Ends before = Join{}({count_before, last_before}, in_tile);
  const Ends after = write_runs(values, first, ends, before, symbols, lengths);
  if (first < n && n <= first + kEach) *runs = after.count;
}

void solve(const int* values, int* symbols, int* lengths, int* runs, void* scratch, int n) {
  const int tiles = (n + kThreads * kEach - 1) / (kThreads * kEach);
  cudaMemsetAsync(scratch, 0, sizeof(Word) * kSpacing * (1 + tiles));
  encode<<<tiles, kThreads>>>(values, static_cast<Word*>(scratch), symbols, lengths, runs, n);
}
