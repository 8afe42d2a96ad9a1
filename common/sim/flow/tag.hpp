// What the simulator knows about where a value came from.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpladder_sim {

/// All zero for a value that owes nothing to global memory, such as an index or a constant.
struct Tag {
  std::uint64_t depth : 26;     ///< combining steps on the longest way to it
  std::uint64_t in_block : 33;  ///< the same, since the last hand-over or atomic
  std::uint64_t is_data : 1;
  std::uint64_t travelled : 1;      ///< it has been through another thread, or shared memory
  std::uint64_t is_decision : 1;    ///< the outcome of a comparison
  std::uint64_t is_mixed : 1;       ///< a struct in a register: `depth` numbers its bytes' tags
  std::uint64_t is_incomplete : 1;  ///< it comes from memory that sampling has left incomplete
};

inline constexpr Tag kInput{0, 0, 1, 0, 0, 0, 0};
inline constexpr std::size_t kWidestValue = 16;

inline std::uint64_t bits_of(Tag tag) { return __builtin_bit_cast(std::uint64_t, tag); }
inline Tag tag_from(std::uint64_t bits) { return __builtin_bit_cast(Tag, bits); }

/// The tag of a value made of both, with no step taken.
Tag merge(Tag left, Tag right);
/// One step further. The counts stop at the most that their fields hold.
Tag stepped(Tag tag);
/// The same value, as picked by a comparison.
Tag chosen(Tag value, Tag decision);
Tag travelled(Tag tag);

/// Between a value of up to kWidestValue bytes, and a tag for each byte.
Tag pack(const Tag* bytes, std::size_t count);
Tag byte_of(Tag tag, std::size_t index);

}  // namespace warpladder_sim
