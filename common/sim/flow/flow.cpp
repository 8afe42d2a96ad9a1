#include "flow/flow.hpp"

#include <algorithm>

#include "scheduling/block.hpp"

namespace warpladder_sim {
namespace {

void raise_to(std::uint64_t& most, std::uint64_t value) { most = std::max(most, value); }

/// The tag of the first byte. Those of the next bytes come before it.
Tag* on_stack(Thread& thread, std::uintptr_t address) {
  const std::size_t below_top = thread.fiber.below_top(address);
  std::vector<Tag>& stack = thread.flow.stack;
  if (below_top >= stack.size()) stack.resize(below_top + 256);
  return &stack[below_top];
}

/// Through a window, it is that of another block of the cluster.
Tag& in_shared(Thread& thread, const Region& region, std::uintptr_t byte) {
  if (region.owner == nullptr) return thread.block->flow().shared[byte][byte % 4];
  return region.owner->flow().shared[byte - region.base + region.home->base][byte % 4];
}

bool is_incomplete(const Region& region) {
  return region.incomplete || (rehearsal_left_gaps && region.space != Space::kShared);
}

Tag as_found_in(const Region& region, Tag tag) {
  tag.is_incomplete = is_incomplete(region) ? 1 : 0;
  return tag;
}

Tag load_global(Thread& thread, const Region& region, std::uintptr_t address) {
  const LaunchFlow::Written* written = thread.launch->flow.global.find(address);
  if (written == nullptr || written->block == 0) return as_found_in(region, kInput);
  Tag tag = travelled(written->tag);
  if (tag.is_data && written->block != thread.block->flow().number) {
    tag = merge(tag, {});
    tag.in_block = 0;
  }
  return tag;
}

}  // namespace

Tag load_tag(Thread& thread, std::uintptr_t address, std::size_t bytes) {
  std::array<Tag, kWidestValue> tags;
  bytes = std::min(bytes, kWidestValue);
  if (thread.fiber.on_stack(address)) {
    const Tag* first = on_stack(thread, address);
    for (std::size_t at = 0; at < bytes; ++at) tags[at] = *(first - at);
    return pack(tags.data(), bytes);
  }
  const Region* region = memory_map().find(address, bytes);
  if (region == nullptr) return {};
  if (region->space == Space::kConstant) return as_found_in(*region, {});
  if (address % 4 + bytes <= 4) {
    if (region->space != Space::kShared) return load_global(thread, *region, address);
    return pack(&in_shared(thread, *region, address), bytes);
  }
  for (std::size_t at = 0; at < bytes; ++at) {
    const std::uintptr_t byte = address + at;
    if (region->space == Space::kShared) {
      tags[at] = in_shared(thread, *region, byte);
    } else {
      tags[at] = at == 0 || byte % 4 == 0 ? load_global(thread, *region, byte) : tags[at - 1];
    }
  }
  return pack(tags.data(), bytes);
}

void store_tag(Thread& thread, std::uintptr_t address, std::size_t bytes, Tag tag) {
  if (thread.fiber.on_stack(address)) {
    Tag* first = on_stack(thread, address);
    for (std::size_t at = 0; at < bytes; ++at) *(first - at) = byte_of(tag, at);
    return;
  }
  const Region* region = memory_map().find(address, bytes);
  if (region == nullptr) return;
  BlockFlow& block = thread.block->flow();
  tag = travelled(tag);
  if (region->space == Space::kShared && !tag.is_mixed && address % 4 + bytes <= 4) {
    std::fill_n(&in_shared(thread, *region, address), bytes, tag);
    return;
  }
  for (std::size_t at = 0; at < bytes; ++at) {
    const std::uintptr_t byte = address + at;
    if (region->space == Space::kShared) {
      in_shared(thread, *region, byte) = byte_of(tag, at);
    } else if (at == 0 || byte % 4 == 0) {
      thread.launch->flow.global[byte] = {byte_of(tag, at), block.number};
    }
  }
}

Tag take_step(Thread& thread, Tag left, Tag right, Site site) {
  Tag result = merge(left, right);
  result.is_decision = 0;
  if (!left.is_data || !right.is_data) return result;
  result = stepped(result);
  raise_to(thread.launch->flow.depth, result.depth);
  raise_to(thread.launch->flow.depth_in_a_block, result.in_block);
  thread.counts->add_lane(Operation::kCombine, site);
  return result;
}

void count_load(Thread& thread, std::uintptr_t address, std::size_t width, Site site) {
  LaunchFlow& flow = thread.launch->flow;
  if (width == kWidestValue) ++flow.vector_loads;
  raise_to(flow.most_loads_in_a_block, ++thread.block->flow().loads);

  const unsigned bytes = width >= 4 ? 0xf : ((1U << width) - 1) << address % 4;
  bool again = true;
  for (std::size_t done = 0; done < width; done += 4) {
    std::uint8_t& loaded = flow.loaded[address + done];
    again = again && (loaded & bytes) == bytes;
    loaded |= bytes;
  }
  if (again) thread.counts->add_lane(Operation::kReload, site);
}

void follow_copies(Thread& thread, const Access& access, const Region& region) {
  BlockFlow& block = thread.block->flow();
  const bool stores = access.intent == Intent::kWrite;
  if (region.space == Space::kGlobal && stores && !access.is_volatile) ++block.stores;
  if (region.space != Space::kShared || (access.agent == 0 && block.copied_at.words() == 0)) return;
  for (std::size_t done = 0; done < access.bytes; done += 4) {
    const std::uint32_t start = std::exchange(block.copied_at[access.address + done],
                                              stores && access.agent != 0 ? block.stores : 0);
    if (!stores && start != 0 && start != block.stores) thread.launch->flow.bytes_copied_ahead += 4;
  }
}

void steer(Thread& thread, Tag tag) {
  if (merge(tag, {}).is_incomplete) thread.launch->findings.withhold();
}

void follow_atomic(Thread& thread, std::uintptr_t address, std::size_t bytes, Atomic what,
                   Site site) {
  const Tag first = tag_from(thread.flow.take(2));
  const Tag second = tag_from(thread.flow.take(3));
  const Tag operand = what == Atomic::kCompareAndSwap ? second : first;
  const LaunchFlow::Written* written = thread.launch->flow.global.find(address);
  const Region& region = *memory_map().find(address, bytes);
  const bool in_global = region.space == Space::kGlobal;

  Tag old{};
  if (what == Atomic::kUpdate && in_global && operand.is_data) {
    // Atomics take turns in any order, so one is no hand-over to the next.
    old = written != nullptr && written->block != 0 ? written->tag : kInput;
    old.in_block = 0;
  } else if (what != Atomic::kStore &&
             (!in_global || (written != nullptr && written->block != 0))) {
    old = load_tag(thread, address, bytes);  // a counter that the host has set is not data
  }
  if (is_incomplete(region)) old = merge(old, as_found_in(region, {}));
  thread.flow.slots[0] = bits_of(old);
  if (what == Atomic::kLoad) return;
  const bool keeps_old = what == Atomic::kUpdate || what == Atomic::kCompareAndSwap;
  const Tag next = what == Atomic::kUpdate ? take_step(thread, old, operand, site) : operand;
  store_tag(thread, address, bytes, keeps_old ? merge(old, next) : next);
}

}  // namespace warpladder_sim
