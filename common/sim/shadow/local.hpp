// A local variable of device code, as the compiler step describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace warpladder_sim {

/// A variable, or one of its members or elements.
struct Part {
  std::string name;        ///< empty for an element or a base class
  std::size_t offset = 0;  ///< in the part around it
  std::size_t bytes = 0;
  std::size_t elements = 0;  ///< not 0 for an array, whose one inner part is its first element
  bool is_number = false;
  std::vector<Part> inner;
};

struct Local {
  std::uint32_t id = 0;
  Part whole;
  /// For each byte. Padding and bit-fields need no value.
  std::vector<bool> needs_value;

  /// The smallest part that holds these bytes, as the source would name it: `tile[2].x`.
  [[nodiscard]] std::string name_of(std::size_t offset, std::size_t bytes) const;
  /// The same for the array that is exactly these bytes, and has so many elements.
  [[nodiscard]] std::string name_of_array(std::size_t offset, std::size_t bytes,
                                          std::size_t elements) const;
};

/// In the program, the text that python/warpladder/_sim/hooks/shadows/texts.py writes follows it.
struct Description {
  const Local* local;  ///< null until the text has been read
};

const Local& read_description(Description& description);
inline const Local& local_of(Description& description) {
  return description.local != nullptr ? *description.local : read_description(description);
}

/// Never freed: destructors of globals may still launch.
inline std::vector<const Local*>& known_locals() {
  static auto* const locals = new std::vector<const Local*>;
  return *locals;
}

}  // namespace warpladder_sim
