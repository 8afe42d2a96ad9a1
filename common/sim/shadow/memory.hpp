// The shadows of what lies in memory, one for each word. A thread's stack keeps every kind, shared
// memory keeps those of unset values, and global memory keeps none.
#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "shadow/local.hpp"
#include "shadow/shadow.hpp"
#include "source/site.hpp"

namespace warpladder_sim {

struct ThreadShadows {
  /// A function's result, then its arguments, on their way. Further arguments lose their shadows.
  std::array<std::uint64_t, 24> slots{};
  /// For each word, from the top down, as far as the last one that has needed a shadow.
  std::vector<Shadow> stack;

  static std::size_t index_of(std::size_t below_top) { return (below_top - 1) / 4; }
  std::uint64_t take(std::size_t slot) {
    return slot < slots.size() ? std::exchange(slots[slot], 0) : 0;
  }
};

/// By the address of a word.
using SharedShadows = std::unordered_map<std::uintptr_t, Shadow>;

/// The variable's life begins, or begins again.
void mark_unset(Thread& thread, std::uintptr_t address, const Local& local);

/// Of up to kWidestShadowed bytes, which the thread reads at `site`.
Shadow load_shadow(Thread& thread, std::uintptr_t address, std::size_t bytes, Site site);
/// These two report a worthless value that goes to global memory.
void store_shadow(Thread& thread, std::uintptr_t address, std::size_t bytes, Shadow value,
                  Site site);
void copy_shadows(Thread& thread, std::uintptr_t to, std::uintptr_t from, std::size_t bytes,
                  Site site);

}  // namespace warpladder_sim
