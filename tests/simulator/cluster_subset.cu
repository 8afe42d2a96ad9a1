// Right programs that use clusters.
#include "clusters.cuh"

__global__ void pass_round(int* seen) {
  __shared__ int own[64];
  const cg::cluster_group cluster = cg::this_cluster();
  const int next = static_cast<int>((cluster.block_rank() + 1) % cluster.num_blocks());
  own[threadIdx.x] = static_cast<int>(blockIdx.x * 64 + threadIdx.x);
  for (int round = 0; round < 2; ++round) {
    cluster.sync();
    const int value = cluster.map_shared_rank(own, next)[63 - threadIdx.x];
    cluster.sync();
    own[threadIdx.x] = value;
  }
  seen[blockIdx.x * 64 + threadIdx.x] = own[threadIdx.x];
}
CASE(blocks_read_their_neighbours) {
  for (const int size : {1, 3, 8}) {
    int* seen = zeros(24 * 64);
    EXPECT(launch_in_clusters(pass_round, 24, size, 64, seen) == cudaSuccess);
    finish();
    for (int at = 0; at < 24 * 64; ++at) {
      const int block = at / 64;
      EXPECT(seen[at] == (block / size * size + (block + 2) % size) * 64 + at % 64);
    }
  }
}

// The first barrier orders no memory: it only shows that every block has started.
__global__ void tell_everyone(int* totals) {
  __shared__ int told[16];
  __cluster_barrier_arrive_relaxed();
  const unsigned blocks = __clusterSizeInBlocks();
  __cluster_barrier_wait();
  if (threadIdx.x < blocks) {
    static_cast<int*>(__cluster_map_shared_rank(told, threadIdx.x))[__clusterRelativeBlockRank()] =
        static_cast<int>(blockIdx.x);
  }
  cg::sync(cg::this_cluster());
  for (unsigned rank = 0; rank < blocks && threadIdx.x == 40; ++rank)
    totals[blockIdx.x] += told[rank];
}
CASE(blocks_write_to_each_other) {
  int* totals = zeros(32);
  cudaFuncSetAttribute(tell_everyone, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  EXPECT(launch_in_clusters(tell_everyone, 32, 16, 64, totals) == cudaSuccess);
  finish();
  for (int block = 0; block < 32; ++block) EXPECT(totals[block] == (block < 16 ? 120 : 376));
}

__global__ void count_across(int* counts) {
  extern __shared__ int bins[];
  const cg::cluster_group cluster = cg::this_cluster();
  bins[threadIdx.x] = 0;
  cluster.sync();
  atomicAdd(cluster.map_shared_rank(bins, static_cast<int>(threadIdx.x % 4)) + threadIdx.x / 4, 1);
  cluster.sync();
  counts[cluster.thread_rank()] = bins[threadIdx.x];
}
CASE(atomics_reach_dynamic_shared_memory) {
  int* counts = zeros(128);
  launch_in_clusters(count_across, 4, 4, 32, counts);
  finish();
  for (int at = 0; at < 128; ++at) EXPECT(counts[at] == (at % 32 < 8 ? 4 : 0));
}

template <int Across>
__global__ void __cluster_dims__(Across, 2) find_place(int* ranks) {
  const dim3 within = cg::this_cluster().block_index();
  assert(blockIdx.x == __clusterIdx().x * Across + within.x && blockIdx.y % 2 == within.y);
  assert(__clusterGridDimInClusters().y == 2);
  atomicAdd(&ranks[blockIdx.y * gridDim.x + blockIdx.x],
            static_cast<int>(cg::this_cluster().block_rank()));
}
CASE(a_kernel_declares_its_cluster) {
  int* ranks = zeros(24);
  find_place<3><<<dim3(6, 4), 1>>>(ranks);
  finish();
  for (int at = 0; at < 24; ++at) EXPECT(ranks[at] == at / 6 % 2 * 3 + at % 3);
}

__global__ void swap_through_global(int* data) {
  if (threadIdx.x >= 32) return;
  data[blockIdx.x * 32 + threadIdx.x] = static_cast<int>(blockIdx.x);
  cg::this_cluster().sync();
  assert(data[(blockIdx.x ^ 1) * 32 + 31 - threadIdx.x] == static_cast<int>(blockIdx.x ^ 1));
}
CASE(the_barrier_orders_global_memory_and_excuses_leavers) {
  launch_in_clusters(swap_through_global, 20, 2, 64, zeros(640));
  finish();
}

__global__ void flag_in_neighbour() {
  __shared__ int data;
  __shared__ int flag;
  const cg::cluster_group cluster = cg::this_cluster();
  flag = 0;
  cluster.sync();
  if (cluster.block_rank() == 0) {
    *cluster.map_shared_rank(&data, 1) = 7;
    __threadfence();
    atomicExch(cluster.map_shared_rank(&flag, 1), 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) continue;
    __threadfence();
    assert(data == 7);
  }
  cluster.sync();
}
CASE(a_flag_in_shared_memory_orders_two_blocks) {
  launch_in_clusters(flag_in_neighbour, 6, 2, 1);
  finish();
}

__global__ void find_architecture(int* architecture) { *architecture = __CUDA_ARCH__; }
CASE(the_device_says_that_it_has_clusters) {
  int* architecture = zeros(1);
  find_architecture<<<1, 1>>>(architecture);
  finish();
  cudaDeviceProp device;
  cudaFuncAttributes kernel{};
  cudaGetDeviceProperties(&device, 0);
  cudaFuncGetAttributes(&kernel, find_architecture);
  EXPECT(*architecture == 900 && kernel.ptxVersion == 90);
  EXPECT(device.major == 9 && device.minor == 0 && device.clusterLaunch == 1);
}
