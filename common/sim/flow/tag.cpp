#include "flow/tag.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace warpladder_sim {
namespace {

using ByteTags = std::array<std::uint64_t, kWidestValue>;

struct Mixtures {
  std::map<ByteTags, std::uint32_t> numbers;
  std::vector<const ByteTags*> by_number;
};

Mixtures& mixtures() {
  static auto* const known = new Mixtures;  // never freed: destructors of globals may still launch
  return *known;
}

template <typename Change>
Tag each_byte(Tag tag, Change change) {
  if (!tag.is_mixed) return tag.is_data ? change(tag) : tag;
  std::array<Tag, kWidestValue> bytes{};
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = each_byte(byte_of(tag, at), change);
  return pack(bytes.data(), bytes.size());
}

Tag flat(Tag tag) {
  if (!tag.is_mixed) return tag;
  Tag all{};
  for (std::size_t at = 0; at < kWidestValue; ++at) all = merge(all, byte_of(tag, at));
  return all;
}

}  // namespace

Tag merge(Tag left, Tag right) {
  left = flat(left);
  right = flat(right);
  Tag both = tag_from(bits_of(left) | bits_of(right));
  both.depth = std::max<std::uint64_t>(left.depth, right.depth);
  both.in_block = std::max<std::uint64_t>(left.in_block, right.in_block);
  return both;
}

Tag stepped(Tag tag) {
  Tag next = tag;
  ++next.depth;
  ++next.in_block;
  return merge(tag, next);
}

Tag chosen(Tag value, Tag decision) {
  if (!decision.is_decision) return value;
  decision.is_decision = 0;
  return each_byte(value, [&](Tag byte) { return merge(byte, decision); });
}

Tag travelled(Tag tag) {
  return each_byte(tag, [](Tag byte) {
    byte.travelled = 1;
    return byte;
  });
}

Tag pack(const Tag* bytes, std::size_t count) {
  const auto differs = [&](Tag byte) { return bits_of(byte) != bits_of(*bytes); };
  if (std::none_of(bytes, bytes + count, differs)) return *bytes;
  ByteTags key{};
  std::transform(bytes, bytes + count, key.begin(), bits_of);
  Mixtures& known = mixtures();
  const auto [entry, is_new] = known.numbers.try_emplace(key, known.by_number.size());
  if (is_new) known.by_number.push_back(&entry->first);
  return {entry->second, 0, 1, 0, 0, 1, 0};
}

Tag byte_of(Tag tag, std::size_t index) {
  return tag.is_mixed ? tag_from((*mixtures().by_number[tag.depth])[index % kWidestValue]) : tag;
}

}  // namespace warpladder_sim
