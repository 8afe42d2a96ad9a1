// Each thread adds its floats, as integers, into 16 bins: one for each 16 exponents. Integer
// addition loses nothing and has no order, and its cost does not depend on the data.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/exact_rounding.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

inline constexpr unsigned kBins = 16;
inline constexpr unsigned kBinBlockSize = tuning::ExactSum::kThreads;
inline constexpr unsigned kBinTile = kBinBlockSize * tuning::ExactSum::kLoads;

/// All zero between calls.
struct ExactState {
  unsigned long long limbs[kLimbs];
  float not_finite;  ///< the sum of the infinities and NaNs
  unsigned arrivals;
};

/// A float adds less than 2^39, and a block takes few tiles, so no bin nears overflow.
inline unsigned blocks_for_bins(std::size_t vectors) {
  using Tuning = tuning::ExactSum;
  const std::size_t tiles = divide_up(vectors, kBinTile);
  return static_cast<unsigned>(std::max(std::clamp<std::size_t>(tiles, 1, Tuning::kEnoughBlocks),
                                        divide_up(tiles, Tuning::kMostTilesEach)));
}

/// One thread's column of the block's bins. Neighbouring threads use neighbouring banks, whichever
/// bins they pick.
struct BinColumn {
  long long* bins;
  /// The inputs, scaled down so far that only an infinity or a NaN can make their sum one.
  float scaled_sum = 0;

  __device__ void add(float value) {
    const unsigned bits = __float_as_uint(value);
    // A subnormal has no leading one, and twice the weight that its exponent of 0 suggests. Only
    // for a subnormal is the doubled word the smaller of the two.
    const unsigned normal = (bits & 0x7fffffU) | 0x800000U;
    const auto significand = static_cast<int>(normal < bits << 1 ? normal : bits << 1);
    const auto sign = static_cast<unsigned>(static_cast<int>(bits) >> 31 | 1);
    const auto weight = static_cast<int>(sign << (bits >> 23 & 15));
    const unsigned row = (bits >> 27 & 15) * kBinBlockSize;
    bins[row] += static_cast<long long>(significand) * weight;
    scaled_sum = fmaf(value, 0x1p-100F, scaled_sum);
  }

  template <typename Vectors>
  __device__ void add_all(const Vectors& vectors) {
#pragma unroll
    for (const auto& vector : vectors.items) {
#pragma unroll
      for (const float item : vector.unpack().items) add(item);
    }
  }
};

/// A thread's share of half a tile. What lies past the end of the input is zero.
template <typename T>
__device__ auto load_half_tile(const VectorSpan<T>& input, std::size_t first) {
  const auto at = [&](unsigned load) { return first + (load * kBinBlockSize + threadIdx.x); };
  const auto vectors = load_share<tuning::ExactSum::kLoads / 2>(
      [&](unsigned load) { return at(load) < input.vector_count(); },
      [&](unsigned load) { return input.load(at(load), 0); });
  __syncwarp();  // keeps the compiler from putting loads off to save registers
  return vectors;
}

/// Sixteen threads total each bin. Its halves belong to two limbs, and the first warp adds to all
/// limbs in one request: every block's atomics queue for the same few sectors.
__device__ inline void add_bins_to_limbs(long long* bins, ExactState* state) {
  // A total goes back into its bin: one more byte of shared memory would halve a T4's blocks.
  const auto total_of = [&](unsigned bin) -> long long& { return bins[bin * kBinBlockSize + bin]; };
  constexpr unsigned kTeam = kBinBlockSize / kBins;
  const unsigned bin = threadIdx.x / kTeam;
  const unsigned member = threadIdx.x % kTeam;
  long long total = 0;
#pragma unroll
  for (unsigned column = 0; column < kBinBlockSize; column += kTeam) {
    total += bins[bin * kBinBlockSize + column + member];
  }
  total = reduce_lanes(total, kTeam, Plus{});
  __syncwarp();
  if (member == 0) total_of(bin) = total;
  __syncthreads();

  const unsigned limb = threadIdx.x;
  if (limb >= kLimbs) return;
  const long long low = limb < kBins ? total_of(limb) & 0xffffffff : 0;
  const long long high = limb >= 2 ? total_of(limb - 2) >> 2 * kDigitBits : 0;
  if (low + high != 0) atomicAdd(&state->limbs[limb], static_cast<unsigned long long>(low + high));
}

/// For the first warp of the last block. `limbs` is room in shared memory.
__device__ inline void finish_exact_sum(ExactState* state, long long* limbs, float* total) {
  const float not_finite = threadIdx.x == 0 ? atomicExch(&state->not_finite, 0.0F) : 0;
  if (threadIdx.x < kLimbs) {
    limbs[threadIdx.x] = static_cast<long long>(atomicExch(&state->limbs[threadIdx.x], 0ULL));
  }
  __syncwarp();
  if (threadIdx.x != 0) return;
  if (isnan(not_finite)) {
    *total = __uint_as_float(0x7fc00000U);  // the same NaN everywhere
  } else {
    *total = not_finite != 0 ? not_finite : round_to_float(limbs);
  }
}

/// A template only so that it is compiled where it is used.
template <typename T>
__global__ void __launch_bounds__(kBinBlockSize)
    sum_in_bins(VectorSpan<T> input, ExactState* state, T* total) {
  __shared__ long long bins[kBins * kBinBlockSize];
  BinColumn column{bins + threadIdx.x};
#pragma unroll
  for (std::size_t bin = 0; bin < kBins; ++bin) column.bins[bin * kBinBlockSize] = 0;

  // One half of a tile is on its way while the other is added.
  const std::size_t stride = std::size_t{gridDim.x} * kBinTile;
  std::size_t first = std::size_t{blockIdx.x} * kBinTile;
  auto front = load_half_tile(input, first);
#pragma unroll 1
  for (; first < input.vector_count(); first += stride) {
    const auto back = load_half_tile(input, first + kBinTile / 2);
    column.add_all(front);
    front = load_half_tile(input, first + stride);
    column.add_all(back);
  }
  if (blockIdx.x == 0 && threadIdx.x < input.loose_count()) column.add(input.loose(threadIdx.x));

  const float scaled_sum = warp_reduce(column.scaled_sum, Plus{});
  if (threadIdx.x % kWarpSize == 0 && !isfinite(scaled_sum))
    atomicAdd(&state->not_finite, scaled_sum);
  __syncthreads();
  add_bins_to_limbs(bins, state);
  if (threadIdx.x >= kWarpSize) return;
  if (warp_arrives_last(state->arrivals, gridDim.x)) finish_exact_sum(state, bins, total);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
