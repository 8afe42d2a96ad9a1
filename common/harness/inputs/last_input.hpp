// Builds an input, or shares the last one if it is the same. There is one slot for all problems,
// so a card never has to hold two.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeinfo>

#include "cases/trial.hpp"

namespace ladder {

using SharedInput = std::shared_ptr<const void>;

/// `kind` tells apart inputs of one type and workload.
SharedInput last_input(const std::type_info& type, const std::string& kind,
                       const Workload& workload, const std::function<SharedInput()>& build);

template <typename Input, typename Build>
std::shared_ptr<const Input> last_input(const std::string& kind, const Workload& workload,
                                        Build build) {
  return std::static_pointer_cast<const Input>(last_input(
      typeid(Input), kind, workload, [&] { return std::make_shared<const Input>(build()); }));
}

SharedInput last_input(const std::type_info& type, const Workload& workload,
                       const void* (*make)(const Workload&), void (*destroy)(const void*));

/// For an input that is made from its workload alone. Each stage's file compiles this one, so it
/// uses no standard template.
template <typename Input>
SharedInput last_input_of(const Workload& workload) {
  return last_input(
      typeid(Input), workload, [](const Workload& of) -> const void* { return new Input(of); },
      [](const void* input) { delete static_cast<const Input*>(input); });
}

}  // namespace ladder
