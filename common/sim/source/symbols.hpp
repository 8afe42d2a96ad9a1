// Reads the program's own debug information.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "source/site.hpp"

namespace warpladder_sim {

struct Location {
  std::string file;
  int line = 0;

  bool operator<(const Location& other) const {
    return std::tie(file, line) < std::tie(other.file, other.line);
  }
  bool operator==(const Location& other) const { return line == other.line && file == other.file; }
};

/// The innermost line of the user's code: a site in a system header counts for its caller.
Location locate(Site site);

/// For host code: the nearest call on the stack that is in a .cu file or a header of the user's.
std::optional<Location> innermost_user_line();

/// In the standard library, or in the simulator's stand-in for CUDA.
bool in_system_header(Site site);

struct Symbol {
  std::uintptr_t address = 0;
  std::size_t bytes = 0;
  std::string name;  ///< as in the source, without its scope
  bool in_function = false;
};

/// The static variable that holds this address.
std::optional<Symbol> symbol_at(std::uintptr_t address);

/// Of the function that holds this address, with its scope and its parameters' types.
std::string declaration_at(std::uintptr_t address);

/// A kernel's name, with no scope, and its template arguments if they are short. Empty if it has no
/// symbol.
std::string kernel_name(const void* kernel);

}  // namespace warpladder_sim
