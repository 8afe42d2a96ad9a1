// What one launch did to memory. A timing loop often resets or overwrites a small result between
// repeats, so the next repeat finds the same values, and would only do the same again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sampling/footprint.hpp"

namespace warpladder_sim {

class Memo {
 public:
  /// Call before a launch that is `expected` to touch these regions. Nothing if it cannot be kept.
  static std::optional<Memo> begin(const Footprint& expected);
  /// Call after it. False if the memo is of no use.
  bool finish(const Footprint& actual);

  /// If memory is as that launch found it, this leaves it as that launch did.
  [[nodiscard]] bool apply() const;

 private:
  struct Entry {
    std::uintptr_t identity;
    bool written;
    std::string before = {};  ///< empty for a large region, which goes by `changed` alone
    std::string after = {};
    std::uint64_t changed = 0;
  };

  std::vector<Footprint::Entry> expected_;
  std::vector<Entry> entries_;
};

}  // namespace warpladder_sim
