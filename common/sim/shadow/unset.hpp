// Follows a value that was read from a local variable before that was set. Right code copies such
// values, and even computes with them, so there is no finding until one has an effect.
#pragma once

#include "shadow/local.hpp"
#include "shadow/operation.hpp"
#include "shadow/shadow.hpp"
#include "source/site.hpp"

namespace warpladder_sim {

/// The numbers are those of `Effect` in python/warpladder/_sim/hooks/shadows/calls.py.
enum class Effect : std::uint8_t { kBranch, kAddress, kStore, kAtomic, kWarpCall, kPrint };

/// Of a value with every byte unset, which the thread reads at `site` from these bytes of `local`.
Shadow read_unset(const Local& local, std::size_t offset, std::size_t bytes, Site site);

/// Of a value that is computed from this one, in a way that any unset byte spoils.
inline Shadow computed_from(Shadow operand) {
  if (operand.kind != Shadow::kUnset) return {};
  operand.detail = ~0U;
  operand.is_computed = 1;
  return operand;
}

/// The same value with only these bytes unset, which may be none.
inline Shadow with_unset_bytes(Shadow value, std::uint32_t bytes) {
  value.detail = bytes;
  return bytes == 0 ? Shadow{} : value;
}

/// Masks and shifts can drop an unset byte, or move it. One operand at least is unset.
Shadow unset_result(const IntegerOperation& operation, Shadow left, Shadow right);

/// Whether other code is bound to miss a value. A struct may well have a member that nobody reads.
inline bool is_worthless(Shadow value, std::size_t bytes) {
  const std::uint32_t all = first_bytes(bytes);
  return value.kind == Shadow::kUnset && (value.is_computed || (value.detail & all) == all);
}

/// Stops the launch if what the thread does next depends on the value.
void report_unset(Thread& thread, Shadow value, Effect effect, Site site);

}  // namespace warpladder_sim
