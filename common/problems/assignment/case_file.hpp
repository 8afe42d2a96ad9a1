// One call of an assignment's `solve`, as python/warpladder/_assignments/arguments.py writes it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "assignment/add_stage.hpp"

namespace ladder::assignment {

enum class Role : char {
  kNumber = 'n',
  kInput = 'i',
  kOutput = 'o',   ///< what it holds before the call does not matter
  kUpdated = 'u',  ///< both read and written
  kScratch = 's',
};

/// What the checker must know of an array's type.
struct Element {
  std::size_t bytes = 0;
  bool is_float = false;
  double (*number)(const std::byte*) = nullptr;
  std::string (*json)(const std::byte*) = nullptr;
};

struct Argument {
  std::string name;
  Role role = Role::kNumber;
  std::string type;
  /// Of a number.
  Word word;
  /// Of an array.
  Element element;
  std::vector<std::size_t> shape;
  double relative_tolerance = 0;
  double absolute_tolerance = 0;
  /// Both are empty in a rehearsal. An input has only the first.
  std::vector<std::byte> before;
  std::vector<std::byte> after;

  [[nodiscard]] std::size_t count() const {
    return shape.front() * (shape.size() > 1 ? shape[1] : 1);
  }
  [[nodiscard]] std::size_t bytes() const { return count() * element.bytes; }
  [[nodiscard]] const std::vector<std::byte>& right() const {
    return role == Role::kInput ? before : after;
  }
  /// Whether `got` will do for the element at that index.
  [[nodiscard]] bool agrees(const std::byte* got, std::size_t index) const;
};

struct CaseFile {
  /// The least that any answer must.
  std::size_t bytes_read = 0;
  std::size_t bytes_written = 0;
  std::vector<Argument> arguments;
};

CaseFile read_case(const std::string& path, bool with_values);

}  // namespace ladder::assignment
