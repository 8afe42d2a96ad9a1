// Checks an access against the local variable that its pointer was made from, so it does not matter
// what else lies at that address.
#pragma once

#include "checking/access.hpp"
#include "shadow/local.hpp"
#include "shadow/shadow.hpp"

namespace warpladder_sim {

/// `offset` is from the start of the variable.
[[noreturn]] void stop_outside_local(Thread& thread, const Access& access, const Local& local,
                                     std::int64_t offset);

struct Row {
  std::size_t offset;  ///< of its first element, in the variable
  std::size_t elements;
  std::size_t stride;
};

/// For an array that is one row or member of the variable.
[[noreturn]] void stop_outside_row(Thread& thread, Site site, const Local& local, const Row& row,
                                   std::int64_t index);

}  // namespace warpladder_sim
