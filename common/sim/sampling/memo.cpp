#include "sampling/memo.hpp"

#include <algorithm>
#include <string_view>

#include "sampling/budget.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kLargestKept = std::size_t{4} << 20;
constexpr std::size_t kBytesInAStep = 64;

std::string_view contents(const Region& region) { return {region.data(), region.bytes}; }

}  // namespace

std::optional<Memo> Memo::begin(const Footprint& expected) {
  Memo memo;
  memo.expected_ = expected.entries();
  for (const auto& [identity, written] : memo.expected_) {
    const Region* region = memory_map().find_by_identity(identity);
    if (region == nullptr) return std::nullopt;
    const Footprint::Entry opposite{identity, !written};
    const bool updated = std::count(memo.expected_.begin(), memo.expected_.end(), opposite) != 0;
    if (region->bytes > kLargestKept && (updated || region->open_to_host())) return std::nullopt;
    Entry& entry = memo.entries_.emplace_back(Entry{identity, written});
    if (region->bytes <= kLargestKept) entry.before = contents(*region);
  }
  return memo;
}

bool Memo::finish(const Footprint& actual) {
  const std::vector<Footprint::Entry>& touched = actual.entries();
  if (!std::is_permutation(touched.begin(), touched.end(), expected_.begin(), expected_.end())) {
    return false;
  }
  for (Entry& entry : entries_) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    if (region == nullptr || region->incomplete) return false;
    entry.changed = region->changed;
    if (entry.written && !entry.before.empty()) entry.after = contents(*region);
  }
  return true;
}

bool Memo::apply() const {
  for (const Entry& entry : entries_) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    if (region == nullptr || region->incomplete) return false;
    budget.spend({}, {entry.before.size() / kBytesInAStep, 0});
    if (entry.before.empty() ? region->changed != entry.changed
                             : contents(*region) != entry.before) {
      return false;
    }
  }
  for (const Entry& entry : entries_) {
    if (entry.after.empty()) continue;
    const Region& region = *memory_map().find_by_identity(entry.identity);
    std::copy(entry.after.begin(), entry.after.end(), region.data());
    memory_map().mark_written(region.data(), region.bytes);
    note_change(region);
  }
  return true;
}

}  // namespace warpladder_sim
