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

/// False for nearly every access.
bool may_be_unset(const Thread& thread, std::uintptr_t address) {
  return thread.fiber.on_stack(address) ? thread.shadows.unset_words != 0
                                        : thread.launch->ledger.has_shared_shadows;
}

std::size_t offset_in(Bounds variable, std::uintptr_t address) {
  return variable.start - running->fiber.below_top(address);
}

/// Whether the pointer's shadow has nothing against this access.
bool is_in_order(ShadowBits pointer, std::uintptr_t address, std::size_t bytes) {
  if (shadow_from(pointer).kind != Shadow::kLocal) return pointer == 0;
  const Bounds variable = bounds_from(pointer);
  const std::size_t offset = offset_in(variable, address);
  return offset < variable.bytes && bytes <= variable.bytes - offset;
}

/// For an access that is not in order. Gives the shadow of the value that it loads.
[[gnu::noinline]] Shadow check_address(Thread& thread, const Access& access, Shadow pointer) {
  if (pointer.kind == Shadow::kLocal) {
    const Bounds variable = bounds_from(shadow_bits(pointer));
    stop_outside_local(thread, access, *known_locals()[variable.id],
                       static_cast<std::int64_t>(offset_in(variable, access.address)));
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
  const Local& local = local_of(*variable);
  return shadow_bits(
      Bounds{running->fiber.below_top(address), local.whole.bytes, local.id, 0, Shadow::kLocal});
}

/// The pointer is stored in memory, where only its value can lead back to its variable.
void warpladder_sim_shadow_escape(std::uintptr_t address, ShadowBits pointer) {
  if (shadow_from(pointer).kind != Shadow::kLocal) return;
  Bounds variable = bounds_from(pointer);
  variable.was_left = is_in_order(pointer, address, 1) ? 0 : 1;
  std::vector<Bounds>& escaped = running->shadows.escaped;
  const auto is_same = [&](Bounds other) { return shadow_bits(other) == shadow_bits(variable); };
  if (std::none_of(escaped.begin(), escaped.end(), is_same)) escaped.push_back(variable);
}

/// Of a pointer that has been loaded from memory.
ShadowBits warpladder_sim_shadow_recover(std::uintptr_t address, ShadowBits loaded) {
  if (loaded != 0 || running == nullptr) return loaded;
  ShadowBits found = 0;
  for (const Bounds variable : running->shadows.escaped) {
    if (variable.was_left) return 0;  // the end of one array may be the start of the next
    if (offset_in(variable, address) < variable.bytes) found = shadow_bits(variable);
  }
  return found;
}

/// A function returns, and its variables all lie below `frame`.
void warpladder_sim_shadow_leave(std::uintptr_t frame) {
  if (running == nullptr) return;
  ThreadShadows& own = running->shadows;
  if (own.unset_words != 0 || !own.escaped.empty()) own.leave(running->fiber.below_top(frame));
}

void warpladder_sim_shadow_end_parameter(ShadowBits pointer) {
  if (pointer == 0) return;
  std::vector<Bounds>& escaped = running->shadows.escaped;
  const auto ends = [&](Bounds other) { return other.start == bounds_from(pointer).start; };
  escaped.erase(std::remove_if(escaped.begin(), escaped.end(), ends), escaped.end());
}

ShadowBits warpladder_sim_shadow_load(std::uintptr_t address, std::size_t bytes,
                                      ShadowBits pointer) {
  if (running == nullptr) return 0;
  if (!is_in_order(pointer, address, bytes)) {
    const Access access{address, bytes, Intent::kRead, HERE};
    const Shadow spoilt = check_address(*running, access, shadow_from(pointer));
    if (spoilt.lacks_value()) return shadow_bits(spoilt);
  }
  if (!may_be_unset(*running, address)) return 0;
  return shadow_bits(load_shadow(*running, address, bytes, HERE));
}

void warpladder_sim_shadow_store(std::uintptr_t address, std::size_t bytes, ShadowBits pointer,
                                 ShadowBits value) {
  if (running == nullptr || bytes == 0) return;
  if (!is_in_order(pointer, address, bytes)) {
    check_address(*running, {address, bytes, Intent::kWrite, HERE}, shadow_from(pointer));
  }
  if (!shadow_from(value).lacks_value() && !may_be_unset(*running, address)) return;
  store_shadow(*running, address, bytes, shadow_from(value), HERE);
}

void warpladder_sim_shadow_copy(std::uintptr_t to, std::uintptr_t from, std::size_t bytes,
                                ShadowBits to_pointer, ShadowBits from_pointer) {
  if (running == nullptr || bytes == 0) return;
  Shadow spoilt{};
  if (!is_in_order(from_pointer, from, bytes)) {
    spoilt = check_address(*running, {from, bytes, Intent::kRead, HERE}, shadow_from(from_pointer));
  }
  if (!is_in_order(to_pointer, to, bytes)) {
    check_address(*running, {to, bytes, Intent::kWrite, HERE}, shadow_from(to_pointer));
  }
  if (spoilt.lacks_value()) return store_shadow(*running, to, bytes, spoilt, HERE);
  if (may_be_unset(*running, to) || may_be_unset(*running, from)) {
    copy_shadows(*running, to, from, bytes, HERE);
  }
}

/// `element` is the one at `index` of an array inside a larger variable, and is about to be used.
void warpladder_sim_shadow_in_row(std::uintptr_t element, ShadowBits pointer, std::int64_t index,
                                  std::size_t elements, std::size_t stride) {
  const Bounds variable = bounds_from(pointer);
  if (static_cast<std::size_t>(index) < elements || variable.kind != Shadow::kLocal) return;
  const Row row{offset_in(variable, element) - index * stride, elements, stride};
  if (row.offset >= variable.bytes) return;  // the load or store reports that
  stop_outside_row(*running, HERE, *known_locals()[variable.id], row, index);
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
  if (running != nullptr && slot < running->shadows.slots.size())
    running->shadows.slots[slot] = value;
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
void warpladder_sim_shadow_hand_over(std::uintptr_t address, std::size_t bytes, ShadowBits pointer,
                                     bool is_atomic) {
  if (running == nullptr) return;
  if (is_atomic && !is_in_order(pointer, address, bytes)) {
    check_address(*running, {address, bytes, Intent::kAtomicUpdate, HERE}, shadow_from(pointer));
  }
  if (!may_be_unset(*running, address)) return;
  if (const Bounds variable = bounds_from(pointer); variable.kind == Shadow::kLocal) {
    bytes = variable.bytes - std::min<std::size_t>(offset_in(variable, address), variable.bytes);
  }
  store_shadow(*running, address, bytes, {}, HERE);
}

}  // extern "C"

#undef HERE

}  // namespace warpladder_sim
