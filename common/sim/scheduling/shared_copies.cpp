#include "scheduling/shared_copies.hpp"

#include <algorithm>

namespace warpladder_sim {

SharedCopies::~SharedCopies() {
  for (const auto& [variable, copy] : copies_) {
    if (copy.window != nullptr) memory_map().close_window(*copy.window);
  }
}

const Region& SharedCopies::window(const Region& variable, Block& owner) {
  Copy& copy = copies_[&variable];
  if (copy.window == nullptr) {
    copy.window = &memory_map().open_window(variable, owner);
    std::copy(copy.bytes.begin(), copy.bytes.end(), copy.window->data());
  }
  return *copy.window;
}

void SharedCopies::swap_out() {
  for (auto& [variable, copy] : copies_) {
    if (copy.window != nullptr) {
      std::copy_n(variable->data(), variable->bytes, copy.window->data());
    } else {
      copy.bytes.assign(variable->data(), variable->data() + variable->bytes);
    }
  }
}

void SharedCopies::swap_in() const {
  for (const auto& [variable, copy] : copies_) {
    if (copy.window != nullptr) {
      std::copy_n(copy.window->data(), variable->bytes, variable->data());
    } else {
      std::copy(copy.bytes.begin(), copy.bytes.end(), variable->data());
    }
  }
}

}  // namespace warpladder_sim
