// A run of elements, held in the registers of some neighbouring lanes.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <warpladder/detail/blocks/vector.cuh>
#include <warpladder/warp_reduce.cuh>

namespace warpladder::detail {

/// The first of each `lanes` neighbouring lanes combines their values, and all of them get that.
template <typename Value, typename Reduce>
__device__ Value reduce_for_lanes(Value value, unsigned lanes, Reduce reduce) {
#pragma unroll
  for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
    if (distance < lanes) value = reduce(value, shuffle_down(value, distance));
  }
  return shuffle_from(value, lane_number() & (0 - lanes));
}

/// Which lane holds an element depends on its index alone. Memory is still moved in aligned
/// vectors, which the lanes shift into place. So a float total is the same at any address.
///
/// All 32 lanes must call each function. `Whole` promises them all aligned, whole vectors, and
/// `OfWarp` that they hold one span between them, so that they branch alike on its size and shift.
template <typename T, unsigned Vectors, bool Whole, bool OfWarp>
class HeldSpan {
 public:
  static constexpr unsigned kWidth = kFullWidth<T>;
  using Loaded = Vector<T, kWidth, kVectorBytes>;

  /// `lanes` is a power of two, and they hold up to `lanes * Vectors * kWidth` elements.
  __device__ HeldSpan(const T* first, unsigned count, unsigned lanes)
      : count_(count), lanes_(OfWarp ? kWarpSize : lanes) {
    if constexpr (Whole) {
      with_count([&](unsigned known) {
#pragma unroll
        for (unsigned index = 0; index < Vectors; ++index) {
          if (offset(index) < known) vectors_[index] = Loaded::load(first + offset(index));
        }
      });
    } else {
      const unsigned shift = count == 0 ? 0 : past_boundary(first);
      with_count([&](unsigned known) { load_aligned(first - shift, shift, shift + known); });
      shift_by(shift);
      vectors_[Vectors] = {};
    }
  }

  /// The elements in each lane's first `Taken` vectors, together.
  template <unsigned Taken = Vectors>
  [[nodiscard]] __device__ unsigned count() const {
    return lesser(count_, Taken * step());
  }

  [[nodiscard]] __device__ auto first() const {
    return shuffle_from(vectors_[0].widened(0), lane_number() - lane());
  }

  /// Folds those elements into `value` by `add(value, element)`, and then the lanes together.
  template <unsigned Taken = Vectors, typename Value, typename Add, typename Reduce>
  __device__ Value reduce(Value value, Add add, Reduce reduce) {
    with_count([&](unsigned count) {
#pragma unroll
      for (unsigned index = 0; index < Taken; ++index) {
        const unsigned items = held(index, count);
        if (items == kWidth) {
#pragma unroll
          for (unsigned item = 0; item < kWidth; ++item) {
            value = add(value, vectors_[index].widened(item));
          }
        } else if (items > 0) {
#pragma unroll
          for (unsigned item = 0; item + 1 < kWidth; ++item) {
            if (item < items) value = add(value, vectors_[index].widened(item));
          }
        }
        vectors_[index].forget_unpacked();
      }
    });
    return reduce_for_lanes(value, lanes_, reduce);
  }

  /// Writes `change(vector, fetch(its offset, how many of its elements count))` for each vector.
  template <typename Fetch, typename Change>
  __device__ void store(T* first, Fetch fetch, Change change) {
    // With no branch between shifted vectors, nvcc unpacks too many at once, and spills.
    with_count<Whole>([&](unsigned count) {
      // What `fetch` loads has time to arrive, if there are registers for it to wait in.
      constexpr bool kAhead = Whole && sizeof(fetch(0, 0)) <= 2 * kVectorBytes;
      const auto fetch_for = [&](unsigned index) {
        return fetch(offset(index), held(index, count));
      };
      auto next = fetch(offset(0), kAhead ? held(0, count) : 0);
#pragma unroll
      for (unsigned index = 0; index < Vectors; ++index) {
        const auto fetched = kAhead ? next : fetch_for(index);
        if (kAhead && index + 1 < Vectors) next = fetch_for(index + 1);
        if (held(index, count) == 0) break;
        vectors_[index] = change(vectors_[index], fetched);
        if (Whole) store_vector(index, first + offset(index));
      }
    });
    if constexpr (!Whole) store_shifted(first);
  }

 private:
  [[nodiscard]] __device__ unsigned lane() const { return threadIdx.x & (lanes_ - 1); }
  [[nodiscard]] __device__ unsigned step() const { return lanes_ * kWidth; }
  [[nodiscard]] __device__ unsigned offset(unsigned index) const {
    return index * step() + lane() * kWidth;
  }
  [[nodiscard]] __device__ unsigned held(unsigned index, unsigned count) const {
    if (offset(index) >= count) return 0;
    return Whole ? kWidth : lesser(count - offset(index), kWidth);
  }
  __device__ static unsigned past_boundary(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address) % kVectorBytes / sizeof(T);
  }

  /// Short rows are faster with ordinary stores.
  __device__ void store_vector(unsigned index, T* to) const {
    if constexpr (OfWarp) {
      vectors_[index].stream_to(to);
    } else {
      vectors_[index].store(to);
    }
  }

  /// All but the last span of a row are full, and a constant count compiles their tests away.
  template <bool Wanted = true, typename Work>
  __device__ void with_count(Work work) const {
    if constexpr (OfWarp && Wanted) {
      if (count_ == Vectors * step()) return work(Vectors * step());
    }
    work(count_);
  }

  /// Each vector then starts `shift` elements later, and runs on into the next lane's.
  __device__ void shift_by(unsigned shift) {
    const unsigned bytes = shift * sizeof(T);
    if constexpr (OfWarp) {
      if (bytes == 0) return;
      if (bytes < 4) return shift_words(0, bytes % 4);
      if (bytes < 8) return shift_words(1, bytes % 4);
      if (bytes < 12) return shift_words(2, bytes % 4);
      shift_words(3, bytes % 4);
    } else {
      shift_words(bytes / 4, bytes % 4);
    }
  }

  __device__ __forceinline__ void shift_words(unsigned by, unsigned more_bytes) {
    const unsigned next_lane = lane_number() - lane() + ((lane() + 1) & (lanes_ - 1));
    const unsigned borrowed = (OfWarp ? by : 3) + (sizeof(T) < 4 ? 1 : 0);
    // Most short rows of wide elements fill only half the vectors. The first lane's is the longest.
    const bool may_be_half = !OfWarp && sizeof(T) >= 4;
    const bool is_half = may_be_half && shuffle_from(count_, 0) <= Vectors / 2 * step();
#pragma unroll
    for (unsigned index = 0; index < Vectors; ++index) {
      if (index == Vectors / 2 && is_half) break;
      unsigned words[8] = {};
#pragma unroll
      for (unsigned word = 0; word < 4; ++word) {
        words[word] = vectors_[index].words[word];
        if (word >= borrowed) continue;
        const unsigned later = vectors_[index + 1].words[word];
        words[4 + word] = shuffle_from(lane() == 0 ? later : unsigned{words[word]}, next_lane);
      }
      // By selection, because an index that is not a constant would put the words in memory.
#pragma unroll
      for (unsigned step = 2; step > 0; --step) {
#pragma unroll
        for (unsigned word = 0; word < 4 + step; ++word) {
          if ((by & step) != 0) words[word] = words[word + step];
        }
      }
#pragma unroll
      for (unsigned word = 0; word < 4; ++word) {
        vectors_[index].words[word] = __funnelshift_r(words[word], words[word + 1], more_bytes * 8);
      }
    }
  }

  /// Touches only the elements from `shift` up to `end`.
  __device__ __forceinline__ void load_aligned(const T* aligned, unsigned shift, unsigned end) {
#pragma unroll
    for (unsigned index = 0; index < Vectors; ++index) {
      if (offset(index) < shift || offset(index) + kWidth > end) continue;
      vectors_[index] = Loaded::load(aligned + offset(index));
    }

    // The two ragged ends come last, or the other loads would wait for them.
    if (lane() == 0 && shift > 0) vectors_[0] = Loaded::load_part(aligned, shift, end);
    const unsigned last = end / kWidth * kWidth;
    if (last >= shift && last < end && (last / kWidth & (lanes_ - 1)) == lane()) {
      const Loaded part = Loaded::load_part(aligned + last, 0, end - last);
#pragma unroll
      for (unsigned index = 0; index <= Vectors; ++index) {
        vectors_[index] = offset(index) == last ? Loaded(part) : Loaded(vectors_[index]);
      }
    }
  }

  __device__ void store_shifted(T* first) {
    __syncwarp();  // in place, a lane overwrites what its neighbour has loaded
    const unsigned head = (kWidth - past_boundary(first)) % kWidth;
    if (lane() == 0) vectors_[0].store_part(first, 0, lesser(head, count_));
    shift_by(head);
    with_count([&](unsigned count) {
#pragma unroll
      for (unsigned index = 0; index < Vectors; ++index) {
        const unsigned at = head + offset(index);
        if (at + kWidth <= count) {
          store_vector(index, first + at);
        } else if (at < count) {
          vectors_[index].store_part(first + at, 0, count - at);
        }
      }
    });
  }

  unsigned count_;
  unsigned lanes_;
  /// A shifted span reaches into one more vector, of its first lane.
  Loaded vectors_[Vectors + 1] = {};
};

}  // namespace warpladder::detail
