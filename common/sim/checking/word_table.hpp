#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace warpladder_sim {

/// A T for every four bytes of memory, made in small pages as they are first asked for. They
/// never move.
template <typename T>
class WordTable {
 public:
  T& operator[](std::uintptr_t address) { return (*page(address, true))[address / 4 % kWords]; }

  /// Null if nothing near it has been asked for.
  T* find(std::uintptr_t address) {
    Page* found = page(address, false);
    return found == nullptr ? nullptr : &(*found)[address / 4 % kWords];
  }

  [[nodiscard]] std::size_t words() const { return pages_.size() * kWords; }

 private:
  static constexpr std::size_t kWords = 64;
  using Page = std::array<T, kWords>;

  Page* page(std::uintptr_t address, bool make) {
    const std::uintptr_t number = address / 4 / kWords;
    auto& [known, page] = recent_[(number ^ number >> 8) % recent_.size()];
    if (known == number) return page;
    if (!make && pages_.count(number) == 0) return nullptr;
    known = number;
    return page = &pages_[number];
  }

  std::unordered_map<std::uintptr_t, Page> pages_;
  std::array<std::pair<std::uintptr_t, Page*>, 64> recent_{};
};

}  // namespace warpladder_sim
