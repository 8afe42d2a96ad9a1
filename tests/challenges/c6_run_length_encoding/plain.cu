// Count, scan and write, with one element for each thread.
#include <warpladder/block_scan.cuh>
#include <warpladder/warp_reduce.cuh>

constexpr int kThreads = 256;
constexpr int kEach = 1;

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

__global__ void summarise(const int* values, Ends* of_tiles, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kEach;
  const Ends own = summary_of(ends_from(values, first, n), first);
  const Ends all = warpladder::block_scan<kThreads>(own, Join{});
  if (threadIdx.x == kThreads - 1) of_tiles[blockIdx.x] = all;
}

__global__ void scan_tiles(Ends* of_tiles, int tiles, int* runs) {
  const int each = (tiles + 1023) / 1024;
  const int first = threadIdx.x * each;
  const int end = min(tiles, first + each);
  Ends own;
  for (int tile = first; tile < end; ++tile) own = Join{}(own, of_tiles[tile]);
  Ends before = warpladder::block_exclusive_scan<1024>(own, Ends{}, Join{});
  for (int tile = first; tile < end; ++tile) {
    const Ends next = Join{}(before, of_tiles[tile]);
    of_tiles[tile] = before;
    before = next;
  }
  if (threadIdx.x == 1023) *runs = before.count;
}

__global__ void encode(const int* values, const Ends* before_tiles, int* symbols, int* lengths,
                       int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kEach;
  const unsigned ends = ends_from(values, first, n);
  const Ends before = warpladder::block_exclusive_scan<kThreads>(summary_of(ends, first),
                                                                 before_tiles[blockIdx.x], Join{});
  write_runs(values, first, ends, before, symbols, lengths);
}

void solve(const int* values, int* symbols, int* lengths, int* runs, void* scratch, int n) {
  const int tiles = (n + kThreads * kEach - 1) / (kThreads * kEach);
  auto* of_tiles = static_cast<Ends*>(scratch);
  summarise<<<tiles, kThreads>>>(values, of_tiles, n);
  scan_tiles<<<1, 1024>>>(of_tiles, tiles, runs);
  encode<<<tiles, kThreads>>>(values, of_tiles, symbols, lengths, n);
}
