// What kernels may use. Each case checks its own values, and must raise no finding.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <math_constants.h>

#include <cuda/atomic>

#include "cases.cuh"

namespace cg = cooperative_groups;

__global__ void number_threads(int* visits) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  visits[block * blockDim.x * blockDim.y * blockDim.z + thread] += 1;
  assert(__shfl_sync(__activemask(), thread, 0) == thread / warpSize * warpSize);
}
CASE(three_dimensions) {
  constexpr int kThreads = 2 * 3 * 4 * 5 * 3 * 7;
  int* visits = zeros(kThreads);
  number_threads<<<dim3(2, 3, 4), dim3(5, 3, 7)>>>(visits);
  finish();
  for (int index = 0; index < kThreads; ++index) EXPECT(visits[index] == 1);
}

__global__ void use_shuffles() {
  const int lane = static_cast<int>(threadIdx.x % 32);
  assert(__shfl_sync(kAllLanes, lane, 5) == 5);
  assert(__shfl_sync(kAllLanes, lane, 9, 8) == lane / 8 * 8 + 1);
  assert(__shfl_up_sync(kAllLanes, lane * 0.5, 3) == (lane < 3 ? lane : lane - 3) * 0.5);
  assert(__shfl_down_sync(kAllLanes, lane, 2, 16) == (lane % 16 < 14 ? lane + 2 : lane));
  assert(__shfl_xor_sync(kAllLanes, 1LL << lane << 20, 1) == 1LL << (lane ^ 1) << 20);
  if (lane < 4) assert(__shfl_xor_sync(0xf, lane, 3) == 3 - lane);
}
CASE(shuffles) { use_shuffles<<<2, 64>>>(); }

__global__ void use_votes() {
  const int lane = static_cast<int>(threadIdx.x % 32);
  assert(__ballot_sync(kAllLanes, lane % 2) == 0xaaaaaaaa);
  assert(__any_sync(kAllLanes, lane == 7) && !__all_sync(kAllLanes, lane != 7));
  assert(__match_any_sync(kAllLanes, lane / 8) == 0xffU << lane / 8 * 8);
  assert(__reduce_add_sync(kAllLanes, lane) == 496 && __reduce_min_sync(kAllLanes, -lane) == -31);
  assert(__reduce_max_sync(kAllLanes, 0U - lane) == kAllLanes);
  assert(__reduce_or_sync(kAllLanes, lane) == 31 && __reduce_and_sync(kAllLanes, lane | 2) == 2);
  if (lane % 4 == 0) assert(__activemask() == 0x11111111);
  assert(__syncthreads_count(threadIdx.x < 40) == 40);
  assert(__syncthreads_or(threadIdx.x == 63) && !__syncthreads_and(threadIdx.x != 63));
}
CASE(votes) { use_votes<<<2, 64>>>(); }

struct Totals {
  int sum = 0, least = 999, most = 0, down = 0, swapped = 0;
  unsigned bits = 0, wrapped = 0, referenced = 0;
  unsigned long long wide = 0;
  float single = 0;
  double twice = 0;
};
__managed__ Totals totals;
__global__ void use_atomics() {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&totals.sum, index);
  atomicMin(&totals.least, index + 5);
  atomicMax(&totals.most, index);
  atomicSub(&totals.down, 2);
  atomicOr(&totals.bits, 1U << index % 31);
  atomicInc(&totals.wrapped, 99);
  atomicAdd(&totals.wide, 1ULL << 33);
  atomicAdd(&totals.single, 0.5F);
  atomicAdd(&totals.twice, 0.25);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(totals.referenced).fetch_add(3);
  int seen = 0;
  for (int assumed = -1; assumed != seen;) {
    assumed = seen;
    seen = atomicCAS(&totals.swapped, assumed, assumed + 1);
  }
}
CASE(atomics) {
  use_atomics<<<4, 64>>>();
  finish();
  EXPECT(totals.sum == 255 * 128 && totals.least == 5 && totals.most == 255);
  EXPECT(totals.down == -512 && totals.bits == 0x7fffffff && totals.wrapped == 56);
  EXPECT(totals.wide == 1ULL << 41 && totals.single == 128 && totals.twice == 64);
  EXPECT(totals.referenced == 768 && totals.swapped == 256);
}

__global__ void use_intrinsics(int* data) {
  assert(__popc(0xf0f) == 8 && __popcll(~0ULL) == 64 && __ffs(8) == 4 && __ffs(0) == 0);
  assert(__clz(1) == 31 && __clz(0) == 32 && __clzll(1) == 63 && __brev(1) == 0x80000000);
  assert(__umulhi(1U << 31, 6) == 3 && __mulhi(-2, 1) == -1 && __umul64hi(1ULL << 63, 4) == 2);
  assert(__mul24(-3, 5) == -15 && __sad(2, 7, 1) == 6 && __funnelshift_r(2, 1, 1) == 0x80000001);
  assert(__byte_perm(0x03020100, 0x07060504, 0x7520) == 0x07050200);
  assert(__vabsdiffu4(0x00ff1020, 0xff002010) == 0xffff1010);
  assert(__vcmpeq4(0x28292800, 0x28282828) == 0xff00ff00 && __vsetlts2(0xffff0001, 0) == 0x10000);
  assert(__vsub4(0x00010203, 0x01010101) == 0xff000102 && __vmins4(0x80017f00, 1) == 0x80000000);
  assert(__vaddus4(0xf0010000, 0x20010000) == 0xff020000 && __vsubss2(0x8000, 1) == 0x8000);
  assert(__dp4a(0xff020304U, 0x02010101U, 1U) == 520 && __dp4a(0xff, 2, 0) == -2);
  assert(__float_as_uint(1) == 0x3f800000 && __int_as_float(0x7f800000) == CUDART_INF_F);
  assert(__hiloint2double(__double2hiint(0.1), __double2loint(0.1)) == 0.1);
  assert(min(2, 3U) == 2 && max(-1.5F, -2.0F) == -1.5F && min(CUDART_NAN_F, 1.0F) == 1);
  assert(rsqrtf(4) == 0.5F && __expf(0) == 1 && fmaf(2, 3, 4) == 10 && __saturatef(2) == 1);
  assert(__float2int_rn(2.5F) == 2 && __float2int_ru(2.1F) == 3 && isnan(sqrtf(-1)));
  __stcg(data, __ldg(data + 1) + __ldcg(data + 2));
  assert(data[0] == 3);
}
CASE(intrinsics) { use_intrinsics<<<1, 1>>>(sequence(3)); }

struct Padded {
  char tag;
  double value;
};
__global__ void use_vectors(float4* vectors, const uchar3* pixels) {
  __shared__ Padded padded[8];
  const float4 in = vectors[threadIdx.x];
  const uchar3 pixel = pixels[threadIdx.x];
  padded[threadIdx.x].tag = static_cast<char>(pixel.z);
  padded[threadIdx.x].value = in.x;
  __syncwarp(0xff);
  const Padded other = padded[7 - threadIdx.x];
  vectors[threadIdx.x] = make_float4(in.w, in.z, other.tag, static_cast<float>(other.value));
}
CASE(vectors_and_structs) {
  auto* values = sequence<float>(32);
  use_vectors<<<1, 8>>>(reinterpret_cast<float4*>(values),
                        reinterpret_cast<uchar3*>(sequence<unsigned char>(24)));
  finish();
  EXPECT(values[0] == 3 && values[1] == 2 && values[2] == 23 && values[3] == 28);
}

__global__ void use_groups() {
  __shared__ int staged[64];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto quarter = cg::tiled_partition<8>(warp);
  const int rank = static_cast<int>(block.thread_rank());
  staged[rank] = rank;
  cg::sync(block);
  assert(staged[63 - rank] == 63 - rank && block.size() == 64);
  assert(warp.meta_group_rank() == rank / 32 && quarter.thread_rank() == rank % 8);
  assert(cg::reduce(warp, rank, cg::plus<int>()) == 496 + 1024 * (rank / 32));
  assert(cg::reduce(quarter, rank, cg::greater<int>()) == (rank | 7));
  assert(cg::inclusive_scan(warp, 1) == rank % 32 + 1 &&
         cg::exclusive_scan(quarter, 1) == rank % 8);
  assert(quarter.shfl(rank, 2) == rank / 8 * 8 + 2 && quarter.ballot(rank % 2) == 0xaa);
  block.sync();
  staged[rank] = -rank;
  quarter.sync();
  assert(staged[rank ^ 7] == -(rank ^ 7));
}
CASE(cooperative_groups) { use_groups<<<2, dim3(16, 4)>>>(); }

__global__ void share_harmlessly(int* found) {
  __shared__ int flag;
  __shared__ char bytes[64];
  flag = 1;                                             // every thread writes the same value
  bytes[threadIdx.x] = static_cast<char>(threadIdx.x);  // four threads to a word
  __syncthreads();
  if (threadIdx.x >= 32) return;  // no barrier follows
  found[threadIdx.x] = flag + bytes[63 - threadIdx.x];
}
CASE(sharing_that_is_no_race) {
  int* found = zeros(32);
  share_harmlessly<<<1, 64>>>(found);
  finish();
  EXPECT(found[0] == 64);
}

// A running sum in which each block waits for the total of the tile before its own.
__global__ void chain(unsigned* ticket, volatile int* prefixes, int* data) {
  __shared__ unsigned tile;
  __shared__ int values[32];
  if (threadIdx.x == 0) tile = ticket == nullptr ? blockIdx.x : atomicAdd(ticket, 1);
  __syncthreads();
  values[threadIdx.x] = data[tile * 32 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) {
    while (tile > 0 && prefixes[tile - 1] == 0) __nanosleep(20);
    int sum = tile > 0 ? prefixes[tile - 1] : 0;
    for (int& value : values) value = sum += value;
    __threadfence();
    prefixes[tile] = sum;
  }
  __syncthreads();
  data[tile * 32 + threadIdx.x] = values[threadIdx.x];
}
void run_chain(unsigned* ticket) {
  constexpr int kTiles = 40;
  int* data = sequence(kTiles * 32);
  chain<<<kTiles, 32>>>(ticket, zeros(kTiles), data);
  finish();
  for (int index = 0; index < kTiles * 32; ++index) EXPECT(data[index] == index * (index + 1) / 2);
}
CASE(look_back_by_ticket) { run_chain(zeros<unsigned>(1)); }
CASE(look_back_in_a_grid_that_fits) { run_chain(nullptr); }

__global__ void meet(int* arrived, int* lock, int* guarded) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *guarded += 1;
  __threadfence();
  atomicExch(lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) continue;
    __threadfence();
  }
  __syncthreads();
  assert(*guarded == gridDim.x * blockDim.x);
}
CASE(lock_and_grid_barrier) { meet<<<24, 64>>>(zeros(1), zeros(1), zeros(1)); }

__global__ void fetch(cudaTextureObject_t singles, cudaTextureObject_t pairs) {
  const int index = static_cast<int>(threadIdx.x);
  assert(tex1Dfetch<float>(singles, index) == index);
  assert(tex1Dfetch<int2>(pairs, index).y == 2 * index + 1);
}
template <typename T>
cudaTextureObject_t texture_of(void* data) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, cudaCreateChannelDesc<T>(), 32 * sizeof(T)};
  const cudaTextureDesc description{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}
CASE(textures) {
  const cudaTextureObject_t singles = texture_of<float>(sequence<float>(32));
  fetch<<<1, 32>>>(singles, texture_of<int2>(sequence(64)));
  EXPECT(cudaDestroyTextureObject(singles) == cudaSuccess);
  EXPECT(texture_of<int>(zeros(64) + 1) == 0 && cudaGetLastError() == cudaErrorInvalidValue);
}
