// Pairs that each wait for the one before, as along a path, are decided by the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The pass in list order, over pairs that the device has found open. Its memory is from calloc,
/// which throws nothing, and whose pages cost nothing until they are used.
class MatchingTail {
 public:
  /// It takes up to `room` pairs at a time.
  bool reserve(std::size_t id_count, std::size_t room) {
    if (words_) return true;
    shift_ = id_count <= tuning::Matching::kMostIdsInBytes ? 0 : 3;
    room_ = room;
    words_.reset(static_cast<unsigned*>(std::calloc(2 * room + (id_count >> shift_) / 4 + 1, 4)));
    return words_ != nullptr;
  }

  [[nodiscard]] unsigned* words() const { return words_.get(); }

  /// `words` hold the ids of the pairs from `first` on. The indices of those that are kept take
  /// their place, and this gives their number.
  [[nodiscard]] unsigned decide(unsigned first, unsigned count) const {
    unsigned* const words = words_.get();
    auto* const taken = reinterpret_cast<std::uint8_t*>(words + 2 * room_);
    const auto byte = [taken, shift = shift_](unsigned id) -> auto& { return taken[id >> shift]; };
    unsigned kept = 0;
    for (std::size_t at = 0; at < count; ++at) {
      const unsigned one = words[2 * at];
      const unsigned other = words[2 * at + 1];
      if (one == other || ((byte(one) >> one % 8 | byte(other) >> other % 8) & 1) != 0) continue;
      byte(one) |= 1U << one % 8;
      byte(other) |= 1U << other % 8;
      words[kept++] = first + static_cast<unsigned>(at);
    }
    return kept;
  }

 private:
  std::unique_ptr<unsigned, void (*)(void*)> words_{nullptr, std::free};
  std::size_t room_ = 0;
  unsigned shift_ = 0;  ///< from an id to the byte that has its bit
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
