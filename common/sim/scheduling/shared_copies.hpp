#pragma once

#include <map>
#include <vector>

#include "checking/memory_map.hpp"

namespace warpladder_sim {

/// A shared variable has one address, so resident blocks swap their contents in and out. This
/// holds one block's while another runs.
class SharedCopies {
 public:
  SharedCopies() = default;
  ~SharedCopies();
  SharedCopies(const SharedCopies&) = delete;
  SharedCopies& operator=(const SharedCopies&) = delete;

  /// True the first time that a variable is named.
  bool add(const Region& variable) { return copies_.try_emplace(&variable).second; }
  /// Where other blocks reach the copy. Call it only while `owner` is swapped out.
  const Region& window(const Region& variable, Block& owner);

  void swap_out();
  void swap_in() const;

 private:
  struct Copy {
    std::vector<char> bytes;
    const Region* window = nullptr;  ///< takes the place of `bytes`
  };

  std::map<const Region*, Copy> copies_;
};

}  // namespace warpladder_sim
