// Bugs in the use of memory. Above the line that a case must be reported on stands a comment that
// names the kind of finding, and then the cases.
#include <cuda_fp16.h>

#include <vector>

#include "cases.cuh"

__global__ void copy_from(const int* input, int offset, int* output) {
  // out_of_bounds: read_past_end read_before_start host_pointer null_pointer use_after_free
  const int value = input[static_cast<int>(threadIdx.x) + offset];
  // out_of_bounds: write_past_end
  output[threadIdx.x] = value;
}
CASE(read_past_end) { copy_from<<<1, 33>>>(zeros(33), 1, zeros(33)); }
CASE(read_before_start) { copy_from<<<1, 32>>>(zeros(32), -1, zeros(32)); }
CASE(write_past_end) { copy_from<<<1, 33>>>(zeros(33), 0, zeros(32)); }
CASE(host_pointer) { copy_from<<<1, 32>>>(std::vector<int>(32).data(), 0, zeros(32)); }
CASE(null_pointer) { copy_from<<<1, 32>>>(nullptr, 0, zeros(32)); }
CASE(use_after_free) {
  int* input = zeros(32);
  cudaFree(input);
  copy_from<<<1, 32>>>(input, 0, zeros(32));
}

__global__ void fill_two_arrays() {
  __shared__ int first[32];
  __shared__ int second[33];
  second[threadIdx.x] = 0;
  // out_of_bounds: past_shared_array
  first[threadIdx.x] = 0;
}
CASE(past_shared_array) { fill_two_arrays<<<1, 33>>>(); }

__global__ void fill_dynamic() {
  extern __shared__ float values[];
  // out_of_bounds: shared_size_in_elements shared_size_forgotten
  values[threadIdx.x] = 0;
}
CASE(shared_size_in_elements) { fill_dynamic<<<1, 64, 64>>>(); }
CASE(shared_size_forgotten) { fill_dynamic<<<1, 64>>>(); }

__constant__ int weights[4];
__device__ int tallies[8];
__global__ void use_variables(unsigned weight) {
  // out_of_bounds: past_constant_array
  const int amount = weights[weight];
  // out_of_bounds: atomic_past_device_array
  atomicAdd(&tallies[threadIdx.x], amount);
}
CASE(past_constant_array) { use_variables<<<1, 8>>>(4); }
CASE(atomic_past_device_array) { use_variables<<<1, 9>>>(0); }

CASE(copy_past_end) {
  const std::vector<int> host(33);
  // out_of_bounds: copy_past_end
  cudaMemcpy(zeros(32), host.data(), sizeof(int) * host.size(), cudaMemcpyHostToDevice);
}

CASE(copy_the_wrong_way) {
  int host = 0;
  int* device = nullptr;
  cudaMalloc(&device, sizeof(int));
  // wrong_side: copy_the_wrong_way
  cudaMemcpy(&host, device, sizeof(int), cudaMemcpyHostToDevice);
}

CASE(device_pointer_on_host) {
  int* device = nullptr;
  cudaMalloc(&device, sizeof(int));
  copy_from<<<1, 1>>>(zeros(1), 0, device);
  // wrong_side: device_pointer_on_host
  std::printf("%d", *device);
}

__global__ void fetch(cudaTextureObject_t texture, int* output) {
  // out_of_bounds: past_texture no_texture
  output[threadIdx.x] = tex1Dfetch<int>(texture, static_cast<int>(threadIdx.x));
}
CASE(past_texture) {
  cudaResourceDesc resource{cudaResourceTypeLinear, {}};
  resource.res.linear = {zeros(64), cudaCreateChannelDesc<int>(), 31 * sizeof(int)};
  const cudaTextureDesc description{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  fetch<<<1, 32>>>(texture, zeros(32));
}
CASE(no_texture) { fetch<<<1, 32>>>(0, zeros(32)); }

__global__ void load_vector(const float* input, float* output) {
  // misaligned_access: misaligned_vector
  // out_of_bounds: vector_over_the_end
  const float4 vector = reinterpret_cast<const float4*>(input)[threadIdx.x];
  output[threadIdx.x] = vector.x;
}
CASE(misaligned_vector) { load_vector<<<1, 4>>>(zeros<float>(64) + 2, zeros<float>(4)); }
CASE(vector_over_the_end) { load_vector<<<1, 4>>>(zeros<float>(15), zeros<float>(4)); }

__global__ void doubles_after_an_int() {
  extern __shared__ int header[];
  // misaligned_access: misaligned_shared
  reinterpret_cast<double*>(header + 1)[threadIdx.x] = 0;
}
CASE(misaligned_shared) { doubles_after_an_int<<<1, 4, 64>>>(); }

__global__ void vector_in_a_tile() {
  __shared__ float tile[8];
  // misaligned_access: misaligned_element_of_a_tile
  *reinterpret_cast<float4*>(&tile[2]) = make_float4(0, 0, 0, 0);
}
CASE(misaligned_element_of_a_tile) { vector_in_a_tile<<<1, 1>>>(); }

__global__ void reverse(int* data) {
  __shared__ int staged[64];
  staged[threadIdx.x] = data[threadIdx.x];
  // shared_race: missing_barrier
  data[threadIdx.x] = staged[63 - threadIdx.x];
}
CASE(missing_barrier) { reverse<<<1, 64>>>(sequence(64)); }

__global__ void volatile_last_warp(const int* input) {
  __shared__ volatile int partial[64];
  partial[threadIdx.x] = input[threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (unsigned stride = 32; stride > 0; stride /= 2) {
    // shared_race: missing_warp_barrier
    partial[threadIdx.x] += partial[threadIdx.x + stride];
  }
}
CASE(missing_warp_barrier) { volatile_last_warp<<<1, 64>>>(sequence(64)); }

__global__ void reuse_tile(int* data) {
  __shared__ int tile[64];
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    // shared_race: missing_second_barrier
    data[threadIdx.x] += tile[(threadIdx.x + 32) % 64];
  }
}
CASE(missing_second_barrier) { reuse_tile<<<1, 64>>>(sequence(64)); }

__global__ void all_write_one_word() {
  __shared__ unsigned winner;
  // shared_race: different_writes
  winner = threadIdx.x;
}
CASE(different_writes) { all_write_one_word<<<1, 64>>>(); }

__global__ void skip_the_padding(const int* input, unsigned count, int* output) {
  __shared__ int partial[64];
  if (threadIdx.x < count) partial[threadIdx.x] = input[threadIdx.x];
  __syncthreads();
  // uninitialised_shared_read: tail_never_written
  if (threadIdx.x < 32) output[threadIdx.x] = partial[threadIdx.x] + partial[threadIdx.x + 32];
}
CASE(tail_never_written) { skip_the_padding<<<1, 64>>>(sequence(63), 63, zeros(32)); }

__global__ void count_from_garbage() {
  __shared__ int counter;
  if (blockIdx.x < 8 && threadIdx.x == 0) counter = 0;
  __syncthreads();
  // uninitialised_shared_read: left_by_an_earlier_block
  atomicAdd(&counter, 1);
}
CASE(left_by_an_earlier_block) { count_from_garbage<<<9, 32>>>(); }

__global__ void add_halves(const __half* input, __half2* pairs) {
  // out_of_bounds: operator_reads_past_halves
  const __half sum = input[threadIdx.x] + input[threadIdx.x + 1];
  // misaligned_access: pair_at_an_odd_half
  pairs[threadIdx.x] *= __half2half2(sum);
  // out_of_bounds: atomic_past_pairs
  atomicAdd(pairs + threadIdx.x + 1, __half2half2(sum));
}
__half2* pairs_from(__half* halves) { return reinterpret_cast<__half2*>(halves); }
CASE(operator_reads_past_halves) {
  add_halves<<<1, 1>>>(zeros<__half>(1), pairs_from(zeros<__half>(4)));
}
CASE(pair_at_an_odd_half) {
  add_halves<<<1, 1>>>(zeros<__half>(2), pairs_from(zeros<__half>(5) + 1));
}
CASE(atomic_past_pairs) { add_halves<<<1, 1>>>(zeros<__half>(2), pairs_from(zeros<__half>(2))); }

__global__ void read_half_written_pair(float* output) {
  __shared__ __half2 pair;
  pair.x = 1;
  // uninitialised_shared_read: pair_with_one_member_written
  *output = __high2float(pair);
}
CASE(pair_with_one_member_written) { read_half_written_pair<<<1, 1>>>(zeros<float>(1)); }
