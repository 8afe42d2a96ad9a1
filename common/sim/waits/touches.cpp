#include "waits/touches.hpp"

#include <algorithm>
#include <cstring>

namespace warpladder_sim {

Touches::Marks& Touches::marks_of(const Region& region, std::uintptr_t address, Way way) {
  const std::uintptr_t key = by_identity(region, address) / kPage * kPage + way;
  auto& [known, marks] = recent_[key * 0x9e3779b97f4a7c15 >> 60];
  if (known == key) return *marks;
  const auto [entry, is_new] = marks_.try_emplace(key);
  if (is_new && is_store(way)) keep_values(region, address);
  known = key;
  return *(marks = &entry->second);
}

void Touches::keep_values(const Region& region, std::uintptr_t address) {
  constexpr std::size_t kMostPagesKept = 16384;
  const std::uintptr_t first = by_identity(region, address) / kPage * kPage;
  const auto stores_here = [&](const auto& rival) {
    return rival->stores_in({first, first + kPage});
  };
  if (before_.size() >= kMostPagesKept) return;
  if (std::none_of(rivals_.begin(), rivals_.end(), stores_here)) return;
  const auto [entry, is_new] = before_.try_emplace(first);
  if (!is_new) return;
  entry->second.page = region.data() + (first - region.identity());
  std::memcpy(entry->second.values.data(), entry->second.page, kPage);
}

void Touches::add(const Region& region, std::uintptr_t address, std::size_t bytes, Way way) {
  constexpr std::uintptr_t kLine = ByteSet::kLine;
  touched_.reaches_host |= region.open_to_host();
  for (const std::uintptr_t end = address + bytes; address < end;) {
    const std::uintptr_t length = std::min(end - address, kLine - address % kLine);
    const std::uint64_t bits = ByteSet::kEveryByte >> (kLine - length) << address % kLine;
    marks_of(region, address, way)[address % kPage / kLine] |= bits;
    address += length;
  }
}

void Touches::add_row(const Region& region, std::uintptr_t address, std::size_t bytes, Way way) {
  touched_.reaches_host |= region.open_to_host();
  const std::uintptr_t first = by_identity(region, address);
  const Span row{first, first + bytes};
  touched_.bytes[way].append(row);
  const auto stores_here = [&](const auto& rival) { return rival->stores_in(row); };
  if (!is_store(way) || std::none_of(rivals_.begin(), rivals_.end(), stores_here)) return;
  for (std::uintptr_t at = address / kPage * kPage; at < address + bytes; at += kPage) {
    keep_values(region, at);
  }
}

std::shared_ptr<const Touched> Touches::close() {
  std::vector<std::uintptr_t> keys;
  keys.reserve(marks_.size());
  for (const auto& entry : marks_) keys.push_back(entry.first);
  std::sort(keys.begin(), keys.end());

  for (const std::uintptr_t key : keys) {
    const auto way = static_cast<Way>(key % kPage);
    Marks& marks = marks_.at(key);
    // Outside a sample, the first guess of a compare-and-swap loop looks like a plain load.
    const auto strong = way == kPlainLoad ? marks_.find(key - way + kStrongLoad) : marks_.end();
    for (std::size_t line = 0; line < marks.size(); ++line) {
      if (strong != marks_.end()) marks[line] &= ~strong->second[line];
      const std::uintptr_t begin = key - way + line * ByteSet::kLine;
      if (marks[line] != 0)
        touched_.bytes[way].append({begin, begin + ByteSet::kLine}, marks[line]);
    }
  }
  return std::make_shared<const Touched>(std::move(touched_));
}

ByteSet Touches::changed() const {
  constexpr std::uintptr_t kLine = ByteSet::kLine;
  ByteSet changed;
  for (const auto& [first, before] : before_) {
    if (std::memcmp(before.page, before.values.data(), kPage) == 0) continue;
    for (std::uintptr_t line = 0; line < kPage; line += kLine) {
      std::uint64_t bits = 0;
      for (std::uintptr_t byte = 0; byte < kLine; ++byte) {
        bits |= std::uint64_t{before.page[line + byte] != before.values[line + byte]} << byte;
      }
      changed.append({first + line, first + line + kLine}, bits);
    }
  }
  return changed;
}

}  // namespace warpladder_sim
