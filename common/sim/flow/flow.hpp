// Follows tags through a launch's memory, and counts its work and depth.
// docs/reference/work-and-depth.md says what is counted.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <utility>
#include <vector>

#include "checking/access.hpp"
#include "checking/word_table.hpp"
#include "flow/tag.hpp"
#include "source/site.hpp"

namespace warpladder_sim {

struct Thread;

struct ThreadFlow {
  /// A function's result, then its arguments, on their way. Further arguments lose their tags.
  std::array<std::uint64_t, 24> slots{};
  std::vector<Tag> stack;  ///< for each byte, from the top down

  std::uint64_t take(std::size_t slot) {
    return slot < slots.size() ? std::exchange(slots[slot], 0) : 0;
  }
};

struct BlockFlow {
  WordTable<std::array<Tag, 4>> shared;
  std::uint64_t number = 0;  ///< from 1, as blocks start
  std::uint64_t loads = 0;
  /// Goes up with each plain store to global memory.
  std::uint32_t stores = 1;
  /// For each word that an asynchronous copy has filled and nobody has read: `stores` at its start.
  WordTable<std::uint32_t> copied_at;
};

struct LaunchFlow {
  struct Written {
    Tag tag;
    std::uint64_t block;  ///< 0 if this launch has not written the word
  };

  WordTable<Written> global;
  WordTable<std::uint8_t> loaded;  ///< a bit for each byte
  std::uint64_t blocks = 0;
  std::uint64_t depth = 0;
  std::uint64_t depth_in_a_block = 0;
  std::uint64_t indices_chosen = 0;
  std::uint64_t most_loads_in_a_block = 0;
  std::uint64_t vector_loads = 0;        ///< of 16 bytes, by one thread
  std::uint64_t bytes_copied_in = 0;     ///< from global memory, by asynchronous copies
  std::uint64_t bytes_copied_ahead = 0;  ///< and first read after their block has stored results
  std::uint64_t texture_fetches = 0;
};

/// Of up to kWidestValue bytes.
Tag load_tag(Thread& thread, std::uintptr_t address, std::size_t bytes);
void store_tag(Thread& thread, std::uintptr_t address, std::size_t bytes, Tag tag);

/// Counts a combining step if both values are data.
Tag take_step(Thread& thread, Tag left, Tag right, Site site);
/// Of an aligned piece of global memory.
void count_load(Thread& thread, std::uintptr_t address, std::size_t width, Site site);
/// Finds the copied bytes that a block does other work for, instead of just waiting.
void follow_copies(Thread& thread, const Access& access, const Region& region);
/// For a value that decides what the thread does next. If incomplete, later findings are withheld.
void steer(Thread& thread, Tag tag);
/// Reads the operand from the thread's slots, and leaves the result there.
void follow_atomic(Thread& thread, std::uintptr_t address, std::size_t bytes, Atomic what,
                   Site site);

}  // namespace warpladder_sim
