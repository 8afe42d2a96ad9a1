#include "values/typing.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <unordered_map>

namespace warpladder_sim {
namespace {

constexpr std::size_t kWord = 4;
/// A thread may pack several vectors before it stores the first.
constexpr std::size_t kMostRemembered = 128;

// Integers of 1, 2, 4 and 8 bytes.
constexpr std::string_view kOfEitherSign = "1248";
constexpr std::string_view kSigned = "csil";
constexpr std::string_view kUnsigned = "CSIL";

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_integer(char letter) { return is_among(letter, "1248csilCSIL"); }
bool is_half(char letter) { return is_among(letter, "hb"); }

std::size_t bytes_of(char letter) {
  if (is_among(letter, "2sShb")) return 2;
  if (is_among(letter, "4iIfw")) return 4;
  return is_among(letter, "8lLdp") ? 8 : 1;
}

bool are_integers(const Letters& letters, std::size_t width) {
  return std::all_of(letters.begin(), letters.begin() + width, is_integer);
}

std::uint64_t bits_at(const PieceBytes& bytes, std::size_t offset, std::size_t length) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], length);
  return bits;
}

/// Takes `found`, unless that says less.
void improve(char& letter, char found) {
  if (!is_among(found, kOfEitherSign) || bytes_of(found) != bytes_of(letter)) letter = found;
}

/// By word: what kernels last stored there, if the launch's arguments do not say the same.
std::unordered_map<std::uintptr_t, std::array<char, kWord>>& stored_letters() {
  static auto* const letters = new std::unordered_map<std::uintptr_t, std::array<char, kWord>>;
  return *letters;
}

}  // namespace

Letters letters_in(const char* layout, std::size_t offset, std::size_t width) {
  if (layout == nullptr) layout = width == 1 ? "1" : width == 2 ? "2" : width == 8 ? "8" : "4";
  const std::size_t length = std::strlen(layout);
  Letters letters{};
  for (std::size_t at = 0; at < width; ++at) letters[at] = layout[(offset + at) % length];
  return letters;
}

void Typing::start(const LaunchRequest& request) {
  request_ = &request;
  recent_.clear();
}

void Typing::remember(const PieceBytes& bytes, const Letters& letters, std::size_t width) {
  last_width_ = width;
  if (recent_.size() >= 2 * kMostRemembered) {
    recent_.erase(recent_.begin(), recent_.end() - kMostRemembered);
  }
  for (std::size_t at = 0; at < width; at += bytes_of(letters[at])) {
    const char letter = letters[at];
    const std::size_t size = bytes_of(letter);
    if (size == 1 || at + size > width) continue;
    recent_.push_back({bits_at(bytes, at, size), size, letter});
    if (letter != 'd') continue;
    // Half a double is no number, so it is shown as bits.
    for (const std::size_t half : {at, at + kWord}) {
      recent_.push_back({bits_at(bytes, half, kWord), kWord, 'w'});
    }
  }
}

/// Zero if it is not known. A zero of any type could be any other.
char Typing::recall(std::uint64_t bits, std::size_t bytes) const {
  const auto found = std::find_if(recent_.rbegin(), recent_.rend(), [&](const Number& number) {
    return number.bits == bits && number.bytes == bytes;
  });
  return bits == 0 || found == recent_.rend() ? '\0' : found->letter;
}

void Typing::recognise(LaneValue& value, std::size_t width) const {
  const auto recall_at = [&](std::size_t at, std::size_t size) {
    return at % size == 0 && at + size <= width ? recall(bits_at(value.bytes, at, size), size) : 0;
  };
  Letters found{};
  char any = '\0';
  for (std::size_t at = 0; at < width; at += 2) {
    for (const std::size_t size : {8, 4, 2}) {
      const char letter = found[at] == '\0' ? static_cast<char>(recall_at(at, size)) : '\0';
      if (letter != '\0') std::fill_n(&found[at], size, any = letter);
    }
  }
  if (any == '\0') return;

  // Beside what was recognised there may be zeros of the same type, or a word such as a flag.
  for (std::size_t at = 0; at < width; at += 2) {
    if (found[at] != '\0') continue;
    const std::size_t size = std::min(bytes_of(any), kWord);
    const bool is_zero = bits_at(value.bytes, at, size) == 0;
    const bool is_small_integer = is_zero && is_integer(any) && size < bytes_of(value.letters[at]);
    if (is_small_integer || (size < kWord && !is_zero)) return;
    std::fill_n(&found[at], size, is_zero ? any : 'I');
  }
  value.letters = found;
}

/// What the launch's arguments say that it holds, or zero.
char Typing::element_of(const Region& region) const {
  for (std::size_t index = 0; index < request_->argument_count; ++index) {
    const char* layout = request_->layouts_behind[index];
    if (layout == nullptr) continue;
    std::uintptr_t pointer = 0;
    std::memcpy(&pointer, request_->arguments[index].value, sizeof(pointer));
    if (region.holds(pointer, 1)) return *layout;
  }
  return '\0';
}

/// LLVM's integers have no sign. A kernel whose arrays of one width are all unsigned most likely
/// has unsigned variables of that width too.
void Typing::settle_signs(Letters& letters) const {
  const auto takes_array_of = [&](char letter) {
    const char* const* first = request_->layouts_behind;
    return std::any_of(first, first + request_->argument_count,
                       [&](const char* layout) { return layout != nullptr && *layout == letter; });
  };
  for (char& letter : letters) {
    const std::size_t rank = kOfEitherSign.find(letter);
    if (rank == std::string_view::npos) continue;
    const bool is_signed = takes_array_of(kSigned[rank]);
    if (is_signed != takes_array_of(kUnsigned[rank]))
      letter = (is_signed ? kSigned : kUnsigned)[rank];
  }
}

void Typing::loaded(LaneValue& value, std::uintptr_t address, std::size_t width,
                    const Region& region) {
  if (are_integers(value.letters, width)) {
    const Letters in_code = value.letters;
    const char element = element_of(region);
    for (std::size_t at = 0; at < width; ++at) {
      const auto word = stored_letters().find((address + at) / kWord);
      const char last =
          word == stored_letters().end() ? '\0' : word->second[(address + at) % kWord];
      const char found = last != '\0' ? last : element;
      if (found != '\0' && bytes_of(found) <= width) improve(value.letters[at], found);
    }
    if (value.letters != in_code) remember(value.bytes, value.letters, width);
  }
  settle_signs(value.letters);
}

void Typing::stored(LaneValue& value, std::uintptr_t address, std::size_t width,
                    const Region& region) {
  const char element = element_of(region);
  if (are_integers(value.letters, width)) recognise(value, width);
  // Flags are often kept in an array of floats or of bytes, so those say nothing of an integer.
  const bool fits = is_integer(element) && bytes_of(element) == bytes_of(value.letters[0]);
  if (are_integers(value.letters, width) && (fits || (is_half(element) && width > 1))) {
    std::fill_n(value.letters.begin(), width, element);
  }
  for (std::size_t at = 0; at < width; ++at) {
    const std::uintptr_t word = (address + at) / kWord;
    if (value.letters[at] != element || stored_letters().count(word) != 0) {
      stored_letters()[word][(address + at) % kWord] = value.letters[at];
    }
  }
  settle_signs(value.letters);
}

void Typing::shuffled(LaneValue& value, std::size_t width) const {
  if (are_integers(value.letters, width)) recognise(value, width);
  // A single half travels in a whole word.
  if (is_half(value.letters[0]) && last_width_ == 2) std::fill_n(&value.letters[2], width - 2, 'x');
  settle_signs(value.letters);
}

}  // namespace warpladder_sim
