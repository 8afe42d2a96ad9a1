// Follows a 32-bit integer that has wrapped round, with how far it is from its true value. Hashes
// and generators wrap on purpose, so there is no finding until such a value addresses memory, and
// a mask, a remainder or a long shift ends the matter.
#pragma once

#include "checking/access.hpp"
#include "shadow/operation.hpp"
#include "shadow/shadow.hpp"

namespace warpladder_sim {

/// Neither operand is unset.
Shadow overflowed_result(const IntegerOperation& operation, Shadow left, Shadow right, Site site);

/// Of `base + index`, for elements of `stride` bytes. Neither is unset, and `base` is no local's.
Shadow overflowed_address(Shadow base, Shadow index, std::size_t stride);

/// Stops the launch, unless the wrap looks meant.
void check_overflowed(Thread& thread, const Access& access, Shadow address);

}  // namespace warpladder_sim
