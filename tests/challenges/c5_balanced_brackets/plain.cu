// Each thread walks a stretch, and loads one byte at a time.
#include <warpladder/block_scan.cuh>

constexpr int kThreads = 256;
constexpr int kLastThreads = 1024;
constexpr int kEach = 128;

// Over a part of the text, counted from zero at its start.
struct alignas(8) Depth {
  int at_end = 0;
  int lowest = 0;
};

struct Join {
  __device__ Depth operator()(Depth left, Depth right) const {
    return {left.at_end + right.at_end, min(left.lowest, left.at_end + right.lowest)};
  }
};

__device__ Depth after_letter(Depth depth, char letter) {
  const int next = depth.at_end + (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
  return {next, min(depth.lowest, next)};
}

__global__ void summarise(const char* text, Depth* of_tiles, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kEach;
  Depth own;
  for (int index = first; index < min(n, first + kEach); ++index)
    own = after_letter(own, text[index]);
  const Depth all = warpladder::block_scan<kThreads>(own, Join{});
  if (threadIdx.x == kThreads - 1) of_tiles[blockIdx.x] = all;
}

__global__ void combine_tiles(const Depth* of_tiles, int tiles, int* unmatched) {
  const int each = (tiles + kLastThreads - 1) / kLastThreads;
  const int first = threadIdx.x * each;
  Depth own = Depth{};
#pragma unroll 8
  for (int tile = first; tile < first + each; ++tile) {
    own = Join{}(own, tile < tiles ? of_tiles[tile] : Depth{});
  }
  const Depth all = warpladder::block_scan<kLastThreads>(own, Join{});
  if (threadIdx.x == kLastThreads - 1) {
    unmatched[0] = -all.lowest;
    unmatched[1] = all.at_end - all.lowest;
  }
}

void solve(const char* text, int* unmatched, void* scratch, int n) {
  const int tiles = (n + kThreads * kEach - 1) / (kThreads * kEach);
  summarise<<<tiles, kThreads>>>(text, static_cast<Depth*>(scratch), n);
  combine_tiles<<<1, kLastThreads>>>(static_cast<Depth*>(scratch), tiles, unmatched);
}
