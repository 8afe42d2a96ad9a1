#include "waits/byte_set.hpp"

#include <algorithm>
#include <utility>

namespace warpladder_sim {

void ByteSet::append(Span span, std::uint64_t pattern) {
  if (pattern == 0 || span.begin >= span.end) return;
  if (!empty() && pieces_.back().span.end == span.begin && pieces_.back().pattern == pattern) {
    pieces_.back().span.end = span.end;
  } else {
    pieces_.push_back({span, pattern});
  }
}

void ByteSet::erase(Span span) {
  for (const auto& [own, pattern] : std::exchange(pieces_, {})) {
    append({own.begin, std::min(own.end, span.begin)}, pattern);
    append({std::max(own.begin, span.end), own.end}, pattern);
  }
}

std::vector<ByteSet::Piece>::const_iterator ByteSet::first_ending_after(
    std::uintptr_t address) const {
  return std::partition_point(pieces_.begin(), pieces_.end(),
                              [&](const Piece& piece) { return piece.span.end <= address; });
}

std::optional<std::uintptr_t> ByteSet::first_in(Span span, std::uint64_t pattern) const {
  for (auto piece = first_ending_after(span.begin);
       piece != pieces_.end() && piece->span.begin < span.end; ++piece) {
    const std::uint64_t common = piece->pattern & pattern;
    if (common == 0) continue;
    const std::uintptr_t begin = std::max(span.begin, piece->span.begin);
    const std::uintptr_t shift = begin % kLine;
    const std::uint64_t from_begin = common >> shift | common << (kLine - shift) % kLine;
    const std::uintptr_t first = begin + __builtin_ctzll(from_begin);
    if (first < std::min(span.end, piece->span.end)) return first;
  }
  return std::nullopt;
}

std::optional<std::uintptr_t> ByteSet::first_in(const ByteSet& other) const {
  if (other.pieces_.size() > pieces_.size()) return other.first_in(*this);
  if (other.empty()) return std::nullopt;
  for (auto piece = other.first_ending_after(pieces_.front().span.begin);
       piece != other.pieces_.end() && piece->span.begin < pieces_.back().span.end; ++piece) {
    if (const auto first = first_in(piece->span, piece->pattern)) return first;
  }
  return std::nullopt;
}

ByteSet ByteSet::within(const ByteSet& other) const {
  ByteSet both;
  for (const auto& [span, pattern] : other.pieces_) {
    for (auto own = first_ending_after(span.begin);
         own != pieces_.end() && own->span.begin < span.end; ++own) {
      both.append({std::max(span.begin, own->span.begin), std::min(span.end, own->span.end)},
                  pattern & own->pattern);
    }
  }
  return both;
}

Span ByteSet::gap_around(std::uintptr_t address, Span span) const {
  const auto next = first_ending_after(address);
  if (next != pieces_.begin()) span.begin = std::max(span.begin, std::prev(next)->span.end);
  if (next == pieces_.end()) return span;
  if (next->span.begin <= address) return {address, address};
  return {span.begin, std::min(span.end, next->span.begin)};
}

}  // namespace warpladder_sim
