// Judges a sorted array in one walk on all cores, where sorting it again would take many seconds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cases/array_verdict.hpp"
#include "families/reduction/array.hpp"

namespace ladder {

/// The sum of these does not depend on the keys' order. Losing one key for another always changes
/// it, since no two keys have the same hash.
template <typename T>
std::uint64_t hash_of(T key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(T));
  return random_bits(bits);
}

struct Survey {
  static constexpr std::size_t kNone = SIZE_MAX;

  std::uint64_t hash = 0;
  std::size_t first_wrong = kNone;

  void join(const Survey& later) {
    hash += later.hash;
    first_wrong = std::min(first_wrong, later.first_wrong);
  }
};

/// Both arrays are on the device, and `values` may be null. `is_right(key, value, is_first)` is
/// given pointers into copies of them, in which the element before can be read too.
template <typename T, typename IsRight>
Survey survey(const T* keys, const T* values, std::size_t count, const IsRight& is_right) {
  constexpr std::size_t kRoom = kStagingBytes / sizeof(T) / 2;
  T* const some_keys = static_cast<T*>(staging());
  T* const some_values = some_keys + kRoom;
  Survey whole;
  for (std::size_t first = 0; first < count; first += kRoom - 1) {
    const std::size_t size = std::min(kRoom - 1, count - first);
    const std::size_t before = first > 0 ? 1 : 0;
    download(some_keys, keys + first - before, before + size);
    if (values != nullptr) download(some_values, values + first - before, before + size);
    const auto add = [&](Survey& part, std::size_t index) {
      const std::size_t at = before + index;
      part.hash += hash_of(some_keys[at]);
      if (!is_right(some_keys + at, some_values + at, at == 0)) part.join({0, first + index});
    };
    whole.join(summarise<Survey>(size, add, [](Survey& sum, Survey later) { sum.join(later); }));
  }
  return whole;
}

/// Of an array on the device.
template <typename T>
std::uint64_t hash_of_all(const T* keys, std::size_t count) {
  return survey<T>(keys, nullptr, count, [](const T*, const T*, bool) { return true; }).hash;
}

}  // namespace ladder
