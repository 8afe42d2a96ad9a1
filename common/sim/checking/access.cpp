#include "checking/access.hpp"

namespace warpladder_sim {
namespace {

Finding about(const Fault& fault, const Access& access, const Region& region, const ThreadName& who,
              const std::string& why) {
  return {
      &fault,
      locate(access.site),
      who_does(access, who) + " at " + region.describe_byte(access.address) + ", which is " + why,
      {who},
      std::nullopt,
      {witness(access, region, who)}};
}

}  // namespace

std::string who_does(const Access& access, const ThreadName& who) {
  return name_in_grid(who) + " " + verb(access.intent) + " " + std::to_string(access.bytes) +
         (access.bytes == 1 ? " byte" : " bytes");
}

Witness witness(const Access& access, const Region& region, const ThreadName& who) {
  return {who,
          locate(access.site),
          verb(access.intent),

          region.bytes,
          static_cast<std::int64_t>(access.address - region.base),
          access.bytes};
}

Finding stray_access(const Access& access, const ThreadName& who) {
  constexpr std::uintptr_t kNearNull = 1 << 20;
  const Location location = locate(access.site);
  const std::string action = who_does(access, who);
  if (access.address < kNearNull) {
    return {&kBadPointer, location, action + " through a null pointer", {who}};
  }
  if (const Region* region = memory_map().nearest(access.address)) {
    return about(region->freed ? kBadPointer : kOutOfBounds, access, *region, who, "out of bounds");
  }
  // An unsigned index of -1 is 2^32 - 1.
  Access unwrapped = access;
  unwrapped.address -= std::uintptr_t{access.bytes} << 32;
  const Region* region = memory_map().nearest(unwrapped.address);
  if (region != nullptr && unwrapped.address < region->base) {
    return about(kBelowZero, unwrapped, *region, who, "out of bounds");
  }
  // Where no shadow has followed an overflow, as in a block outside the sample, its mark is an
  // address 2^32 elements before the second half of an array that an int cannot count.
  const std::uintptr_t aim = access.address + (std::uintptr_t{access.bytes} << 32);
  region = memory_map().find(aim, access.bytes);
  if (region != nullptr && (aim - region->base) / access.bytes > INT32_MAX) {
    return about(kIndexOverflow, access, *region, who,
                 "where a signed 32-bit index leads if it overflows on its way to byte " +
                     std::to_string(aim - region->base));
  }
  return {&kBadPointer,
          location,
          action + " outside all device memory: a host pointer, or an index far out of bounds",
          {who}};
}

Finding misaligned_access(const Access& access, const Region& region, const ThreadName& who) {
  return about(kMisaligned, access, region, who,
               "misaligned: not a multiple of " + std::to_string(access.bytes));
}

}  // namespace warpladder_sim
