// The unset bytes of the stack and of shared memory, with a shadow for each word.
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
  /// While there are none, as is usual, no access needs to look at `stack`.
  std::size_t unset_words = 0;
  /// The variables to which a pointer has been stored in memory, as a lambda's captures are.
  std::vector<Bounds> escaped;
  /// A function's result, then its arguments, on their way. Further arguments lose their shadows.
  std::array<std::uint64_t, 24> slots{};
  std::vector<Shadow> stack;     ///< for each word, from the top down
  std::size_t words_in_use = 0;  ///< those after them are all zero

  std::uint64_t take(std::size_t slot) {
    return slot < slots.size() ? std::exchange(slots[slot], 0) : 0;
  }
  /// A function returns, whose variables all lie further than this below the stack's top.
  void leave(std::size_t frame);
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
