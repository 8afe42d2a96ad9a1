// Sorts long rows. One launch counts every digit of every key. Then each pass reads a tile once,
// orders it by one digit in shared memory, and looks back to learn where each digit's keys go.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/atomic>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/kernels/sort_rows.cuh>
#include <warpladder/detail/tile/scatter.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// All that it points to starts as zero.
struct SweepPlan {
  unsigned* tickets;           ///< for each pass
  unsigned long long* counts;  ///< for each row, pass and digit
  unsigned long long* words;   ///< for each tile and digit
  unsigned tiles_each;         ///< of a row
  unsigned pass = 0;
};

/// A row has `parts` blocks. Each bin has `copies`, so that the lanes can use different banks.
template <typename Job>
__global__ void __launch_bounds__(tuning::Sort::kCountThreads, 1)
    count_digits(const Job job, const SweepPlan plan, unsigned parts, unsigned copies) {
  constexpr unsigned kLoads = tuning::Sort::kCountLoads;
  constexpr unsigned kBins = Job::kPasses * kDigits;
  extern __shared__ uint4 count_memory[];
  auto* const bins = reinterpret_cast<unsigned*>(count_memory);
  for (unsigned at = threadIdx.x; at < kBins * copies; at += blockDim.x) bins[at] = 0;
  __syncthreads();

  const unsigned row = blockIdx.x / parts;
  const VectorSpan keys(job.keys + row * job.length, job.length);
  const auto count = [&, own = bins + (threadIdx.x & (copies - 1))](typename Job::Bits key) {
#pragma unroll
    for (unsigned pass = 0; pass < Job::kPasses; ++pass)
      atomicAdd(own + (pass * kDigits + job.order.digit_of(key, pass)) * copies, 1U);
  };
  const unsigned tile = kLoads * blockDim.x;
  for (std::size_t first = std::size_t{blockIdx.x % parts} * tile; first < keys.vector_count();
       first += std::size_t{parts} * tile) {
    const unsigned size = clamped(keys.vector_count() - first, 0, tile);
    const auto loaded = load_striped<kLoads>(threadIdx.x, blockDim.x, size,
                                             [&](unsigned at) { return keys.load(first, at); });
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      if (threadIdx.x + load * blockDim.x >= size) break;
      const auto items = loaded[load].unpack();
#pragma unroll
      for (const auto key : items.items) count(key);
    }
  }
  if (blockIdx.x % parts == 0 && threadIdx.x < keys.loose_count()) count(keys.loose(threadIdx.x));
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    unsigned long long total = 0;
    for (unsigned copy = 0; copy < copies; ++copy)
      total += bins[bin * copies + ((copy + bin) & (copies - 1))];
    if (total > 0) atomicAdd(plan.counts + std::size_t{row} * kBins + bin, total);
  }
}

/// One digit's look-back, by one thread. Counts are exact in any order, so unlike a LookBack it may
/// stop at the first running total that it meets. A word has the pass, a flag and the count.
class DigitChain {
  using Word = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
  static constexpr unsigned long long kRunning = 1ULL << 55;

 public:
  __device__ DigitChain(const SweepPlan& plan, unsigned tile)
      : own_(plan.words + std::size_t{tile} * kDigits + threadIdx.x), tag_(plan.pass + 1) {}

  __device__ void publish(unsigned long long count, bool is_running) const {
    Word(*own_).store(
        static_cast<unsigned long long>(tag_) << 56 | (is_running ? kRunning : 0) | count,
        cuda::memory_order_relaxed);
  }

  /// The row's first tile, which is `tiles` back, publishes only a running total.
  template <unsigned Looks>
  [[nodiscard]] __device__ unsigned long long before(unsigned tiles) const {
    const auto fetch = [&](unsigned back) {
      return Word(*(own_ - std::size_t{back} * kDigits)).load(cuda::memory_order_relaxed);
    };
    unsigned long long total = 0;
    for (unsigned back = 1;; back += Looks) {
      auto words = load_striped<Looks>(back, 1, tiles + 1, fetch);
#pragma unroll
      for (unsigned look = 0; look < Looks; ++look) {
        while (words[look] >> 56 != tag_) words[look] = fetch(back + look);
        total += words[look] & (kRunning - 1);
        if ((words[look] & kRunning) != 0) return total;
      }
    }
  }

 private:
  unsigned long long* own_;
  unsigned tag_;
};

template <typename Tiles, typename Job>
__global__ void __launch_bounds__(Tiles::kThreads, Tiles::blocks())
    sweep_digit(const Job job, const SweepPlan plan) {
  using Bits = typename Job::Bits;
  using Value = typename Job::Value;
  constexpr unsigned kItems = Tiles::kItems;
  constexpr unsigned kTile = Tiles::kTile;
  extern __shared__ uint4 sweep_memory[];
  __shared__ DigitRanks<Tiles::kThreads> ranks;
  __shared__ Scatter<Tiles::kThreads, kTile, kDigits> scatter;
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(plan.tickets + plan.pass, 1U);
  ranks.clear();
  scatter.clear();
  __syncthreads();

  const unsigned tile = ticket;
  const unsigned row = tile / plan.tiles_each;
  const unsigned in_row = tile % plan.tiles_each;
  const std::size_t row_start = row * job.length;
  const std::size_t first = std::size_t{in_row} * kTile;
  const unsigned size = clamped(job.length - first, 0, kTile);
  const unsigned own = warp_number() * kItems * kWarpSize + lane_number();
  const auto load = [&](const auto* array, auto padding) {
    const auto* const from = array + row_start + first + own;
    // Only a row's last tile is short. The others get code with no tests.
    if (size == kTile)
      return array_of<kItems>([&](unsigned item) { return from[item * kWarpSize]; });
    return array_of<kItems>([&](unsigned item) {
      return own + item * kWarpSize < size ? from[item * kWarpSize] : padding;
    });
  };
  const auto keys = load(job.keys, job.order.last());
  if (threadIdx.x == 0) {
    const std::size_t ahead = row_start + first + tuning::Sort::kLeadBytes / sizeof(Bits);
    if (ahead + kTile <= job.rows * job.length) prefetch(job.keys + ahead, kTile);
  }

  // Padding has the last digit and the last places, in a tile whose counts no other reads.
#pragma unroll
  for (const Bits key : keys.items) ranks.count(job.order.digit_of(key, plan.pass));
  const bool has_digit = ranks.has_digit();
  const unsigned own_digit = job.order.digit_at(threadIdx.x, plan.pass);
  const unsigned total = ranks.total(own_digit);
  const DigitChain chain(plan, tile);
  unsigned long long before = 0;
  if (in_row == 0) {
    if (has_digit)
      before = plan.counts[(std::size_t{row} * Job::kPasses + plan.pass) * kDigits + own_digit];
    before = row_start + block_exclusive_scan<Tiles::kThreads>(before, 0, Plus{});
  }
  if (has_digit) chain.publish(before + total, in_row == 0);
  const unsigned start = ranks.start(own_digit, total);

  auto* const sorted = reinterpret_cast<Bits*>(sweep_memory);
  // Two to a register, which leaves room for the values.
  static_assert(kTile <= 1 << 16 && kItems % 2 == 0);
  Array<unsigned, kItems / 2> places = {};
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item) {
    // The digit is worked out again, since there are no registers to keep it from the count.
    const Bits key = keys[item] ^ (job.order.kIsFloat ? hidden_zero() : 0);
    const unsigned place = ranks.place(job.order.digit_of(key, plan.pass + hidden_zero()));
    sorted[place] = keys[item];
    places[item / 2] += item % 2 == 0 ? place : place * ((1U << 16) + hidden_zero());
  }
  // The values reach L2 during the look-back, and the registers while the keys are stored.
  if (Job::kHasValues && threadIdx.x == 0 && job.values != nullptr)
    prefetch(job.values + row_start + first, size);
  if (has_digit) {
    if (in_row > 0) {
      before = chain.before<Tiles::kLooks>(in_row);
      chain.publish(before + total, true);
    }
    scatter.add(before, start, lesser(total, size - lesser(size, start)));
  }
  __syncthreads();

  constexpr unsigned kInFlight = tuning::Sort::kStoreBytesInFlight;
  if constexpr (!Job::kHasValues) {
    scatter.template store<kInFlight>(sorted, job.sorted_keys);
  } else {
    Array<Value, kItems> values = {};
    if (job.values != nullptr) {
      values = load(job.values, Value{});
    } else if constexpr (std::is_integral_v<Value>) {
      values = array_of<kItems>(
          [&](unsigned item) { return static_cast<Value>(first + own + item * kWarpSize); });
    }
    if (job.sorted_keys != nullptr) scatter.template store<kInFlight>(sorted, job.sorted_keys);
    auto* const cells = reinterpret_cast<Value*>(sweep_memory);
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item)
      cells[(places[item / 2] >> (item % 2 * 16)) & 0xffff] = values[item];
    __syncthreads();
    scatter.template store<kInFlight>(cells, job.sorted_values);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
