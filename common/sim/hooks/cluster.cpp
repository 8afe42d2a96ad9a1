// What a kernel can ask of its cluster.
#include "scheduling/cluster.hpp"

#include "checking/dynamic_shared.hpp"

using namespace warpladder_sim;

namespace {

Thread& caller() { return device_thread("A function of a cluster"); }

void arrive(bool releases, const void* return_address) {
  Thread& thread = caller();
  thread.block->cluster().arrive(thread, releases, thread.site(return_address));
}

}  // namespace

void warpladder_sim::declare_cluster(unsigned x, unsigned y, unsigned z) {
  Launch& launch = *caller().launch;
  const dim3 given = launch.request.shape.cluster;
  if (x == 0 || (given.x == x && given.y == y && given.z == z)) return;
  launch.declared_cluster = {x, y, z};
  launch.status = cudaErrorInvalidClusterSize;
  for (;;) caller().wait(State::kReady);
}

unsigned __clusterRelativeBlockRank() { return caller().block->rank(); }
unsigned __clusterSizeInBlocks() { return caller().block->cluster().size(); }
dim3 __clusterDim() { return caller().launch->request.shape.cluster; }
dim3 __clusterRelativeBlockIdx() { return unravel(__clusterRelativeBlockRank(), __clusterDim()); }
dim3 __clusterGridDimInClusters() { return clusters_in(caller().launch->request.shape); }
dim3 __clusterIdx() {
  const uint3 block = caller().block->index();
  const dim3 size = __clusterDim();
  return {block.x / size.x, block.y / size.y, block.z / size.z};
}

void __cluster_barrier_arrive() { arrive(true, __builtin_return_address(0)); }
void __cluster_barrier_arrive_relaxed() { arrive(false, __builtin_return_address(0)); }

void __cluster_barrier_wait() {
  Thread& thread = caller();
  const Site site = thread.site(__builtin_return_address(0));
  thread.record(Operation::kBarrier, site);
  thread.block->cluster().wait(thread, site);
}

void* __cluster_map_shared_rank(const void* variable, unsigned rank) {
  Thread& thread = caller();
  const Site site = thread.site(__builtin_return_address(0));
  const Cluster& cluster = thread.block->cluster();
  const auto address = reinterpret_cast<std::uintptr_t>(variable);
  const Region* region = memory_map().find(address, 1);
  if (region == nullptr) stop_if_shared_is_short(thread, {address, 1, Intent::kRead, site});
  if (region == nullptr || region->space != Space::kShared) {
    thread.stop(kOutsideCluster, site, "maps an address that is in no shared variable");
  }
  if (rank >= cluster.size()) {
    thread.stop(kOutsideCluster, site,
                "maps the shared memory of rank " + std::to_string(rank) +
                    ", but its cluster's last rank is " + std::to_string(cluster.size() - 1));
  }
  const Region& home = region->home != nullptr ? *region->home : *region;
  const Region& mapped = rank == thread.block->rank() ? home : cluster.block(rank).window(home);
  return mapped.data() + (address - region->base);
}
