#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace warpladder_sim {

/// Gives each different record a number that is small enough for a shadow. `key()` tells them
/// apart.
template <typename Record>
class Numbering {
 public:
  static std::uint32_t number_of(const Record& record) {
    Numbering& all = instance();
    const auto [entry, is_new] = all.numbers_.try_emplace(record.key(), all.records_.size());
    if (is_new) all.records_.push_back(record);
    return entry->second;
  }
  static Record record_of(std::uint32_t number) { return instance().records_[number]; }

 private:
  static Numbering& instance() {
    static auto* const all = new Numbering;  // never freed: destructors of globals may still launch
    return *all;
  }

  std::map<decltype(Record().key()), std::uint32_t> numbers_;
  std::vector<Record> records_;
};

}  // namespace warpladder_sim
