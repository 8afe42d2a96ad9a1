#include "shadow/local.hpp"

#include <algorithm>
#include <sstream>

namespace warpladder_sim {
namespace {

Part read_part(std::istream& text) {
  Part part;
  std::size_t inner = 0;
  text >> part.name >> part.offset >> part.bytes >> part.elements >> part.is_number >> inner;
  if (part.name == "-") part.name.clear();
  while (part.inner.size() < inner) part.inner.push_back(read_part(text));
  return part;
}

void mark_numbers(const Part& part, std::size_t start, std::vector<bool>& marks) {
  if (part.is_number) {
    for (std::size_t at = start; at < std::min(start + part.bytes, marks.size()); ++at) {
      marks[at] = true;
    }
  }
  for (const Part& inner : part.inner) {
    for (std::size_t index = 0; index < std::max<std::size_t>(part.elements, 1); ++index) {
      mark_numbers(inner, start + inner.offset + index * inner.bytes, marks);
    }
  }
}

/// The way from `part` down to the bytes. It ends early at an array of that many `elements`.
std::string path_to(const Part& part, std::size_t offset, std::size_t bytes, std::size_t elements) {
  if (part.bytes == bytes && (elements == 0 || part.elements == elements)) return "";
  const std::size_t index = part.elements == 0 ? 0 : offset / part.inner.front().bytes;
  for (const Part& inner : part.inner) {
    const std::size_t start = inner.offset + index * inner.bytes;
    const bool is_empty = !inner.is_number && inner.inner.empty();
    if (is_empty || offset < start || offset + bytes > start + inner.bytes) continue;
    const std::string step = part.elements != 0   ? "[" + std::to_string(index) + "]"
                             : inner.name.empty() ? ""
                                                  : "." + inner.name;
    return step + path_to(inner, offset - start, bytes, elements);
  }
  return "";
}

}  // namespace

std::string Local::name_of(std::size_t offset, std::size_t bytes) const {
  return name_of_array(offset, bytes, 0);
}

std::string Local::name_of_array(std::size_t offset, std::size_t bytes,
                                 std::size_t elements) const {
  return whole.name + path_to(whole, offset, bytes, elements);
}

const Local& read_description(Description& description) {
  std::istringstream text(reinterpret_cast<const char*>(&description + 1));
  auto* local = new Local{static_cast<std::uint32_t>(known_locals().size()), read_part(text), {}};
  local->needs_value.resize(local->whole.bytes);
  mark_numbers(local->whole, 0, local->needs_value);
  known_locals().push_back(local);
  description.local = local;
  return *local;
}

}  // namespace warpladder_sim
