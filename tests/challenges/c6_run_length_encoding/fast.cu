// One pass, with a look-back. While one warp looks, the others line up the tile's runs.
#include <warpladder/block_scan.cuh>
#include <warpladder/warp_reduce.cuh>

constexpr int kThreads = 1024;
constexpr int kEach = 16;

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

using Word = unsigned long long;
enum State : Word { kNothing, kOwn = 1ULL << 62, kRunning = 2ULL << 62 };
constexpr int kSpacing = 4;  // words: each tile publishes in a sector of its own

__device__ void publish(volatile Word* word, State state, Ends ends) {
  *word = state | static_cast<Word>(ends.count) << 31 | ends.after_last;
}

__device__ Ends look_back(volatile Word* words, int tile, Ends own) {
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
  if (lane == 0) publish(words + tile * kSpacing, kRunning, Join{}(before, own));
  return before;
}

__global__ void __launch_bounds__(kThreads, 2048 / kThreads)
    encode(const int* values, Word* words, int* symbols, int* lengths, int* runs, int n) {
  __shared__ unsigned short places[kThreads * kEach];  // in the tile, of each run's last element
  __shared__ int tile;
  __shared__ int count_in_tile;
  __shared__ int last_in_tile;
  __shared__ int count_before;
  __shared__ int last_before;
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(words, Word{1}));
  __syncthreads();
  const int start = tile * kThreads * kEach;
  unsigned ends = ends_from(values, start + threadIdx.x * kEach, n);
  const Ends own = summary_of(ends, start + threadIdx.x * kEach);
  const Ends up_to = warpladder::block_scan<kThreads>(own, Join{});
  if (threadIdx.x == kThreads - 1) {
    publish(words + (1 + tile) * kSpacing, kOwn, up_to);
    count_in_tile = up_to.count;
    last_in_tile = up_to.after_last;
  }
  for (int rank = up_to.count - own.count; ends != 0; ends &= ends - 1) {
    places[rank++] = threadIdx.x * kEach + __ffs(static_cast<int>(ends)) - 1;
  }
  __syncthreads();

  const int count = count_in_tile;
  int symbol = threadIdx.x < count ? values[start + places[threadIdx.x]] : 0;
  if (threadIdx.x >= kThreads - 32) {
    const Ends found = look_back(words + kSpacing, tile, {count, last_in_tile});
    if (threadIdx.x % 32 == 0) {
      count_before = found.count;
      last_before = found.after_last;
      if (tile == gridDim.x - 1) *runs = found.count + count;
    }
  }
  __syncthreads();
  for (int run = threadIdx.x; run < count; run += kThreads) {
    if (run >= kThreads) symbol = values[start + places[run]];
    symbols[count_before + run] = symbol;
    lengths[count_before + run] =
        places[run] - (run > 0 ? places[run - 1] : last_before - start - 1);
  }
}

void solve(const int* values, int* symbols, int* lengths, int* runs, void* scratch, int n) {
  const int tiles = (n + kThreads * kEach - 1) / (kThreads * kEach);
  cudaMemsetAsync(scratch, 0, sizeof(Word) * kSpacing * (1 + tiles));
  encode<<<tiles, kThreads>>>(values, static_cast<Word*>(scratch), symbols, lengths, runs, n);
}
