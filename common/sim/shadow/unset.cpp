#include "shadow/unset.hpp"

#include <array>
#include <tuple>

#include "scheduling/thread.hpp"
#include "shadow/numbering.hpp"

namespace warpladder_sim {
namespace {

const Fault kUnsetLocal{
    "uninitialised_local_read", cudaErrorLaunchFailure,
    "A local variable starts as garbage, not as zero. Give it a value where it is declared, as in "
    "`float sum = 0;` or `int counts[8] = {};`, or set it on every path that leads here."};

constexpr std::array kEffects{"takes a branch that depends on it",
                              "uses an address that depends on it",
                              "stores a value that depends on it in global memory",
                              "gives an atomic a value that depends on it",
                              "gives a vote, shuffle or barrier an argument that depends on it",
                              "prints a value that depends on it"};

struct UnsetRead {
  Site site;
  const Local* local = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;

  [[nodiscard]] auto key() const { return std::tuple(site.key(), local->id, offset, bytes); }
};

/// Those of an operand's bytes that are set, and have this value.
std::uint32_t bytes_equal_to(std::uint8_t wanted, std::int64_t value, std::uint32_t unset) {
  std::uint32_t found = 0;
  for (unsigned byte = 0; byte < sizeof(value); ++byte) {
    if (static_cast<std::uint8_t>(value >> 8 * byte) == wanted) found |= 1U << byte;
  }
  return found & ~unset;
}

std::uint32_t unset_after_shift(const IntegerOperation& operation, std::uint32_t unset) {
  const auto bits = static_cast<unsigned>(operation.right) % (8 * operation.bytes);
  const auto whole = bits / 8;
  const auto rounded_up = (bits + 7) / 8;
  if (operation.what == Operator::kShiftLeft) return unset << whole | unset << rounded_up;
  if (operation.what == Operator::kShiftSigned && unset >> (operation.bytes - 1) != 0) {
    unset |= ~first_bytes(operation.bytes);
  }
  return unset >> whole | unset >> rounded_up;
}

std::uint32_t unset_after(const IntegerOperation& operation, std::uint32_t left,
                          std::uint32_t right) {
  const auto decided_by = [&](std::uint8_t byte) {
    return bytes_equal_to(byte, operation.left, left) |
           bytes_equal_to(byte, operation.right, right);
  };
  switch (operation.what) {
    case Operator::kAnd:
      return (left | right) & ~decided_by(0);
    case Operator::kOr:
      return (left | right) & ~decided_by(0xff);
    case Operator::kMultiply:
      return (left == 0 && operation.left == 0) || (right == 0 && operation.right == 0) ? 0 : ~0U;
    case Operator::kShiftLeft:
    case Operator::kShiftSigned:
    case Operator::kShiftUnsigned:
      return right != 0 ? ~0U : unset_after_shift(operation, left);
    case Operator::kExtendSigned:
      return left >> (operation.bytes - 1) != 0 ? left | ~first_bytes(operation.bytes) : left;
    case Operator::kExtendUnsigned:
    case Operator::kTruncate:
      return left;
    default:
      return ~0U;
  }
}

}  // namespace

Shadow read_unset(const Local& local, std::size_t offset, std::size_t bytes, Site site) {
  return make_shadow(Shadow::kUnset, Numbering<UnsetRead>::number_of({site, &local, offset, bytes}),
                     ~0U);
}

Shadow unset_result(const IntegerOperation& operation, Shadow left, Shadow right) {
  const auto unset_in = [&](Shadow operand) -> std::uint32_t {
    return operand.kind == Shadow::kUnset ? operand.detail & first_bytes(operation.bytes) : 0;
  };
  const bool resizes = operation.what >= Operator::kExtendSigned;
  const std::uint32_t all = first_bytes(resizes ? operation.right : operation.bytes);
  return with_unset_bytes(computed_from(left.kind == Shadow::kUnset ? left : right),
                          unset_after(operation, unset_in(left), unset_in(right)) & all);
}

void report_unset(Thread& thread, Shadow value, Effect effect, Site site) {
  const UnsetRead read = Numbering<UnsetRead>::record_of(value.id);
  const bool steers =
      effect == Effect::kBranch || effect == Effect::kAddress || effect == Effect::kWarpCall;
  if (!thread.launch->findings.is_new(kUnsetLocal, read.site) && !steers) return;

  Finding finding{&kUnsetLocal,
                  locate(read.site),
                  "the local `" + read.local->name_of(read.offset, read.bytes) +
                      "` is read before it is set, and " + name_in_grid(thread.name()) + " " +
                      kEffects[static_cast<std::size_t>(effect)],
                  {thread.name()}};
  if (!(locate(site) == finding.location)) {
    finding.message += ", at " + name_line(site, read.site);
    finding.other = locate(site);
  }
  if (steers) thread.stop(std::move(finding));
  thread.launch->findings.add(std::move(finding));
}

}  // namespace warpladder_sim
