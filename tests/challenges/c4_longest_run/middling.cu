// Each thread sums up a few elements, which it loads singly.
#include <warpladder/block_scan.cuh>

constexpr int kThreads = 256;
constexpr int kLastThreads = 1024;
constexpr int kEach = 8;
constexpr int kNone = -1;

// Of a part of the array: where its first and last runs start, and the longest run between those.
struct alignas(16) Starts {
  int first = kNone;
  int last = kNone;
  int longest = 0;
};

struct Join {
  __device__ Starts operator()(Starts left, Starts right) const {
    const int across = left.last == kNone ? 0 : right.first - left.last;
    return {left.first == kNone ? right.first : left.first, max(left.last, right.last),
            max(max(left.longest, right.longest), across)};
  }
};

__global__ void summarise(const int* values, Starts* of_tiles, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kEach;
  Starts own;
  for (int index = first; index < min(n, first + kEach); ++index) {
    if (index == 0 || values[index] != values[index - 1]) own = Join{}(own, {index, index, 0});
  }
  const Starts all = warpladder::block_scan<kThreads>(own, Join{});
  if (threadIdx.x == kThreads - 1) of_tiles[blockIdx.x] = all;
}

__global__ void combine_tiles(const Starts* of_tiles, int tiles, int* longest, int n) {
  const int each = (tiles + kLastThreads - 1) / kLastThreads;
  const int first = threadIdx.x * each;
  Starts own = Starts{};
#pragma unroll 8
  for (int tile = first; tile < first + each; ++tile) {
    own = Join{}(own, tile < tiles ? of_tiles[tile] : Starts{});
  }
  const Starts all = warpladder::block_scan<kLastThreads>(own, Join{});
  if (threadIdx.x == kLastThreads - 1) *longest = max(all.longest, n - all.last);
}

void solve(const int* values, int* longest, void* scratch, int n) {
  const int tiles = (n + kThreads * kEach - 1) / (kThreads * kEach);
  summarise<<<tiles, kThreads>>>(values, static_cast<Starts*>(scratch), n);
  combine_tiles<<<1, kLastThreads>>>(static_cast<Starts*>(scratch), tiles, longest, n);
}
