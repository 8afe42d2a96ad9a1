#include "families/segments/lengths.hpp"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "inputs/seeded.hpp"

namespace ladder {
namespace {

/// 32 bits that owe nothing to the elements' values.
std::uint64_t draw(std::size_t segment) { return random_bits(segment + (1ULL << 48)) >> 32; }

std::size_t evenly(std::size_t segment, std::size_t mean) {
  return draw(segment) * (2 * mean + 1) >> 32;
}

void append(std::vector<int>& offsets, std::size_t length, std::size_t end) {
  offsets.push_back(static_cast<int>(std::min(offsets.back() + length, end)));
}

template <typename LengthOf>
void fill(std::vector<int>& offsets, std::size_t end, LengthOf length_of) {
  while (offsets.back() < static_cast<int>(end)) append(offsets, length_of(offsets.size()), end);
}

void fill_evenly(std::vector<int>& offsets, std::size_t end, std::size_t mean) {
  offsets.reserve(end / mean * 101 / 100);
  fill(offsets, end, [&](std::size_t segment) { return evenly(segment, mean); });
}

/// The last round is finished too, so the input may end in empty segments.
void repeat(std::vector<int>& offsets, std::size_t end, const std::vector<std::size_t>& lengths) {
  do {
    for (const std::size_t length : lengths) append(offsets, length, end);
  } while (offsets.back() < static_cast<int>(end));
}

std::vector<std::size_t> around_tiles() {
  std::vector<std::size_t> lengths;
  for (const std::size_t tile : {32, 256, 1024, 3840, 4096, 7168, 8192}) {
    for (std::size_t length = tile - 2; length <= tile + 2; ++length) lengths.push_back(length);
  }
  return lengths;
}

/// The numbers of a name such as lengths_0_2. None if it starts otherwise, or they are all zero.
std::vector<std::size_t> numbers_after(const std::string& word, std::string mix) {
  std::replace(mix.begin(), mix.end(), '_', ' ');
  std::istringstream parts(mix);
  std::string first;
  std::vector<std::size_t> numbers;
  parts >> first;
  for (std::size_t number = 0; first == word && parts >> number;) numbers.push_back(number);
  if (std::all_of(numbers.begin(), numbers.end(), [](auto one) { return one == 0; })) return {};
  return numbers;
}

}  // namespace

std::vector<int> offsets_for(const std::string& mix, std::size_t count) {
  std::vector<int> offsets{0};
  if (mix.empty()) {
    fill_evenly(offsets, count, kUsualMeanLength);
  } else if (const auto mean = numbers_after("mean", mix); mean.size() == 1) {
    fill_evenly(offsets, count, mean.front());
  } else if (mix == "few_long") {
    fill_evenly(offsets, count, 1 + count / 64);
  } else if (mix == "power_law") {
    fill(offsets, count, [&](std::size_t segment) {
      return std::min<std::size_t>((1ULL << 32) / (draw(segment) + 1), 1 + count / 9);
    });
  } else if (mix == "lopsided") {
    fill_evenly(offsets, count / 32, 16);
    append(offsets, count - count / 16, count);
    fill_evenly(offsets, count, 16);
  } else if (mix == "crowd") {
    offsets.resize(9002, static_cast<int>(count / 2));
    append(offsets, count, count);
  } else if (mix == "tile_edges") {
    repeat(offsets, count, around_tiles());
  } else if (mix == "whole") {
    append(offsets, count, count);
  } else if (const auto lengths = numbers_after("lengths", mix); !lengths.empty()) {
    repeat(offsets, count, lengths);
  } else {
    throw std::invalid_argument("there is no mix of lengths named " + mix);
  }
  return offsets;
}

}  // namespace ladder
