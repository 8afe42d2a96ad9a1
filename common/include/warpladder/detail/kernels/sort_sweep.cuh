// Sorts long rows. One launch counts every digit of every key. Then each pass reads a tile once,
// orders it by one digit in shared memory, and looks back to learn where each digit's keys go.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/atomic>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/kernels/sort_rows.cuh>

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

template <typename T>
__device__ T* in_global(T* address) {
#ifdef __NVCC__
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// The cells, and with values the digit in each.
template <typename Job>
constexpr std::size_t sweep_shared_bytes(unsigned items) {
  return std::size_t{items} * kDigits * (Job::kCellBytes + (Job::kHasValues ? 1 : 0));
}

template <unsigned Items, unsigned Looks, typename Job>
__global__ void __launch_bounds__(kDigits, tuning::Sort::blocks_of_sweep(Items* Job::kCellBytes))
    sweep_digit(const Job job, const SweepPlan plan) {
  using Bits = typename Job::Bits;
  using Value = typename Job::Value;
  constexpr unsigned kTile = Items * kDigits;
  extern __shared__ uint4 sweep_memory[];
  __shared__ DigitRanks ranks;
  // For each digit, where in the output the first cell would go.
  __shared__ Bits* key_targets[kDigits];
  __shared__ Value* value_targets[Job::kHasValues ? kDigits : 1];
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(plan.tickets + plan.pass, 1U);
  ranks.clear();
  __syncthreads();

  const unsigned tile = ticket;
  const unsigned row = tile / plan.tiles_each;
  const unsigned in_row = tile % plan.tiles_each;
  const std::size_t row_start = row * job.length;
  const std::size_t first = std::size_t{in_row} * kTile;
  const unsigned size = clamped(job.length - first, 0, kTile);
  const unsigned own = warp_number() * Items * kWarpSize + lane_number();
  // Only a row's last tile is short. The others get code with no tests.
  const auto with_bounds = [&](auto work) {
    if (size == kTile) return work([](unsigned /*cell*/) { return true; });
    work([&](unsigned cell) { return cell < size; });
  };
  Array<Bits, Items> keys;
  with_bounds([&, from = job.keys + row_start + first + own](auto inside) {
    keys = array_of<Items>([&](unsigned item) {
      return inside(own + item * kWarpSize) ? from[item * kWarpSize] : job.order.last();
    });
  });
  if (threadIdx.x == 0) {
    const std::size_t ahead = row_start + first + tuning::Sort::kLeadBytes / sizeof(Bits);
    if (ahead + kTile <= job.rows * job.length) prefetch(job.keys + ahead, kTile);
  }

  // Padding has the last digit and the last places, in a tile whose counts no other reads.
#pragma unroll
  for (const Bits key : keys.items) ranks.count(job.order.digit_of(key, plan.pass));
  const unsigned own_digit = job.order.digit_at(threadIdx.x, plan.pass);
  const unsigned total = ranks.total(own_digit);
  const DigitChain chain(plan, tile);
  unsigned long long before = 0;
  if (in_row == 0) {
    before = plan.counts[(std::size_t{row} * Job::kPasses + plan.pass) * kDigits + own_digit];
    before = row_start + block_exclusive_scan<kDigits>(before, 0, Plus{});
  }
  chain.publish(before + total, in_row == 0);
  const unsigned start = ranks.start(own_digit, total);

  auto* const sorted = reinterpret_cast<Bits*>(sweep_memory);
  Array<unsigned, Items> places;
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    // The digit is worked out again, since there are no registers to keep it from the count.
    const Bits key = keys[item] ^ (job.order.kIsFloat ? hidden_zero() : 0);
    places[item] = ranks.place(job.order.digit_of(key, plan.pass + hidden_zero()));
    sorted[places[item]] = keys[item];
  }
  // The values arrive during the look-back.
  if (Job::kHasValues && threadIdx.x == 0 && job.values != nullptr)
    prefetch(job.values + row_start + first, size);
  if (in_row > 0) {
    before = chain.before<Looks>(in_row);
    chain.publish(before + total, true);
  }
  const bool keeps_keys = !Job::kHasValues || job.sorted_keys != nullptr;
  if (keeps_keys) key_targets[own_digit] = job.sorted_keys + before - start;
  if (Job::kHasValues) value_targets[own_digit] = job.sorted_values + before - start;
  __syncthreads();

  const auto store_cells = [&](const auto* cells, auto* const* targets, auto digit_in) {
    constexpr unsigned kBatch = lesser(Items, tuning::Sort::kStoresInFlight);
    with_bounds([&](auto inside) {
#pragma unroll 1
      for (unsigned cell = threadIdx.x; cell < kTile; cell += kBatch * kDigits) {
        const auto items =
            array_of<kBatch>([&](unsigned item) { return cells[cell + item * kDigits]; });
        const auto addresses = array_of<kBatch>([&](unsigned item) {
          return targets[digit_in(cell + item * kDigits, items[item])] + cell;
        });
#pragma unroll
        for (unsigned item = 0; item < kBatch; ++item) {
          if (inside(cell + item * kDigits))
            in_global(addresses[item])[item * kDigits] = items[item];
        }
      }
    });
  };
  auto* const digits = reinterpret_cast<std::uint8_t*>(sweep_memory) + kTile * Job::kCellBytes;
  const auto digit_of_key = [&](unsigned cell, Bits key) {
    const unsigned digit = job.order.digit_of(key, plan.pass);
    if (Job::kHasValues) digits[cell] = static_cast<std::uint8_t>(digit);
    return digit;
  };
  if (keeps_keys) {
    store_cells(sorted, key_targets, digit_of_key);
  } else {
    for (unsigned cell = threadIdx.x; cell < kTile; cell += kDigits)
      digit_of_key(cell, sorted[cell]);
  }

  if constexpr (Job::kHasValues) {
    constexpr unsigned kBatch =
        power_within(tuning::Sort::kValueBytesInFlight / Job::kCellBytes, Items);
    static_assert(Items % kBatch == 0);
    auto* const cells = reinterpret_cast<Value*>(sweep_memory);
#pragma unroll
    for (unsigned done = 0; done < Items; done += kBatch) {
      Array<Value, kBatch> values = {};
      const auto load = [&](auto value_at) {
        with_bounds([&](auto inside) {
          values = load_share<kBatch>(
              [&](unsigned item) { return inside(own + (done + item) * kWarpSize); },
              [&](unsigned item) { return value_at((done + item) * kWarpSize); });
        });
      };
      if (job.values != nullptr) {
        load([from = job.values + row_start + first + own](unsigned at) { return from[at]; });
      } else if constexpr (std::is_integral_v<Value>) {
        load([&](unsigned at) { return static_cast<Value>(first + own + at); });
      }
      if (done == 0) __syncthreads();
#pragma unroll
      for (unsigned item = 0; item < kBatch; ++item) cells[places[done + item]] = values[item];
    }
    __syncthreads();
    store_cells(cells, value_targets,
                [&](unsigned cell, const Value& /*value*/) { return digits[cell]; });
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
