// Called wherever device code makes, moves or uses a value that may have a shadow;
// python/warpladder/_sim/hooks/shadows/ adds the calls. Shadows only arise in an observed thread.
#include <algorithm>
#include <cstring>

#include "scheduling/thread.hpp"
#include "shadow/bounds.hpp"
#include "shadow/overflow.hpp"
#include "shadow/unset.hpp"

namespace warpladder_sim {
namespace {

using ShadowBits = std::uint64_t;

#define HERE running->site(__builtin_return_address(0))

bool is_observed() { return running != nullptr && running->observed; }

/// False for nearly every address in shared or global memory.
bool may_have_shadows(const Thread& thread, std::uintptr_t address) {
  return thread.fiber.on_stack(address) || thread.launch->ledger.has_shared_shadows;
}

std::int64_t offset_in_local(const Thread& thread, std::uintptr_t address, Shadow pointer) {
  return static_cast<std::int64_t>(pointer.detail - thread.fiber.below_top(address));
}

/// Gives the shadow that a value gets by being loaded through this pointer.
Shadow check_address(Thread& thread, const Access& access, Shadow pointer) {
  if (pointer.kind == Shadow::kLocal) {
    const Local& local = *known_locals()[pointer.id];
    const std::int64_t offset = offset_in_local(thread, access.address, pointer);
    if (offset < 0 || offset + access.bytes > local.whole.bytes) {
      stop_outside_local(thread, access, local, offset);
    }
  } else if (pointer.kind == Shadow::kOverflowed) {
    check_overflowed(thread, access, pointer);
  } else if (pointer.kind == Shadow::kUnset) {
    // A load that stays in bounds is as harmless as arithmetic. std::max makes one.
    const bool in_bounds = thread.fiber.on_stack(access.address) ||
                           MemoryMap::is_read_only_data(access.address) ||
                           memory_map().find(access.address, access.bytes) != nullptr;
    if (access.intent == Intent::kRead && in_bounds) return computed_from(pointer);
    report_unset(thread, pointer, Effect::kAddress, access.site);
  }
  return {};
}

[[gnu::noinline]] ShadowBits operate(const IntegerOperation& operation, ShadowBits left_bits,
                                     ShadowBits right_bits, const void* caller) {
  if (!is_observed()) return 0;
  const Shadow left = shadow_from(left_bits);
  const Shadow right = shadow_from(right_bits);
  if (left.lacks_value() || right.lacks_value())
    return shadow_bits(unset_result(operation, left, right));
  return shadow_bits(overflowed_result(operation, left, right, running->site(caller)));
}

/// Whether two operands with no shadows plainly give a result with none.
bool stays_small(Operator what, std::uint64_t left, std::uint64_t right) {
  constexpr std::uint64_t kLimit = std::uint64_t{1} << 31;
  if (what > Operator::kShiftLeft) return what != Operator::kTruncate || left < kLimit;
  if (what == Operator::kShiftLeft) right = std::uint64_t{1} << right % 32;
  return (left | right) < kLimit / 2 && (what < Operator::kMultiply || left * right < kLimit);
}

}  // namespace

extern "C" {

// A variable that is only ever loaded and stored whole keeps its shadow beside it, in the function.

ShadowBits warpladder_sim_shadow_unread(Description* variable) {
  return is_observed() ? shadow_bits(make_shadow(Shadow::kUnread, local_of(*variable).id, 0)) : 0;
}

ShadowBits warpladder_sim_shadow_read(ShadowBits variable) {
  if (shadow_from(variable).kind != Shadow::kUnread) return variable;
  const Local& local = *known_locals()[shadow_from(variable).id];
  return shadow_bits(read_unset(local, 0, local.whole.bytes, HERE));
}

// The shadows of the other variables are with the thread.

/// It is filled with ones, which make a NaN or -1, so that every run gives the same result.
void warpladder_sim_shadow_declare(void* variable, Description* description) {
  const auto address = reinterpret_cast<std::uintptr_t>(variable);
  if (!is_observed() || !running->fiber.on_stack(address)) return;
  const Local& local = local_of(*description);
  std::memset(variable, 0xff, local.whole.bytes);
  mark_unset(*running, address, local);
}

ShadowBits warpladder_sim_shadow_point_to(std::uintptr_t address, Description* variable) {
  if (!is_observed() || !running->fiber.on_stack(address)) return 0;
  return shadow_bits(
      make_shadow(Shadow::kLocal, local_of(*variable).id, running->fiber.below_top(address)));
}

/// A function returns, and its variables all lie below `frame`.
void warpladder_sim_shadow_leave(std::uintptr_t frame) {
  if (running == nullptr) return;
  std::vector<Shadow>& stack = running->shadows.stack;
  stack.resize(
      std::min(stack.size(), ThreadShadows::index_of(running->fiber.below_top(frame)) + 1));
}

ShadowBits warpladder_sim_shadow_load(std::uintptr_t address, std::size_t bytes,
                                      ShadowBits pointer) {
  if (running == nullptr) return 0;
  if (pointer != 0) {
    const Access access{address, bytes, Intent::kRead, HERE};
    const ShadowBits spoilt = shadow_bits(check_address(*running, access, shadow_from(pointer)));
    if (spoilt != 0) return spoilt;
  }
  if (!may_have_shadows(*running, address)) return 0;
  return shadow_bits(load_shadow(*running, address, bytes, HERE));
}

void warpladder_sim_shadow_store(std::uintptr_t address, std::size_t bytes, ShadowBits pointer,
                                 ShadowBits value) {
  if (running == nullptr) return;
  if (pointer != 0) {
    check_address(*running, {address, bytes, Intent::kWrite, HERE}, shadow_from(pointer));
  }
  if (value == 0 && !may_have_shadows(*running, address)) return;
  store_shadow(*running, address, bytes, shadow_from(value), HERE);
}

void warpladder_sim_shadow_copy(std::uintptr_t to, std::uintptr_t from, std::size_t bytes,
                                ShadowBits to_pointer, ShadowBits from_pointer) {
  if (running == nullptr || bytes == 0) return;
  const Shadow spoilt =
      check_address(*running, {from, bytes, Intent::kRead, HERE}, shadow_from(from_pointer));
  check_address(*running, {to, bytes, Intent::kWrite, HERE}, shadow_from(to_pointer));
  if (spoilt.lacks_value()) return store_shadow(*running, to, bytes, spoilt, HERE);
  copy_shadows(*running, to, from, bytes, HERE);
}

/// `element` is the one at `index` of an array inside a larger variable, and is about to be used.
void warpladder_sim_shadow_in_row(std::uintptr_t element, ShadowBits pointer, std::int64_t index,
                                  std::size_t elements, std::int64_t stride) {
  const Shadow shadow = shadow_from(pointer);
  if (static_cast<std::size_t>(index) < elements || shadow.kind != Shadow::kLocal) return;
  const Local& local = *known_locals()[shadow.id];
  const Row row{offset_in_local(*running, element, shadow) - index * stride, elements,
                static_cast<std::size_t>(stride)};
  if (static_cast<std::size_t>(row.offset) >= local.whole.bytes) return;  // the load or store tells
  stop_outside_row(*running, HERE, local, row, index);
}

/// The quick copy of a kernel has no shadows, and makes the test for itself.
[[noreturn]] void warpladder_sim_outside_local(Description* variable, std::int64_t offset,
                                               std::size_t bytes, bool is_store) {
  Thread& thread = device_thread("A kernel");
  const Access access{0, bytes, is_store ? Intent::kWrite : Intent::kRead, HERE};
  stop_outside_local(thread, access, local_of(*variable), offset);
}

// Arithmetic.

ShadowBits warpladder_sim_shadow_mix(ShadowBits first, ShadowBits second, ShadowBits third) {
  if ((first | second | third) == 0) return 0;
  for (const ShadowBits operand : {first, second, third}) {
    if (shadow_from(operand).lacks_value()) return shadow_bits(computed_from(shadow_from(operand)));
  }
  return 0;
}

ShadowBits warpladder_sim_shadow_i32(Operator what, std::int32_t left, std::int32_t right,
                                     ShadowBits left_shadow, ShadowBits right_shadow,
                                     const char* text) {
  if ((left_shadow | right_shadow) == 0 && stays_small(what, left, right)) return 0;
  return operate({what, 4, left, right, text}, left_shadow, right_shadow,
                 __builtin_return_address(0));
}

ShadowBits warpladder_sim_shadow_i64(Operator what, std::int64_t left, std::int64_t right,
                                     ShadowBits left_shadow, ShadowBits right_shadow,
                                     const char* text) {
  const bool may_overflow = what == Operator::kTruncate && !stays_small(what, left, right);
  if ((left_shadow | right_shadow) == 0 && !may_overflow) return 0;
  return operate({what, 8, left, right, text}, left_shadow, right_shadow,
                 __builtin_return_address(0));
}

/// Of the part of a struct in registers that starts at `offset`.
ShadowBits warpladder_sim_shadow_part(ShadowBits whole, std::size_t offset) {
  const Shadow shadow = shadow_from(whole);
  if (!shadow.lacks_value() || offset >= kWidestShadowed) return 0;
  return shadow_bits(with_unset_bytes(shadow, shadow.detail >> offset));
}

/// Of `base + index`, for elements of `stride` bytes.
ShadowBits warpladder_sim_shadow_index(ShadowBits base, ShadowBits index, std::size_t stride) {
  if (index == 0 || shadow_from(base).lacks_value()) return base;
  if (shadow_from(index).lacks_value()) return index;
  if (shadow_from(base).kind == Shadow::kLocal) return base;
  return shadow_bits(overflowed_address(shadow_from(base), shadow_from(index), stride));
}

/// The same, where the index is widened as an unsigned integer.
ShadowBits warpladder_sim_shadow_unsigned_index(ShadowBits base, ShadowBits index,
                                                std::size_t stride, std::int32_t value) {
  if (index == 0) return base;
  const ShadowBits widened = operate({Operator::kExtendUnsigned, 4, value, 8, "--"}, index, 0,
                                     __builtin_return_address(0));
  return warpladder_sim_shadow_index(base, widened, stride);
}

// Uses.

void warpladder_sim_shadow_use(Effect effect, ShadowBits first, ShadowBits second,
                               ShadowBits third) {
  if (const ShadowBits unset = warpladder_sim_shadow_mix(first, second, third); unset != 0) {
    report_unset(*running, shadow_from(unset), effect, HERE);
  }
}

/// An atomic's operand may be a packed struct, so it is judged like a store to global memory.
void warpladder_sim_shadow_use_in_atomic(ShadowBits value, std::size_t bytes) {
  if (is_worthless(shadow_from(value), bytes)) {
    report_unset(*running, shadow_from(value), Effect::kAtomic, HERE);
  }
}

/// A branch on `condition` decides whether these bytes are written, and has no other effect.
void warpladder_sim_shadow_depends(std::uintptr_t address, std::size_t bytes,
                                   ShadowBits condition) {
  if (condition == 0) return;
  if (!running->fiber.on_stack(address)) {
    return report_unset(*running, shadow_from(condition), Effect::kBranch, HERE);
  }
  store_shadow(*running, address, bytes, shadow_from(condition), HERE);
}

/// The same for a value.
ShadowBits warpladder_sim_shadow_chosen(ShadowBits value, ShadowBits condition) {
  return condition == 0 ? value : condition;
}

// Calls.

void warpladder_sim_shadow_pass(std::size_t slot, ShadowBits value) {
  if (is_observed() && slot < running->shadows.slots.size()) running->shadows.slots[slot] = value;
}

ShadowBits warpladder_sim_shadow_take(std::size_t slot) {
  return running == nullptr ? 0 : running->shadows.take(slot);
}

/// A larger struct is copied where no hook sees it, so the caller passes its address.
void warpladder_sim_shadow_take_struct(std::size_t slot, std::uintptr_t address,
                                       std::size_t bytes) {
  if (const std::uintptr_t from = warpladder_sim_shadow_take(slot); from != 0) {
    copy_shadows(*running, address, from, bytes, HERE);
  }
}

/// A function with no hooks is given a pointer, and is taken to set all that it can reach from it.
void warpladder_sim_shadow_hand_over(std::uintptr_t address, std::size_t bytes, ShadowBits bits,
                                     bool is_atomic) {
  if (running == nullptr) return;
  const Shadow pointer = shadow_from(bits);
  if (is_atomic) check_address(*running, {address, bytes, Intent::kAtomicUpdate, HERE}, pointer);
  if (pointer.kind == Shadow::kLocal) {
    const std::size_t size = known_locals()[pointer.id]->whole.bytes;
    const auto offset = static_cast<std::size_t>(offset_in_local(*running, address, pointer));
    bytes = size - std::min(offset, size);
  }
  if (may_have_shadows(*running, address)) store_shadow(*running, address, bytes, {}, HERE);
}

}  // extern "C"

#undef HERE

}  // namespace warpladder_sim
