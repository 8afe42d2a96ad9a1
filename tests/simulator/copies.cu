// Asynchronous copies and their barriers, in every form. A case that no comment marks is right;
// the others are marked as in memory_faults.cu.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <warpladder/detail/blocks/cluster.cuh>
#include <warpladder/detail/tile/bulk_copy.cuh>

#include "clusters.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr unsigned kThreads = 64;
constexpr unsigned kTiles = 6;
constexpr unsigned kBytes = kThreads * sizeof(int);

enum Slip {
  kNone,
  kNoWait,
  kBarrierForWait,
  kOneWaits,
  kOldParity,
  kTestsOnce,
  kEarlyRefill,
  kEarlyWrite,
  kTooManyBytes,
  kTooFewArrivals,
  kTooManyArrivals,
  kOddAddress,
  kOddSize,
  kPastInput,
  kPastSlot,
  kNoInit,
  kNoBarrier,
};

/// Every kernel here turns each tile of its input round.
template <typename Kernel>
void reverse_with(Kernel kernel, Slip slip = kNone) {
  const int* input = sequence(kTiles * kThreads);
  int* output = zeros(kTiles * kThreads);
  kernel<<<1, kThreads>>>(slip, input, output);
  if (slip != kNone && slip != kOneWaits) return;
  finish();
  for (int at = 0; at < int{kTiles * kThreads}; ++at) EXPECT(output[at] == (at ^ (kThreads - 1)));
}

__device__ unsigned opposite() { return kThreads - 1 - threadIdx.x; }

__global__ void library_ring(Slip slip, const int* input, int* output) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(16) int slots[2][kThreads];
  __shared__ unsigned tile_in[2];
  __shared__ warpladder::detail::Landing landings[2];
  const auto fill = [&](unsigned tile) {
    const unsigned slot = tile % 2;
    tile_in[slot] = tile;
    landings[slot].expect(tile < kTiles ? kBytes : 0);
    for (unsigned at = 0; tile < kTiles && at < kThreads; at += kThreads / 2) {
      landings[slot].copy(slots[slot] + at, input + tile * kThreads + at, kBytes / 2);
    }
  };
  if (threadIdx.x == 0) {
    for (auto& landing : landings) landing.prepare(1);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned tile = 0; tile < 2; ++tile) fill(tile);
  }
  for (unsigned turn = 0;; ++turn) {
    landings[turn % 2].wait(turn / 2);
    const unsigned tile = tile_in[turn % 2];
    if (tile >= kTiles) return;
    output[tile * kThreads + threadIdx.x] = slots[turn % 2][opposite()];
    slots[turn % 2][opposite()] = slip;
    warpladder::detail::Landing::give_to_copies();
    __syncthreads();
    if (threadIdx.x == 0) fill(turn + 2);
  }
#endif
}
CASE(ring_of_the_library) { reverse_with(library_ring); }

__global__ void bulk_loads(Slip slip, const int* input, int* output) {
  __shared__ alignas(16) int slot[kThreads];
  __shared__ std::uint64_t landed;
  if (threadIdx.x == 0 && slip != kNoInit) {
    ptx::mbarrier_init(&landed, slip == kTooFewArrivals ? 2 : 1);
    ptx::fence_proxy_async(ptx::space_shared);
  }
  if (slip != kNoBarrier) __syncthreads();
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    if (threadIdx.x == 0 || slip == kTooManyArrivals) {
      // uninitialised_shared_read: barrier_never_initialised
      // divergent_barrier: every_thread_announces
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &landed,
                                     kBytes + (slip == kTooManyBytes ? 16 : 0));
      const int* from = input + tile * kThreads + (slip == kOddAddress ? 1 : 0);
      // misaligned_access: odd_address odd_size
      // out_of_bounds: copy_past_input copy_past_slot
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, slot + (slip == kPastSlot ? 4 : 0),
                         from + (slip == kPastInput ? 4 : 0), kBytes - (slip == kOddSize ? 4 : 0),
                         &landed);
    }
    // read_before_wait: write_before_wait
    if (slip == kEarlyWrite && threadIdx.x == 0) slot[0] = -1;
    if (slip == kEarlyWrite) return;
    const bool waits = slip == kOneWaits ? threadIdx.x == 40 : slip != kBarrierForWait;
    const unsigned parity = slip == kOldParity ? 0 : tile % 2;
    // never_ends: too_many_bytes_announced too_few_arrivals
    // shared_race: no_barrier_after_init
    while (waits && !ptx::mbarrier_try_wait_parity(&landed, parity) && slip != kTestsOnce) {
    }
    if (slip == kBarrierForWait || slip == kOneWaits) __syncthreads();
    // read_before_wait: barrier_for_wait old_parity tests_only_once
    // shared_race: refill_while_read
    output[tile * kThreads + threadIdx.x] = slot[opposite()];
    if (slip == kBarrierForWait || slip == kTestsOnce || (slip == kOldParity && tile == 1)) return;
    if (slip != kEarlyRefill) __syncthreads();
  }
}
CASE(bulk_loads) { reverse_with(bulk_loads); }
CASE(one_thread_waits_for_all) { reverse_with(bulk_loads, kOneWaits); }
CASE(barrier_for_wait) { reverse_with(bulk_loads, kBarrierForWait); }
CASE(old_parity) { reverse_with(bulk_loads, kOldParity); }
CASE(tests_only_once) { reverse_with(bulk_loads, kTestsOnce); }
CASE(refill_while_read) { reverse_with(bulk_loads, kEarlyRefill); }
CASE(write_before_wait) { reverse_with(bulk_loads, kEarlyWrite); }
CASE(too_many_bytes_announced) { reverse_with(bulk_loads, kTooManyBytes); }
CASE(too_few_arrivals) { reverse_with(bulk_loads, kTooFewArrivals); }
CASE(every_thread_announces) { reverse_with(bulk_loads, kTooManyArrivals); }
CASE(odd_address) { reverse_with(bulk_loads, kOddAddress); }
CASE(odd_size) { reverse_with(bulk_loads, kOddSize); }
CASE(copy_past_input) { reverse_with(bulk_loads, kPastInput); }
CASE(copy_past_slot) { reverse_with(bulk_loads, kPastSlot); }
CASE(barrier_never_initialised) { reverse_with(bulk_loads, kNoInit); }
CASE(no_barrier_after_init) { reverse_with(bulk_loads, kNoBarrier); }

__global__ void there_and_back(Slip slip, const int* input, int* output) {
  __shared__ alignas(16) int loaded[kThreads];
  __shared__ alignas(16) int turned[kThreads];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, kThreads);
  __syncthreads();
  for (unsigned first = 0; first < kTiles * kThreads; first += kThreads) {
    if (threadIdx.x == 0) {
      cuda::device::memcpy_async_tx(loaded, input + first, cuda::aligned_size_t<16>(kBytes),
                                    barrier);
    }
    barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, threadIdx.x == 0 ? kBytes : 0));
    // shared_race: source_reused_before_wait
    turned[threadIdx.x] = loaded[opposite()];
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x != 0) continue;
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, output + first, turned, +kBytes);
    ptx::cp_async_bulk_commit_group();
    if (slip != kNoWait) ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    // read_before_wait: stored_bytes_read_early
    if (slip == kEarlyWrite) assert(output[first] >= 0);
  }
}
CASE(bulk_stores) { reverse_with(there_and_back); }
CASE(source_reused_before_wait) { reverse_with(there_and_back, kNoWait); }
CASE(stored_bytes_read_early) { reverse_with(there_and_back, kEarlyWrite); }

__global__ void with_barrier(Slip slip, const int* input, int* output) {
  __shared__ alignas(16) int slot[kThreads];
  __shared__ Barrier barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    const int* from = input + tile * kThreads;
    if (tile % 3 == 0) cuda::memcpy_async(block, slot, from, kBytes, barrier);
    if (tile % 3 == 1) {
      cuda::memcpy_async(block, slot, from, cuda::aligned_size_t<16>(kBytes), barrier);
    }
    if (tile % 3 == 2) cuda::memcpy_async(slot + threadIdx.x, from + threadIdx.x, 4, barrier);
    (void)barrier.arrive();
    if (slip != kNoWait) barrier.wait_parity(false);
    // read_before_wait: arrival_without_wait
    output[tile * kThreads + threadIdx.x] = slot[opposite()];
    if (slip == kNoWait) return;
    barrier.arrive_and_wait();
  }
}
CASE(memcpy_async_with_barrier) { reverse_with(with_barrier); }
CASE(arrival_without_wait) { reverse_with(with_barrier, kNoWait); }

__global__ void count_phases(int* phases) {
  const auto count = [phases] { ++*phases; };
  using Counting = cuda::barrier<cuda::thread_scope_block, decltype(count)>;
  __shared__ alignas(Counting) char storage[sizeof(Counting)];
  if (threadIdx.x == 0) new (storage) Counting(kThreads, count);
  __syncthreads();
  Counting& barrier = *reinterpret_cast<Counting*>(storage);
  if (threadIdx.x >= 40) return barrier.arrive_and_drop();
  for (int phase = 1; phase <= 3; ++phase) {
    barrier.arrive_and_wait();
    assert(*phases == phase);
  }
}
CASE(completion_function) {
  count_phases<<<1, kThreads>>>(zeros(1));
  finish();
}

/// The first warp produces, and the second consumes.
__global__ void with_roles(Slip slip, const int* input, int* output) {
  __shared__ int slots[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  const bool produces = threadIdx.x < 32;
  auto pipeline = cuda::make_pipeline(
      block, &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(cg::tiled_partition<32>(block), slots[tile % 2], input + tile * kThreads,
                         kBytes, pipeline);
      pipeline.producer_commit();
      continue;
    }
    pipeline.consumer_wait();
    if (slip == kEarlyRefill) pipeline.consumer_release();
    for (unsigned at = threadIdx.x % 32; at < kThreads; at += 32) {
      // shared_race: released_before_read
      output[tile * kThreads + at] = slots[tile % 2][kThreads - 1 - at];
    }
    if (slip != kEarlyRefill) pipeline.consumer_release();
  }
}
CASE(pipeline_of_a_block) { reverse_with(with_roles); }
CASE(released_before_read) { reverse_with(with_roles, kEarlyRefill); }

__global__ void with_own_pipeline(Slip slip, const int* input, int* output) {
  __shared__ int slots[kTiles][kThreads];
  auto pipeline = cuda::make_pipeline();
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&slots[tile][threadIdx.x], input + tile * kThreads + opposite(), sizeof(int),
                       pipeline);
    pipeline.producer_commit();
  }
  if (slip == kNoWait) cuda::pipeline_consumer_wait_prior<1>(pipeline);
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    if (slip != kNoWait) pipeline.consumer_wait();
    // read_before_wait: newest_group_not_awaited
    output[tile * kThreads + threadIdx.x] = slots[tile][threadIdx.x];
    pipeline.consumer_release();
  }
}
CASE(pipeline_of_a_thread) { reverse_with(with_own_pipeline); }
CASE(newest_group_not_awaited) { reverse_with(with_own_pipeline, kNoWait); }

__global__ void with_primitives(Slip slip, const int* input, int* output) {
  __shared__ int2 slots[kTiles][kThreads];
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    int2* pair = &slots[tile][threadIdx.x];
    __pipeline_memcpy_async(&pair->x, input + tile * kThreads + threadIdx.x, 4);
    __pipeline_memcpy_async(&pair->y, input, 4, 4);
    __pipeline_commit();
  }
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    __pipeline_wait_prior(kTiles - 1 - tile);
    if (slip != kNoBarrier) __syncthreads();
    // read_before_wait: only_own_copies_awaited
    const int2 pair = slots[tile][opposite()];
    output[tile * kThreads + threadIdx.x] = pair.x + pair.y;
  }
}
CASE(pipeline_primitives) { reverse_with(with_primitives); }
CASE(only_own_copies_awaited) { reverse_with(with_primitives, kNoBarrier); }

__global__ void with_groups(Slip /*slip*/, const int* input, int* output) {
  __shared__ int slots[2][kThreads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, slots[0], input, sizeof(slots[0]));
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    if (const unsigned next = tile + 1; next < kTiles) {
      cg::memcpy_async(block, slots[next % 2], blockDim.x, input + next * kThreads, 2 * kThreads);
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    output[tile * kThreads + threadIdx.x] = slots[tile % 2][opposite()];
    block.sync();
  }
}
CASE(cooperative_copies) { reverse_with(with_groups); }

__global__ void in_ptx(Slip /*slip*/, const int* input, int* output) {
  __shared__ int slot[kThreads];
  __shared__ std::uint64_t filled;
  const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&filled));
  const auto start = static_cast<unsigned>(__cvta_generic_to_shared(slot));
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(barrier));
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    __syncthreads();
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;\n\tcp.async.wait_all;" ::"r"(
                     start + 4 * threadIdx.x),
                 "l"(input + tile * kThreads + threadIdx.x)
                 : "memory");
    asm volatile(
        "{ .reg .pred P1; mbarrier.arrive.shared::cta.b64 _, [%0];\n"
        "AGAIN: mbarrier.try_wait.parity.shared::cta.b64 P1, [%0], %1;\n"
        "@P1 bra DONE; bra AGAIN; DONE: }" ::"r"(barrier),
        "r"(tile % 2)
        : "memory");
    output[tile * kThreads + threadIdx.x] = slot[opposite()];
  }
}
CASE(inline_ptx) { reverse_with(in_ptx); }

__global__ void deliver_ranks(Slip slip) {
#if __CUDA_ARCH__ >= 900
  namespace detail = warpladder::detail;
  __shared__ detail::ClusterValues<unsigned, 2> values;
  const unsigned rank = detail::join_cluster(2, values).rank;
  if (slip == kNone) {
    detail::tell_cluster(2, values, rank, rank + 1);
  } else {
    __cluster_barrier_wait();
    if (threadIdx.x < 2) detail::deliver(threadIdx.x, values.of_warps + rank, &values.counter, 1U);
    if (slip == kNoWait) return;
    cg::this_cluster().sync();
  }
  // read_before_wait: delivery_not_awaited
  assert(values.of_warps[1 - rank] == 2 - rank || slip != kNone);
#endif
}
CASE(delivery_in_a_cluster) { launch_in_clusters(deliver_ranks, 6, 2, 32, kNone); }
CASE(delivery_not_awaited) { launch_in_clusters(deliver_ranks, 6, 2, 32, kBarrierForWait); }
CASE(receiver_leaves) { launch_in_clusters(deliver_ranks, 6, 2, 32, kNoWait); }

__global__ void add_pairs(const float2* input, float* output) {
  __shared__ float2 pairs[32];
  cg::memcpy_async(cg::this_thread_block(), pairs, input, sizeof(pairs));
  cg::wait(cg::this_thread_block());
  output[threadIdx.x] = pairs[threadIdx.x].x + pairs[threadIdx.x].y;
}
CASE(sum_of_copied_pairs) {
  add_pairs<<<1, 32>>>(reinterpret_cast<float2*>(sequence<float>(64)), zeros<float>(32));
}
