#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "checking/findings.hpp"
#include "checking/memory_map.hpp"

namespace warpladder_sim {

enum class Intent : std::uint8_t { kRead, kWrite, kAtomicRead, kAtomicWrite, kAtomicUpdate };

struct Access {
  std::uintptr_t address;
  std::size_t bytes;
  Intent intent;
  Site site;
  /// A struct copy, in which some bytes may be padding that nobody need have written.
  bool may_be_padding = false;
  bool is_volatile = false;
  Use use = Use::kData;
  Ordering ordering = {};
  std::uint32_t agent = 0;  ///< of an asynchronous copy; see Checker::agent
};

inline bool reads(Intent intent) {
  return intent != Intent::kWrite && intent != Intent::kAtomicWrite;
}
inline bool writes(Intent intent) {
  return intent != Intent::kRead && intent != Intent::kAtomicRead;
}
inline bool is_atomic(Intent intent) { return intent != Intent::kRead && intent != Intent::kWrite; }

inline const char* verb(Intent intent) {
  if (intent == Intent::kAtomicUpdate) return "updates";
  return intent == Intent::kRead || intent == Intent::kAtomicRead ? "reads" : "writes";
}

/// "thread 5 of block 3 reads 4 bytes".
std::string who_does(const Access& access, const ThreadName& who);

Witness witness(const Access& access, const Region& region, const ThreadName& who);

/// The findings for an access that no region holds, and for one that is not aligned.
Finding stray_access(const Access& access, const ThreadName& who);
Finding misaligned_access(const Access& access, const Region& region, const ThreadName& who);

}  // namespace warpladder_sim
