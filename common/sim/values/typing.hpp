// Finds the type of a value that the code moves as a plain integer.
//
// The compiler's hooks know a float where the source has one. But kernels also pack a float beside
// a flag, load four as a uint4, and shuffle a struct word by word. So the type of such an integer
// is looked for in where its bits came from.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

#include "checking/memory_map.hpp"
#include "values/lane_value.hpp"

namespace warpladder_sim {

/// For `width` bytes that lie `offset` bytes into it. With no layout, they are integers.
Letters letters_in(const char* layout, std::size_t offset, std::size_t width);

/// One thread's part in that search. Each call but `remember` sets `value.letters`, which at first
/// are what the code says.
class Typing {
 public:
  void start(const LaunchRequest& request);
  void remember(const PieceBytes& bytes, const Letters& letters, std::size_t width);

  void loaded(LaneValue& value, std::uintptr_t address, std::size_t width, const Region& region);
  void stored(LaneValue& value, std::uintptr_t address, std::size_t width, const Region& region);
  void shuffled(LaneValue& value, std::size_t width) const;

 private:
  struct Number {
    std::uint64_t bits;
    std::size_t bytes;
    char letter;
  };

  [[nodiscard]] char recall(std::uint64_t bits, std::size_t bytes) const;
  void recognise(LaneValue& value, std::size_t width) const;
  [[nodiscard]] char element_of(const Region& region) const;
  void settle_signs(Letters& letters) const;

  const LaunchRequest* request_ = nullptr;
  std::vector<Number> recent_;  ///< the newest is last
  std::size_t last_width_ = 0;  ///< of the value that was remembered last
};

}  // namespace warpladder_sim
