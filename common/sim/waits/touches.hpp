// The bytes that one piece of a stream's work reads and writes.
//
// They go by their regions' identities, not by their real addresses, so that what a launch touched
// also holds for a repeat of it whose memory was freed and allocated again.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checking/memory_map.hpp"
#include "waits/byte_set.hpp"

namespace warpladder_sim {

/// A strong access is atomic or volatile.
enum Way : std::uint8_t { kPlainLoad, kPlainStore, kStrongLoad, kStrongStore };
inline constexpr std::array kWays{kPlainLoad, kPlainStore, kStrongLoad, kStrongStore};

constexpr bool is_store(Way way) { return way == kPlainStore || way == kStrongStore; }
constexpr bool is_strong(Way way) { return way == kStrongLoad || way == kStrongStore; }
constexpr bool collide(Way one, Way other) {
  return (is_store(one) || is_store(other)) && !(is_strong(one) && is_strong(other));
}

inline std::uintptr_t by_identity(const Region& region, std::uintptr_t address) {
  return address - region.base + region.identity();
}

struct Touched {
  std::array<ByteSet, kWays.size()> bytes;
  bool reaches_host = false;  ///< host code can touch some of them too
  bool releases = false;      ///< it has a fence, so its flags may order other kernels after it

  [[nodiscard]] bool stores_in(Span span) const {
    return bytes[kPlainStore].first_in(span) || bytes[kStrongStore].first_in(span);
  }
  bool operator==(const Touched& other) const {
    return bytes == other.bytes && releases == other.releases;
  }
};

/// Gathers them while the work runs. Each access is added before it happens.
class Touches {
 public:
  /// `rivals` are those of the work that this does not wait for.
  explicit Touches(std::vector<std::shared_ptr<const Touched>> rivals = {})
      : rivals_(std::move(rivals)) {}

  /// For code, whose accesses come in any order.
  void add(const Region& region, std::uintptr_t address, std::size_t bytes, Way way);
  /// For a call of the runtime, in the order of their addresses.
  void add_row(const Region& region, std::uintptr_t address, std::size_t bytes, Way way);
  void note_release() { touched_.releases = true; }

  /// Call these once, when the work is done.
  std::shared_ptr<const Touched> close();
  /// Where a rival has stored too, the bytes that now have another value.
  [[nodiscard]] ByteSet changed() const;

 private:
  static constexpr std::uintptr_t kPage = 4096;
  using Marks = std::array<std::uint64_t, kPage / ByteSet::kLine>;

  struct Before {
    const char* page;
    std::array<char, kPage> values;
  };

  Marks& marks_of(const Region& region, std::uintptr_t address, Way way);
  void keep_values(const Region& region, std::uintptr_t address);

  std::vector<std::shared_ptr<const Touched>> rivals_;
  Touched touched_;
  /// By the address of a page, plus the Way.
  std::unordered_map<std::uintptr_t, Marks> marks_;
  std::array<std::pair<std::uintptr_t, Marks*>, 16> recent_{};
  std::map<std::uintptr_t, Before> before_;
};

}  // namespace warpladder_sim
