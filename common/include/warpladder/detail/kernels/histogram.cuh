// Counts elements into bins. A block keeps several copies of them in shared memory, side by side:
// with 32, each lane has a bank to itself, whatever the values are.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/elements/convert.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct ByteBins {
  static constexpr unsigned count = 256;
  static constexpr unsigned copies = kWarpSize;

  __device__ static bool find(unsigned value, unsigned& bin) {
    bin = value;
    return true;
  }

  /// One instruction for each byte, where unpacking takes two.
  template <typename Loaded>
  __device__ static auto unpack(const Loaded& vector) {
    return array_of<kVectorBytes>(
        [&](unsigned item) { return __byte_perm(vector.words[item / 4], 0, 0x4440 + item % 4); });
  }
};

/// Bins between the edges that numpy.linspace gives, rounded to `Edge`. It works in `Step`.
template <typename Edge, typename Step = double>
struct EdgeBins {
  unsigned count;
  unsigned copies;
  Step start;
  Step step;
  Edge low;
  Edge high;
  Edge scale;
  /// By how many bins rounding may move `(value - low) * scale`.
  Edge margin;

  template <typename Loaded>
  __device__ static auto unpack(const Loaded& vector) {
    return vector.unpack();
  }

  [[nodiscard]] __device__ Edge edge(unsigned bin) const {
    return static_cast<Edge>(product(static_cast<Step>(bin), step) + start);
  }

  /// Only a value that is close to an edge is compared with one.
  template <typename T>
  __device__ bool find(T element, unsigned& bin) const {
    const Edge value = convert<Edge>(element);
    // Adding this rounds to a whole number, and leaves that in the low bits. A conversion would
    // take four times as long.
    using Bits = std::conditional_t<sizeof(Edge) == 4, std::uint32_t, std::uint64_t>;
    constexpr auto kRounder = static_cast<Edge>(sizeof(Edge) == 4 ? 0x1.8p23 : 0x1.8p52);
    const Edge centred = multiply_add(value - low, scale, Edge{-0.5});
    const Edge rounded = centred + kRounder;
    const Bits whole = from_bits<Bits>(rounded) - from_bits<Bits>(Edge{kRounder});
    bin = static_cast<unsigned>(whole);
    bool is_clear = std::fabs(centred - (rounded - kRounder)) < Edge{0.5} - margin;
    is_clear &= whole < count;
    return is_clear || find_near_edge(value, bin);
  }

  __device__ bool find_near_edge(Edge value, unsigned& bin) const {
    if (!(value >= low && value <= high)) return false;
    const Edge guess = (value - low) * scale;
    // A guess that has overflowed has an infinite margin. Both tests then fail, even for NaN.
    bin = guess - margin > 0 ? lesser(static_cast<unsigned>(guess - margin), count - 1) : 0;
    const bool near = guess + margin < static_cast<Edge>(count);
    unsigned last = near ? lesser(static_cast<unsigned>(guess + margin), count - 1) : count - 1;
#pragma unroll 1
    while (bin < last) {
      const unsigned middle = last - (last - bin) / 2;
      if (value >= edge(middle)) {
        bin = middle;
      } else {
        last = middle - 1;
      }
    }
    return true;
  }
};

/// Adds to `counts`. No block may get 2^32 elements, or its own counters could wrap.
template <typename T, typename Bins>
__global__ void __launch_bounds__(tuning::Histogram::kThreads,
                                  tuning::on_large_multiprocessors(tuning::Histogram::kBlocksEach))
    count_in_bins(VectorSpan<T> input, Bins bins, unsigned long long* counts) {
  using Tuning = tuning::Histogram;
  __shared__ unsigned counters[Tuning::kCounters];
  const unsigned copies = bins.copies;
  for (unsigned at = threadIdx.x; at < bins.count * copies; at += Tuning::kThreads)
    counters[at] = 0;
  __syncthreads();

  // In bytes, so that one multiply-add makes each address.
  char* own =
      reinterpret_cast<char*>(counters) + compiler_barrier((threadIdx.x & (copies - 1)) * 4);
  const auto add = [&](const auto& element) {
    unsigned bin = 0;
    if (!bins.find(element, bin)) return;
    if (copies > 0) {
      atomicAdd(reinterpret_cast<unsigned*>(own + bin * (copies * 4)), 1U);
    } else {
      atomicAdd(counts + bin, 1ULL);
    }
  };
  constexpr unsigned kTile = Tuning::kThreads * Tuning::kLoads;
  for (std::size_t first = std::size_t{blockIdx.x} * kTile; first < input.vector_count();
       first += std::size_t{gridDim.x} * kTile) {
    const unsigned size = clamped(input.vector_count() - first, 0, kTile);
    const auto vectors = load_striped<Tuning::kLoads>(
        threadIdx.x, Tuning::kThreads, size, [&](unsigned at) { return input.load(first, at); });
#pragma unroll
    for (unsigned load = 0; load < Tuning::kLoads; ++load) {
      if (load * Tuning::kThreads + threadIdx.x >= size) continue;
      const auto items = Bins::unpack(vectors[load]);
#pragma unroll
      for (const auto& item : items.items) add(item);
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < input.loose_count()) add(input.loose(threadIdx.x));
  __syncthreads();

  for (unsigned bin = threadIdx.x; copies > 0 && bin < bins.count; bin += Tuning::kThreads) {
    unsigned total = 0;
    // Each thread starts at another copy, and so in another bank.
#pragma unroll 4
    for (unsigned copy = 0; copy < copies; ++copy) {
      total += counters[bin * copies + ((bin + copy) & (copies - 1))];
    }
    if (total > 0) atomicAdd(counts + bin, static_cast<unsigned long long>(total));
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
