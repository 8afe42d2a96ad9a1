// Pairs that each wait for the one before, as along a path, are decided by the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <warpladder/detail/kernels/matching_plan.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The pass in list order, over pairs that the device has found open. Its memory is from calloc,
/// which throws nothing, and whose pages cost nothing until they are used.
class MatchingTail {
 public:
  /// It takes up to `room` pairs at a time.
  bool reserve(const MatchingPlan& plan, std::size_t room) {
    if (!words_) words_.reset(static_cast<unsigned*>(std::calloc(2 * room + plan.taken_words, 4)));
    taken_ = words_ ? words_.get() + 2 * room : nullptr;
    return words_ != nullptr;
  }

  [[nodiscard]] unsigned* words() const { return words_.get(); }

  /// `words` hold the ids of the pairs from `first` on. The indices of those that are kept take
  /// their place, and this gives their number.
  [[nodiscard]] unsigned decide(unsigned first, unsigned count) const {
    unsigned* const words = words_.get();
    unsigned* const taken = taken_;
    unsigned kept = 0;
    for (std::size_t at = 0; at < count; ++at) {
      const unsigned one = words[2 * at];
      const unsigned other = words[2 * at + 1];
      if (one == other ||
          ((taken[one / 32] >> one % 32 | taken[other / 32] >> other % 32) & 1) != 0)
        continue;
      taken[one / 32] |= 1U << one % 32;
      taken[other / 32] |= 1U << other % 32;
      words[kept++] = first + static_cast<unsigned>(at);
    }
    return kept;
  }

 private:
  struct Free {
    void operator()(unsigned* memory) const noexcept { std::free(memory); }
  };

  std::unique_ptr<unsigned, Free> words_;
  unsigned* taken_ = nullptr;  ///< a bit for each id
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
