#include "checking/access.hpp"

namespace warpladder_sim {
namespace {

std::string who_does(const Access& access, const ThreadName& who) {
  return name_in_grid(who) + " " + verb(access.intent) + " " + std::to_string(access.bytes) +
         (access.bytes == 1 ? " byte" : " bytes");
}

std::string where_in(const Access& access, const Region& region) {
  return " at " + region.describe_byte(access.address);
}

}  // namespace

Finding stray_access(const Access& access, const ThreadName& who) {
  constexpr std::uintptr_t kNearNull = 1 << 20;
  const Location location = locate(access.site);
  const std::string action = who_does(access, who);
  if (access.address < kNearNull) {
    return {&kBadPointer, location, action + " through a null pointer", {who}};
  }
  if (const Region* region = memory_map().nearest(access.address)) {
    const Fault* fault = region->freed ? &kBadPointer : &kOutOfBounds;
    return {
        fault, location, action + where_in(access, *region) + ", which is out of bounds", {who}};
  }
  // An unsigned index of -1 is 2^32 - 1.
  Access unwrapped = access;
  unwrapped.address -= std::uintptr_t{access.bytes} << 32;
  const Region* region = memory_map().nearest(unwrapped.address);
  if (region != nullptr && unwrapped.address < region->base) {
    return {&kBelowZero,
            location,
            action + where_in(unwrapped, *region) + ", which is out of bounds",
            {who}};
  }
  return {&kBadPointer,
          location,
          action + " outside all device memory: a host pointer, or an index far out of bounds",
          {who}};
}

Finding misaligned_access(const Access& access, const Region& region, const ThreadName& who) {
  return {&kMisaligned,
          locate(access.site),
          who_does(access, who) + where_in(access, region) +
              ", which is misaligned: not a multiple of " + std::to_string(access.bytes),
          {who}};
}

}  // namespace warpladder_sim
