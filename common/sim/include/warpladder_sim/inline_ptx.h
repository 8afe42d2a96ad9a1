// What python/warpladder/_sim/inline_ptx.py needs beyond asynchronous.h.
#pragma once

#include "asynchronous.h"
#include "atomics.h"
#include "cluster.h"

namespace warpladder_sim {

/// An operand in the generic or the global space is a pointer, or its bits.
template <typename Address>
void* generic_pointer(Address address) {
  return (void*)address;
}

inline unsigned map_shared_address(std::size_t address, unsigned rank) {
  return __cvta_generic_to_shared(
      __cluster_map_shared_rank(__cvta_shared_to_generic(address), rank));
}

template <typename... Words>
void store_words_async(void* to, void* barrier, Words... words) {
  const unsigned value[] = {static_cast<unsigned>(words)...};
  store_async(to, value, sizeof(value), barrier);
}

WARPLADDER_SIM_OPAQUE unsigned atomic_add_acquire_release(void* address, unsigned value) {
  auto* word = static_cast<unsigned*>(address);
  warpladder_sim_next_layout(word, word, kLayout<unsigned>);
  begin_atomic(word, sizeof(*word), Atomic::kUpdate, {Scope::kDevice, true, true});
  return finish_update(word, *word + value);
}

}  // namespace warpladder_sim
