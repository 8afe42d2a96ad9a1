// Called before an access whose type is known; python/warpladder/_sim/hooks/layouts.py adds the
// calls. Only a traced run makes use of them.
#include "scheduling/thread.hpp"

using warpladder_sim::running;

void warpladder_sim_next_layout(const void* to, const void* from, const char* layout) {
  if (running == nullptr || !running->values.is_on()) return;
  running->values.expect(reinterpret_cast<std::uintptr_t>(to),
                         reinterpret_cast<std::uintptr_t>(from), layout);
}

void warpladder_sim_reinterpret(const void* value, std::size_t bytes, const char* layout) {
  if (running == nullptr || !running->values.is_on()) return;
  // Other memory may be out of bounds, and its type is noted when it is loaded.
  const auto address = reinterpret_cast<std::uintptr_t>(value);
  if (running->fiber.on_stack(address) && running->fiber.on_stack(address + bytes - 1)) {
    running->values.reinterpret(value, bytes, layout);
  }
}
