#include "inputs/last_input.hpp"

namespace ladder {

SharedInput last_input(const std::type_info& type, const std::string& kind,
                       const Workload& workload, const std::function<SharedInput()>& build) {
  struct Slot {
    std::string key;
    SharedInput input;
  };
  static Slot last;
  const std::string key = type.name() + (" " + kind + " " + workload.name());
  const bool can_share = !workload.values && !workload.unfilled;
  if (!can_share || last.key != key) {
    last = {};
    last.input = build();
    if (can_share) last.key = key;
  }
  return last.input;
}

SharedInput last_input(const std::type_info& type, const Workload& workload,
                       const void* (*make)(const Workload&), void (*destroy)(const void*)) {
  return last_input(type, "", workload, [&] { return SharedInput(make(workload), destroy); });
}

}  // namespace ladder
