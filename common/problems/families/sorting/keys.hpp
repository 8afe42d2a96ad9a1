// The keys that every sort is given, and the bytes that it is credited with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "families/reduction/input.hpp"

namespace ladder {

/// Integers are random in every bit, and floats lie between -1 and 1. `all_equal`: there is one
/// key. `ascending`: they are sorted already. `few_bits`: only the lowest 4 bits vary, and the sort
/// is not told so. `one_byte`: only the lowest 8 do, and a stage is told so.
template <typename T>
class Keys {
 public:
  explicit Keys(const Workload& workload)
      : chosen_(workload.values),
        mask_(workload.special == "all_equal"  ? 0
              : workload.special == "few_bits" ? 15
              : workload.special == "one_byte" ? 255
                                               : ~std::uint64_t{0}),
        gap_(workload.special == "ascending" ? UINT32_MAX / (workload.count + 1) : 0) {}

  T operator()(std::size_t index) const {
    if (chosen_) return static_cast<T>(chosen_(index));
    if (gap_ > 0) return static_cast<T>(index * gap_ + random_bits(index) % gap_);
    const std::uint64_t bits = mask_ == 0 ? random_bits(0) : random_bits(index) & mask_;
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits);
    } else {
      return static_cast<T>(static_cast<std::int64_t>(bits)) * T{0x1p-63};
    }
  }

 private:
  std::function<double(std::size_t)> chosen_;
  std::uint64_t mask_;
  std::uint64_t gap_;
};

/// Keys, and perhaps values, in which case each key's value is its index.
template <typename T>
struct KeysInput : ArrayInput<T> {
  /// One for each 8 bits of the key.
  static constexpr unsigned kPasses = sizeof(T);

  KeysInput(const Workload& workload, bool with_values) : key_at(workload) {
    const int arrays = with_values ? 2 : 1;
    if (this->add_if_unfilled(workload, arrays)) return;
    const std::size_t bytes = arrays * workload.count * sizeof(T);
    require_device_memory(3 * bytes + bytes / 4);  // a spare array for each, and the counts
    this->add_array(workload.count, workload.offset, key_at);
    if (with_values) {
      const auto own_index = [](std::size_t index) { return static_cast<T>(index); };
      this->arrays.push_back(make_array<T>(workload.count, workload.offset, own_index));
    }
    // Besides the one read of the keys, each pass reads and writes everything.
    this->must_write = 2 * kPasses * bytes;
  }

  /// The sorted keys, and then any values.
  [[nodiscard]] std::size_t result_count() const { return this->arrays.size() * this->count(); }

  Keys<T> key_at;
};

}  // namespace ladder
