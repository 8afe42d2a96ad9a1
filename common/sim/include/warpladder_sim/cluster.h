// What the threads of a cluster of blocks can ask. cooperative_groups.h builds on these.
#pragma once

#include "vector_types.h"

void* __cluster_map_shared_rank(const void* variable, unsigned rank);
unsigned __clusterRelativeBlockRank();
unsigned __clusterSizeInBlocks();
dim3 __clusterDim();
dim3 __clusterRelativeBlockIdx();
dim3 __clusterIdx();
dim3 __clusterGridDimInClusters();
void __cluster_barrier_arrive();
void __cluster_barrier_arrive_relaxed();
void __cluster_barrier_wait();

namespace warpladder_sim {

/// The translator starts a kernel that has `__cluster_dims__` with a call of this.
void declare_cluster(unsigned x = 0, unsigned y = 1, unsigned z = 1);

}  // namespace warpladder_sim
