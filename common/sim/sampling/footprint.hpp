// Keeps track of the memory whose values are incomplete, because blocks or repeats were left out.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

#include "checking/memory_map.hpp"

namespace warpladder_sim {

/// The global and constant memory that one launch reads and writes.
class Footprint {
 public:
  Footprint();

  void reads(const Region& region) {
    if (region.read_by != launch_) add(region, false);
  }
  void writes(const Region& region) {
    if (region.written_by != launch_) add(region, true);
  }

  /// Call when the launch is over. If it was not `whole`, what it writes is incomplete.
  void close(const LaunchRequest& request, bool whole);
  /// For a repeat of the launch that is left out.
  void mark_writes_incomplete() const;

  /// Whether anything that the launch reads is incomplete by now.
  [[nodiscard]] bool reads_incomplete() const;
  /// Whether a repeat would only write the same values again.
  [[nodiscard]] bool is_settled() const;

  struct Entry {
    std::uintptr_t identity;
    bool written;

    bool operator==(const Entry& other) const {
      return identity == other.identity && written == other.written;
    }
  };
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  void add(const Region& region, bool written);

  std::uint64_t launch_;
  std::vector<Entry> entries_;
  bool updates_ = false;  ///< it both reads and writes one region
};

void note_change(const Region& region);
/// For a copy by the runtime; or for a fill, which has no `from`.
void note_copy(const void* to, const void* from, std::size_t bytes);

/// Whether the host code can have seen an incomplete value.
bool host_is_misled();

}  // namespace warpladder_sim
