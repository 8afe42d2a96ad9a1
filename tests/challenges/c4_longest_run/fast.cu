// Each thread sums up a stretch that it holds in registers.
#include <warpladder/block_scan.cuh>

constexpr int kThreads = 512;
constexpr int kLastThreads = 1024;
constexpr int kEach = 16;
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
  unsigned starts = first == 0 ? 1 : 0;  // a bit for each element
  if (first + kEach <= n) {
    int4 held[kEach / 4];
#pragma unroll
    for (int load = 0; load < kEach / 4; ++load) {
      held[load] = reinterpret_cast<const int4*>(values + first)[load];
    }
    int before = values[max(first - 1, 0)];
#pragma unroll
    for (int load = 0; load < kEach / 4; ++load) {
      const int4 four = held[load];
      const unsigned bits = (four.x != before ? 1 : 0) | (four.y != four.x ? 2 : 0) |
                            (four.z != four.y ? 4 : 0) | (four.w != four.z ? 8 : 0);
      starts |= bits << 4 * load;
      before = four.w;
    }
  } else {
    for (int index = max(first, 1); index < n; ++index) {
      if (values[index] != values[index - 1]) starts |= 1U << (index - first);
    }
  }
  Starts own;
  for (; starts != 0; starts &= starts - 1) {
    const int index = first + __ffs(static_cast<int>(starts)) - 1;
    own = Join{}(own, {index, index, 0});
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
