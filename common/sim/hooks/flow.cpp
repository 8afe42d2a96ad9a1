// Called wherever device code moves or combines a value; python/warpladder/_sim/hooks/flow.py adds
// the calls. In a run that counts nothing every tag is zero.
#include <algorithm>

#include "scheduling/thread.hpp"

namespace warpladder_sim {
namespace {

using Bits = std::uint64_t;

Thread* counted_thread() {
  return running != nullptr && running->counts != nullptr ? running : nullptr;
}

/// `a < b ? one : other`, where what is picked is no data: it says where the data is.
void count_index(Thread& thread, Tag decision) {
  if (decision.is_decision && !decision.travelled) ++thread.launch->flow.indices_chosen;
}

void copy(Thread& thread, std::uintptr_t to, std::uintptr_t from, std::size_t bytes, Tag decision) {
  bool has_index = false;
  for (std::size_t done = 0; done < bytes; done += kWidestValue) {
    const std::size_t length = std::min(bytes - done, kWidestValue);
    const Tag tag = load_tag(thread, from + done, length);
    for (std::size_t at = 0; at < length && decision.is_decision; ++at) {
      has_index = has_index || !byte_of(tag, at).is_data;
    }
    store_tag(thread, to + done, length, chosen(tag, decision));
  }
  if (has_index) count_index(thread, decision);
}

}  // namespace

extern "C" {

Bits warpladder_sim_flow_load(std::uintptr_t address, std::size_t bytes) {
  Thread* thread = counted_thread();
  return thread == nullptr ? 0 : bits_of(load_tag(*thread, address, bytes));
}

void warpladder_sim_flow_store(std::uintptr_t address, std::size_t bytes, Bits tag) {
  if (Thread* thread = counted_thread()) store_tag(*thread, address, bytes, tag_from(tag));
}

void warpladder_sim_flow_copy(std::uintptr_t to, std::uintptr_t from, std::size_t bytes,
                              Bits decision) {
  if (Thread* thread = counted_thread()) copy(*thread, to, from, bytes, tag_from(decision));
}

/// The value decides a branch or an address, or is a divisor.
void warpladder_sim_flow_steer(Bits tag) {
  if (tag != 0) steer(*running, tag_from(tag));
}

/// After a comparison. Memory that other threads read is left alone, or they would form a chain.
void warpladder_sim_flow_raise(std::uintptr_t address, std::size_t bytes, Bits decision) {
  if (decision == 0 || !running->fiber.on_stack(address)) return;
  store_tag(*running, address, bytes,
            chosen(load_tag(*running, address, bytes), tag_from(decision)));
}

Bits warpladder_sim_flow_step(Bits left, Bits right) {
  if ((left | right) == 0) return 0;
  const Site site = running->site(__builtin_return_address(0));
  return bits_of(take_step(*running, tag_from(left), tag_from(right), site));
}

Bits warpladder_sim_flow_compare(Bits left, Bits right) {
  if (left == 0 || right == 0) return 0;
  const Site site = running->site(__builtin_return_address(0));
  Tag decision = take_step(*running, tag_from(left), tag_from(right), site);
  decision.is_decision = 1;
  return bits_of(decision);
}

/// A test against zero hands on the outcome of an earlier comparison, and nothing else.
Bits warpladder_sim_flow_test(Bits tag) { return tag_from(tag).is_decision ? tag : 0; }

Bits warpladder_sim_flow_merge(Bits left, Bits right) {
  return (left | right) == 0 ? 0 : bits_of(merge(tag_from(left), tag_from(right)));
}

/// `|` of two 64-bit values, which is how an index is packed into a key.
Bits warpladder_sim_flow_pack(Bits left, Bits right) {
  const Bits both = warpladder_sim_flow_merge(left, right);
  if (both != 0 && (left == 0 || right == 0) && !tag_from(both).travelled)
    ++running->launch->flow.indices_chosen;
  return both;
}

Bits warpladder_sim_flow_choose(Bits tag, Bits decision, std::uint64_t may_be_index) {
  if (decision == 0) return tag;
  if (tag == 0 && may_be_index != 0) count_index(*running, tag_from(decision));
  return bits_of(chosen(tag_from(tag), tag_from(decision)));
}

/// A struct of up to 16 bytes is returned as two halves.
Bits warpladder_sim_flow_part(Bits tag, std::size_t half) {
  if (!tag_from(tag).is_mixed) return tag;
  std::array<Tag, kWidestValue / 2> bytes{};
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = byte_of(tag_from(tag), half * bytes.size() + at);
  }
  return bits_of(pack(bytes.data(), bytes.size()));
}

void warpladder_sim_flow_pass(std::size_t slot, Bits tag) {
  Thread* thread = counted_thread();
  if (thread != nullptr && slot < thread->flow.slots.size()) thread->flow.slots[slot] = tag;
}

Bits warpladder_sim_flow_take(std::size_t slot) {
  Thread* thread = counted_thread();
  return thread == nullptr ? 0 : thread->flow.take(slot);
}

/// A larger struct is copied where no hook sees it, so the caller says from where.
void warpladder_sim_flow_pass_struct(std::size_t slot, std::uintptr_t address) {
  warpladder_sim_flow_pass(slot, address);
}

void warpladder_sim_flow_take_struct(std::size_t slot, std::uintptr_t address, std::size_t bytes) {
  Thread* thread = counted_thread();
  if (thread == nullptr) return;
  const std::uintptr_t from = thread->flow.take(slot);
  if (from == 0) return store_tag(*thread, address, bytes, {});
  copy(*thread, address, from, bytes, {});
}

}  // extern "C"
}  // namespace warpladder_sim
