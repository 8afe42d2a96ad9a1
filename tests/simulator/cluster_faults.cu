// Bugs between the blocks of a cluster, marked as in memory_faults.cu.
#include "clusters.cuh"

enum Slip { kBlockBarrier, kRelaxed, kLeaves, kUnwritten, kNoRank, kPastEnd };

__global__ void read_neighbour(Slip slip, int* seen) {
  __shared__ int own[32];
  const cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  if (slip != kUnwritten) own[threadIdx.x] = 1;
  if (slip == kBlockBarrier) {
    __syncthreads();
  } else {
    slip == kRelaxed ? __cluster_barrier_arrive_relaxed() : __cluster_barrier_arrive();
    cluster.barrier_wait();
  }
  const int rank = slip == kNoRank ? 2 : static_cast<int>(cluster.block_rank() ^ 1);
  // out_of_bounds: no_such_rank
  const int* theirs = cluster.map_shared_rank(own, rank);
  // shared_race: block_barrier_only relaxed_arrival owner_leaves
  // uninitialised_shared_read: neighbour_never_wrote
  // out_of_bounds: past_neighbours_array
  const int value = theirs[threadIdx.x + (slip == kPastEnd ? 1 : 0)];
  if (slip != kLeaves) cluster.sync();
  seen[blockIdx.x * 32 + threadIdx.x] = value;
}
void read_with(Slip slip) { launch_in_clusters(read_neighbour, 10, 2, 32, slip, zeros(320)); }
CASE(block_barrier_only) { read_with(kBlockBarrier); }
CASE(relaxed_arrival) { read_with(kRelaxed); }
CASE(owner_leaves) { read_with(kLeaves); }
CASE(neighbour_never_wrote) { read_with(kUnwritten); }
CASE(no_such_rank) { read_with(kNoRank); }
CASE(past_neighbours_array) { read_with(kPastEnd); }

__global__ void write_to_first(bool waits) {
  __shared__ unsigned slots[4];
  const cg::cluster_group cluster = cg::this_cluster();
  if (waits) cluster.sync();
  // shared_race: owner_not_started two_visitors_write
  cluster.map_shared_rank(slots, 0)[waits ? 0 : cluster.block_rank()] = blockIdx.x;
  cluster.sync();
}
CASE(owner_not_started) { launch_in_clusters(write_to_first, 4, 4, 1, false); }
CASE(two_visitors_write) { launch_in_clusters(write_to_first, 4, 4, 1, true); }

template <int Blocks>
__global__ void __cluster_dims__(Blocks) idle() {}
CASE(ragged_grid) {
  // invalid_launch: ragged_grid
  idle<4><<<6, 1>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidClusterSize);
}
CASE(too_many_blocks) {
  // invalid_launch: too_many_blocks
  idle<9><<<9, 1>>>();
}

__global__ void read_next_cluster(int* data, int* seen) {
  data[blockIdx.x] = 1;
  cg::this_cluster().sync();
  // global_race: barrier_of_another_cluster
  seen[blockIdx.x] = data[blockIdx.x ^ 2];
}
CASE(barrier_of_another_cluster) {
  launch_in_clusters(read_next_cluster, 4, 2, 1, zeros(4), zeros(4));
}

__global__ void one_warp_syncs() {
  // divergent_barrier: some_threads_never_arrive
  if (threadIdx.x < 32) cg::this_cluster().sync();
  __syncthreads();
}
CASE(some_threads_never_arrive) { launch_in_clusters(one_warp_syncs, 2, 2, 64); }

__global__ void only_wait() {
  // divergent_barrier: wait_without_arriving
  cg::this_cluster().barrier_wait();
}
CASE(wait_without_arriving) { launch_in_clusters(only_wait, 2, 2, 32); }

__global__ void map_global(int* data) {
  // out_of_bounds: not_shared_memory
  *cg::this_cluster().map_shared_rank(data, 1) = 0;
}
CASE(not_shared_memory) { launch_in_clusters(map_global, 2, 2, 1, zeros(1)); }
