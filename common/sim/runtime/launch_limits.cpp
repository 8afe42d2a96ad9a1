#include "runtime/launch_limits.hpp"

#include <algorithm>
#include <map>

#include "runtime/errors.hpp"
#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

constexpr cudaDeviceProp kDevice;
constexpr unsigned kPortableCluster = 8;
/// An H100's. A program may well have a real GPU's number of blocks written into it.
constexpr int kRealMultiprocessors = 132;

const Fault kGridTooTall{
    "invalid_launch", cudaErrorInvalidConfiguration,
    "Only gridDim.x can go into the billions. Count the blocks in x, and work out the row or the "
    "tile from blockIdx.x with / and %; or launch fewer blocks, and let each loop."};

/// What cudaFuncSetAttribute has allowed.
struct Allowance {
  std::size_t dynamic_shared = 0;
  unsigned cluster = kPortableCluster;
};

/// The null kernel, which stands for those whose address is not known, is allowed what any is.
Allowance& allowance_of(const void* kernel) {
  static auto* const allowances = new std::map<const void*, Allowance>;
  return (*allowances)[kernel];
}

std::string check_size(const std::string& what, dim3 size, const int (&most)[3]) {
  const unsigned sides[] = {size.x, size.y, size.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] >= 1 && sides[axis] <= static_cast<unsigned>(most[axis])) continue;
    return what + "." + "xyz"[axis] + " is " + std::to_string(sides[axis]) +
           ", and must be from 1 to " + std::to_string(most[axis]);
  }
  return "";
}

/// Empty if a GPU would take the launch.
std::string why_invalid(const Shape& shape) {
  if (auto why = check_size("gridDim", shape.grid, kDevice.maxGridSize); !why.empty()) return why;
  if (auto why = check_size("blockDim", shape.block, kDevice.maxThreadsDim); !why.empty())
    return why;
  if (volume(shape.block) > kDevice.maxThreadsPerBlock) {
    return "a block has " + std::to_string(volume(shape.block)) + " threads, and may have " +
           std::to_string(kDevice.maxThreadsPerBlock);
  }
  return "";
}

std::string why_cluster_is_invalid(const Shape& shape, unsigned cluster_limit) {
  const auto [x, y, z] = shape.cluster;
  const std::string blocks = std::to_string(volume(shape.cluster));
  if (volume(shape.cluster) == 0 || volume(shape.cluster) > cluster_limit) {
    return "a cluster has " + blocks + " blocks, and may have 1 to " +
           std::to_string(cluster_limit);
  }
  if (shape.grid.x % x == 0 && shape.grid.y % y == 0 && shape.grid.z % z == 0) return "";
  return "a grid of " + std::to_string(volume(shape.grid)) +
         " blocks does not divide into clusters of " + blocks;
}

std::string why_shared_is_invalid(const Shape& shape, const Allowance& allowance) {
  const std::size_t most = std::max(kDevice.sharedMemPerBlock, allowance.dynamic_shared);
  if (shape.shared_bytes <= most) return "";
  return "a block asks for " + std::to_string(shape.shared_bytes) +
         " bytes of shared memory, and may have " + std::to_string(most) +
         " unless cudaFuncSetAttribute allows this kernel more";
}

std::string why_not_resident(const Shape& shape) {
  if (!shape.cooperative) return "";
  const std::uint64_t most =
      std::max(kRealMultiprocessors, settings().multiprocessors) *
      resident_blocks_per_multiprocessor(static_cast<int>(volume(shape.block)), shape.shared_bytes);
  if (volume(shape.grid) <= most) return "";
  return "all " + std::to_string(volume(shape.grid)) +
         " blocks of a cooperative launch must be resident, and even an H100 holds only " +
         std::to_string(most);
}

}  // namespace

void apply_limits(Launch& launch, const Location& location) {
  const LaunchRequest& request = launch.request;
  const Allowance allowance = allowance_of(request.kernel);
  const auto refuse = [&](const Fault& fault, const std::string& why) {
    if (why.empty() || launch.stopped()) return;
    launch.stop({&fault, location, "invalid launch of " + std::string(request.name) + ": " + why});
  };
  // The host may have counted the blocks from incomplete values.
  if (volume(request.shape.grid) == 0 && host_is_misled()) launch.findings.withhold();
  const auto tallest = std::max(request.shape.grid.y, request.shape.grid.z);
  const bool too_tall = tallest > static_cast<unsigned>(kDevice.maxGridSize[1]);
  refuse(too_tall ? kGridTooTall : kInvalidLaunch, why_invalid(request.shape));
  refuse(kSharedNotAllowed, why_shared_is_invalid(request.shape, allowance));
  refuse(kInvalidCluster, why_cluster_is_invalid(request.shape, allowance.cluster));
  refuse(kNotResident, why_not_resident(request.shape));
  const bool opted_in = allowance.dynamic_shared >= request.shape.shared_bytes;
  launch.most_shared = opted_in ? kDevice.sharedMemPerBlockOptin : kDevice.sharedMemPerBlock;
}

cudaError_t set_kernel_attribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const auto lock = lock_device();
  const bool for_shared = attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
  const auto bytes = static_cast<std::size_t>(value);
  if (for_shared && bytes > kDevice.sharedMemPerBlockOptin) return fail(cudaErrorInvalidValue);
  for (Allowance* allowance : {&allowance_of(kernel), &allowance_of(nullptr)}) {
    if (for_shared) allowance->dynamic_shared = std::max(allowance->dynamic_shared, bytes);
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed && value != 0) {
      allowance->cluster = kMostClusterBlocks;
    }
  }
  return cudaSuccess;
}

}  // namespace warpladder_sim
