// Bugs in control flow and launches, marked as in memory_faults.cu.
#include <cooperative_groups.h>
#include <unistd.h>

#include "cases.cuh"

__global__ void barrier_on_each_side() {
  if (threadIdx.x % 2 == 0) {  // NOLINT(bugprone-branch-clone)
    // divergent_barrier: two_barriers
    __syncthreads();
  } else {
    __syncthreads();
  }
}
CASE(two_barriers) { barrier_on_each_side<<<1, 64>>>(); }

__global__ void shuffle_down(unsigned active, unsigned mask, int* data) {
  if (threadIdx.x >= active) return;
  // shuffle_outside_mask: source_not_in_mask source_has_left caller_not_in_mask partial_warp
  data[threadIdx.x] = __shfl_down_sync(mask, data[threadIdx.x], 8);
}
CASE(source_not_in_mask) { shuffle_down<<<1, 32>>>(16, 0xffff, zeros(32)); }
CASE(source_has_left) { shuffle_down<<<1, 32>>>(16, kAllLanes, zeros(32)); }
CASE(caller_not_in_mask) { shuffle_down<<<1, 32>>>(32, 0xffff, zeros(32)); }
CASE(partial_warp) { shuffle_down<<<1, 20>>>(32, kAllLanes, zeros(32)); }

__global__ void half_shuffle(int* data) {
  // shuffle_outside_mask: mask_names_idle_lanes
  if (threadIdx.x < 16) data[threadIdx.x] = __shfl_sync(kAllLanes, 1, 0);
  __syncthreads();
}
CASE(mask_names_idle_lanes) { half_shuffle<<<1, 32>>>(zeros(32)); }

__global__ void nothing() {}
void launch_nothing(dim3 grid, dim3 block) {
  // invalid_launch: no_blocks too_many_threads too_many_in_two_dimensions tall_grid
  nothing<<<grid, block>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
}
CASE(no_blocks) { launch_nothing(0, 32); }
CASE(too_many_threads) { launch_nothing(1, 1025); }
CASE(too_many_in_two_dimensions) { launch_nothing(1, {33, 32}); }
CASE(tall_grid) { launch_nothing({1, 65536}, 1); }

__global__ void use_both_kinds() {
  __shared__ char tile[30'000];
  // invalid_launch: too_much_shared_together
  tile[threadIdx.x] = 0;
}
CASE(too_much_shared_together) {
  use_both_kinds<<<1, 32, 20'000>>>();
  EXPECT(cudaDeviceSynchronize() == cudaErrorInvalidValue);
}
CASE(shared_allowed_to_another) {
  cudaFuncSetAttribute(use_both_kinds, cudaFuncAttributeMaxDynamicSharedMemorySize, 100'000);
  use_both_kinds<<<1, 32, 100'000>>>();
  finish();
  // invalid_launch: shared_allowed_to_another
  nothing<<<1, 1, 48 * 1024 + 1>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
}

__global__ void meet(unsigned leavers) {
  if (blockIdx.x < leavers) return;
  // invalid_launch: grid_barrier_in_plain_launch
  // divergent_barrier: block_leaves_grid_barrier
  cooperative_groups::this_grid().sync();
}
void launch_together(unsigned blocks, unsigned leavers) {
  void* arguments[] = {&leavers};
  // invalid_launch: too_many_to_cooperate
  cudaLaunchCooperativeKernel(meet, blocks, 1024, arguments);
}
CASE(grid_barrier_in_plain_launch) { meet<<<2, 32>>>(0); }
CASE(block_leaves_grid_barrier) { launch_together(3, 1); }
CASE(too_many_to_cooperate) { launch_together(300, 0); }

__global__ void use_wide_tile() {
  // unsupported: tile_of_two_warps
  cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block()).sync();
}
CASE(tile_of_two_warps) { use_wide_tile<<<1, 64>>>(); }

__global__ void use_huge_tile() {
  __shared__ float tile[128][128];
  // invalid_launch: too_much_static_shared
  tile[0][threadIdx.x] = 0;
}
CASE(too_much_static_shared) { use_huge_tile<<<1, 32>>>(); }

__global__ void stride_never_shrinks() {
  // never_ends: endless_loop
  for (unsigned stride = 1; stride < blockDim.x; stride *= 1) __syncthreads();
}
CASE(endless_loop) { stride_never_shrinks<<<8, 64>>>(); }

__global__ void count_down_past_zero(int* data) {
  int sum = 0;
  // never_ends: unsigned_never_below_zero
  for (unsigned at = 7; at >= 0; --at) sum += data[at % 8];
}
CASE(unsigned_never_below_zero) { count_down_past_zero<<<1, 32>>>(zeros(8)); }

__global__ void loop_within_a_loop(int outer, int stride) {
  // clang-format off
  // never_ends: endless_around_finite
  // too_long: long_around_short
  for (int at = 0; at < outer; at += stride) for (int inner = 0; inner < 5; ++inner) continue;
  // clang-format on
}
CASE(endless_around_finite) { loop_within_a_loop<<<2, 32>>>(9, 0); }
CASE(long_around_short) { loop_within_a_loop<<<2, 32>>>(1 << 20, 1); }

__global__ void wait_for_nobody(int* flag) {
  // never_ends: endless_wait
  while (atomicAdd(flag, 0) == 0) continue;
}
CASE(endless_wait) { wait_for_nobody<<<2, 32>>>(zeros(1)); }

__device__ int descend(int depth) {
  // never_ends: endless_recursion
  return depth < 0 ? 0 : descend(depth + 1);
}
__global__ void recurse() { descend(0); }
CASE(endless_recursion) { recurse<<<1, 1>>>(); }

__global__ void divide(int* data) {
  // assertion_failed: failed_assert
  assert(threadIdx.x < 40);
  // crash: division_by_zero
  if (threadIdx.x == 0) data[0] /= data[1];
}
CASE(failed_assert) { divide<<<1, 41>>>(sequence(2)); }
CASE(division_by_zero) { divide<<<1, 1>>>(zeros(2)); }

__global__ void allocate(int** place) {
  // unsupported: heap_in_kernel
  *place = new int;
}
CASE(heap_in_kernel) { allocate<<<1, 1>>>(reinterpret_cast<int**>(zeros(2))); }

__global__ void parent() {
  // unsupported: launch_in_kernel
  nothing<<<1, 1>>>();
}
CASE(launch_in_kernel) { parent<<<1, 1>>>(); }

CASE(fill_on_host) {
  int own[4];
  // wrong_side: fill_on_host
  const cudaError_t status = cudaMemset(own, 0, sizeof(own));
  EXPECT(status == cudaErrorInvalidValue);
}

CASE(host_crash) {
  volatile int* volatile nowhere = nullptr;
  nothing<<<1, 1>>>();
  // crash: host_crash
  *nowhere = 1;  // NOLINT(clang-analyzer-core.NullDereference)
}

CASE(slow_host) {
  // too_long: slow_host
  for (;;) sleep(1);
}

CASE(slow_grid) {
  // too_long: slow_grid
  nothing<<<dim3(1U << 30, 1000), 256>>>();
}
