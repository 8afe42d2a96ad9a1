#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpladder_sim {

/// The addresses from `begin` up to, but without, `end`.
struct Span {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

/// A set of addresses. A whole array, or every second element of one, takes a single entry.
class ByteSet {
 public:
  static constexpr std::uintptr_t kLine = 64;
  static constexpr std::uint64_t kEveryByte = ~std::uint64_t{0};

  /// Adds those addresses of the span whose remainder by kLine has its bit in `pattern`. The span
  /// must lie above all that were added before.
  void append(Span span, std::uint64_t pattern = kEveryByte);
  void erase(Span span);

  [[nodiscard]] bool empty() const { return pieces_.empty(); }
  /// The lowest member in the span.
  [[nodiscard]] std::optional<std::uintptr_t> first_in(Span span,
                                                       std::uint64_t pattern = kEveryByte) const;
  [[nodiscard]] std::optional<std::uintptr_t> first_in(const ByteSet& other) const;
  /// Those that are in both.
  [[nodiscard]] ByteSet within(const ByteSet& other) const;
  /// The part of `span` around `address` that has no member. It may be less than all there is.
  [[nodiscard]] Span gap_around(std::uintptr_t address, Span span) const;

  bool operator==(const ByteSet& other) const { return pieces_ == other.pieces_; }

 private:
  struct Piece {
    Span span;
    std::uint64_t pattern;

    bool operator==(const Piece& other) const {
      return span.begin == other.span.begin && span.end == other.span.end &&
             pattern == other.pattern;
    }
  };

  [[nodiscard]] std::vector<Piece>::const_iterator first_ending_after(std::uintptr_t address) const;

  std::vector<Piece> pieces_;
};

}  // namespace warpladder_sim
