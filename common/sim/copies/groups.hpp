// The groups in which one thread commits its copies, and waits for them.
#pragma once

#include <cstdint>
#include <vector>

namespace warpladder_sim {

/// Times are those of the block's clock. Each is just after a copy, and 0 stands for none.
class CopyGroups {
 public:
  void add(std::uint32_t after) { latest_ = after; }
  void commit() { ends_.push_back(latest_); }
  [[nodiscard]] std::uint32_t latest() const { return latest_; }
  [[nodiscard]] std::uint32_t end_of_all_but(std::size_t newest) const {
    return newest < ends_.size() ? ends_[ends_.size() - 1 - newest] : 0;
  }

 private:
  std::uint32_t latest_ = 0;
  std::vector<std::uint32_t> ends_;
};

struct ThreadCopies {
  CopyGroups pieces;
  CopyGroups bulk_stores;
  bool was_refused = false;  ///< by its last test of a barrier
};

}  // namespace warpladder_sim
