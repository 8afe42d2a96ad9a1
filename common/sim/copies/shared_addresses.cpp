// The 32-bit addresses by which PTX names shared memory. Here one holds a block, a variable and an
// offset, so that arithmetic on it works as on a GPU.
#include <algorithm>

#include "scheduling/cluster.hpp"

using namespace warpladder_sim;

namespace {

constexpr unsigned kOffsetBits = 19;
constexpr unsigned kVariableBits = 8;
/// The offset of a variable's first byte. It leaves room for a stray address before that.
constexpr std::uintptr_t kFirstByte = 1 << 17;

const Fault kNotShared{"out_of_bounds", cudaErrorIllegalAddress,
                       "Give the instruction what __cvta_generic_to_shared returns for a pointer "
                       "into a __shared__ variable."};

bool lies_in(Space space, const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (device_thread("A test of a pointer's space").fiber.on_stack(address)) return false;
  const Region* region = memory_map().find(address, 1);
  return region != nullptr && region->space == space;
}

}  // namespace

unsigned __isShared(const void* pointer) { return lies_in(Space::kShared, pointer) ? 1 : 0; }
unsigned __isGlobal(const void* pointer) { return lies_in(Space::kGlobal, pointer) ? 1 : 0; }

std::size_t __cvta_generic_to_shared(const void* pointer) {
  Thread& thread = device_thread("__cvta_generic_to_shared");
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const Region* region = memory_map().find(address, 1);
  if (region == nullptr) region = memory_map().nearest(address);
  if (region == nullptr || region->space != Space::kShared) return 0;

  std::vector<const Region*>& known = thread.launch->addressed_variables;
  const Region* variable = region->home != nullptr ? region->home : region;
  const std::size_t number = std::find(known.begin(), known.end(), variable) - known.begin() + 1;
  if (number > known.size()) known.push_back(variable);
  if (number >> kVariableBits != 0) unsupported("the addresses of over 255 shared variables");
  const std::size_t rank = (region->owner != nullptr ? region->owner : thread.block)->rank();
  return ((rank << kVariableBits | number) << kOffsetBits) + kFirstByte + address - region->base;
}

void* __cvta_shared_to_generic(std::size_t address) {
  Thread& thread = device_thread("__cvta_shared_to_generic");
  const std::vector<const Region*>& known = thread.launch->addressed_variables;
  const std::size_t number = (address >> kOffsetBits) % (1U << kVariableBits);
  const std::size_t rank = address >> (kOffsetBits + kVariableBits);
  const Cluster& cluster = thread.block->cluster();
  if (number == 0 || number > known.size() || rank >= cluster.size()) {
    thread.stop(kNotShared, thread.site(__builtin_return_address(0)),
                "uses an address in shared memory that is in no shared variable");
  }
  const Region& variable = *known[number - 1];
  const Region& seen =
      rank == thread.block->rank() ? variable : cluster.block(rank).window(variable);
  return seen.data() + static_cast<std::ptrdiff_t>(address % (1U << kOffsetBits) - kFirstByte);
}
