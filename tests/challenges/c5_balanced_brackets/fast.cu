// Each thread loads vectors, and takes their bytes four at a time.
#include <warpladder/block_scan.cuh>

constexpr int kThreads = 512;
constexpr int kLastThreads = 1024;
constexpr int kEach = 64;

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

// The two brackets are 0x28 and 0x29.
__device__ Depth after_word(Depth depth, unsigned word) {
  const unsigned others = ((word ^ 0x28282828U) & 0x7e7e7e7eU) + 0x7f7f7f7fU;
  const unsigned brackets = (~(others | word) & 0x80808080U) >> 7;
  const int steps = static_cast<int>((brackets & word) * 0xfeU + brackets);
  const int one = __dp4a(steps, 0x00000001, depth.at_end);
  const int two = __dp4a(steps, 0x00000101, depth.at_end);
  const int three = __dp4a(steps, 0x00010101, depth.at_end);
  const int four = __dp4a(steps, 0x01010101, depth.at_end);
  return {four, min(min(min(depth.lowest, one), two), min(three, four))};
}

__global__ void summarise(const char* text, Depth* of_tiles, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kEach;
  Depth own;
  if (first + kEach <= n) {
    uint4 held[kEach / 16];
#pragma unroll
    for (int load = 0; load < kEach / 16; ++load) {
      held[load] = reinterpret_cast<const uint4*>(text + first)[load];
    }
#pragma unroll
    for (const uint4 words : held) {
      own = after_word(after_word(own, words.x), words.y);
      own = after_word(after_word(own, words.z), words.w);
    }
  } else {
    for (int index = first; index < min(n, first + kEach); ++index)
      own = after_letter(own, text[index]);
  }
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
