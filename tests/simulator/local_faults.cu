// Bugs in the use of local variables, marked as in memory_faults.cu.
#include <cuda_fp16.h>

#include <algorithm>

#include "cases.cuh"

// NOLINTBEGIN(clang-analyzer-core.*,clang-analyzer-deadcode.*)

struct Best {
  float value;
  int index;
};

struct Moments {
  double sum;
  double squares;
  int count;
};

__global__ void add_up(const float* input, int count, float* total) {
  float sum;
  // uninitialised_local_read: accumulator
  for (int index = 0; index < count; ++index) sum += input[index];
  atomicAdd(total, sum);
}
CASE(accumulator) { add_up<<<1, 4>>>(zeros<float>(4), 4, zeros<float>(1)); }

__global__ void set_on_one_path(unsigned count, long long* output) {
  int result;
  if (threadIdx.x < count) result = 1;
  // uninitialised_local_read: one_path
  output[threadIdx.x] = result;
}
CASE(one_path) { set_on_one_path<<<1, 32>>>(31, zeros<long long>(32)); }

__global__ void set_in_the_first_trip(int* output) {
  for (int trip = 0; trip < 2; ++trip) {
    int carried;
    if (trip == 0) carried = 5;
    // uninitialised_local_read: declared_again
    output[trip] = carried;
  }
}
CASE(declared_again) { set_in_the_first_trip<<<1, 1>>>(zeros(2)); }

__global__ void largest(const float* input, float* output) {
  float best;
  for (int index = 0; index < 4; ++index) {
    // uninitialised_local_read: maximum
    if (input[index] > best) best = input[index];
  }
  *output = best;
}
CASE(maximum) { largest<<<1, 1>>>(sequence<float>(4), zeros<float>(1)); }

__global__ void largest_by_reference(const int* input, int* output) {
  int best;
  // uninitialised_local_read: standard_maximum
  best = std::max(best, *input);
  *output = best;
}
CASE(standard_maximum) { largest_by_reference<<<1, 1>>>(zeros(1), zeros(1)); }

__global__ void place_of_largest(const float* input, int* output) {
  Best best;
  best.index = 0;
  for (int index = 0; index < 4; ++index) {
    // uninitialised_local_read: member_decides
    if (input[index] > best.value) best = {input[index], index};
  }
  *output = best.index;
}
CASE(member_decides) { place_of_largest<<<1, 1>>>(sequence<float>(4), zeros(1)); }

__global__ void flag_decides(float* data) {
  float threshold;
  // uninitialised_local_read: branch_not_taken
  if (data[threadIdx.x] > threshold) data[threadIdx.x] = 0;
}
CASE(branch_not_taken) { flag_decides<<<1, 1>>>(zeros<float>(1)); }

__global__ void loop_from_nowhere(int* output) {
  // uninitialised_local_read: loop_counter
  for (int index; index < 4; ++index) output[index] = 0;
}
CASE(loop_counter) { loop_from_nowhere<<<1, 1>>>(zeros(4)); }

__global__ void index_from_nowhere(int* data, bool stores) {
  int index;
  int* pointer;
  // uninitialised_local_read: as_an_index
  if (!stores) data[0] = data[index];
  // uninitialised_local_read: as_a_pointer
  *pointer = 0;
}
CASE(as_an_index) { index_from_nowhere<<<1, 1>>>(zeros(4), false); }
CASE(as_a_pointer) { index_from_nowhere<<<1, 1>>>(zeros(4), true); }

__global__ void count_digits(const int* input, int* output) {
  int counts[2][4];
  for (int digit = 0; digit < 3; ++digit) counts[1][digit] = 0;
  // uninitialised_local_read: element
  for (int index = 0; index < 4; ++index) ++counts[1][input[index]];
  for (int digit = 0; digit < 4; ++digit) output[digit] = counts[1][digit];
}
CASE(element) { count_digits<<<1, 1>>>(sequence(4), zeros(4)); }

__device__ void add_to(float& sum, float value) {
  // uninitialised_local_read: through_a_reference
  sum += value;
}
__global__ void add_by_reference(float* output) {
  float total;
  add_to(total, 1);
  *output = total;
}
CASE(through_a_reference) { add_by_reference<<<1, 1>>>(zeros<float>(1)); }

__device__ Moments moments_of(double value) {
  Moments moments;
  moments.sum = value;
  moments.count = 1;
  return moments;
}
__device__ double spread_of(Moments moments) {
  // uninitialised_local_read: large_struct_by_value
  return moments.squares / moments.count;
}
__global__ void spread(double* output) { *output = spread_of(moments_of(1)); }
CASE(large_struct_by_value) { spread<<<1, 1>>>(zeros<double>(1)); }

__device__ float3 half_a_point() {
  float3 point;
  point.x = point.y = 0;
  // uninitialised_local_read: small_struct_by_value
  return point;
}
__global__ void depth(float* output) { *output = half_a_point().z; }
CASE(small_struct_by_value) { depth<<<1, 1>>>(zeros<float>(1)); }

__global__ void add_vectors(float* output) {
  float4 sum;
  sum.x = sum.y = sum.z = 0;
  // uninitialised_local_read: computed_member_in_a_copy
  sum.w += 1;
  *reinterpret_cast<float4*>(output) = sum;
}
CASE(computed_member_in_a_copy) { add_vectors<<<1, 1>>>(zeros<float>(4)); }

__global__ void add_halves(__half* data) {
  __half sum;
  // uninitialised_local_read: half_accumulator
  sum += data[0];
  data[1] = sum;
}
CASE(half_accumulator) { add_halves<<<1, 1>>>(zeros<__half>(2)); }

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(kAllLanes, value, step);
  return value;
}
__global__ void idle_lanes_add(const float* input, unsigned count, float* output) {
  float own;
  if (threadIdx.x < count) own = input[threadIdx.x];
  // uninitialised_local_read: from_another_lane
  const float sum = warp_sum(own);
  if (threadIdx.x == 0) *output = sum;
}
CASE(from_another_lane) { idle_lanes_add<<<1, 32>>>(zeros<float>(31), 31, zeros<float>(1)); }

__global__ void idle_threads_stage(int* output) {
  __shared__ int staged[64];
  int own;
  if (threadIdx.x < 63) own = 1;
  // uninitialised_local_read: through_shared_memory
  staged[threadIdx.x] = own;
  __syncthreads();
  if (threadIdx.x == 0) *output = staged[0] + staged[63];
}
CASE(through_shared_memory) { idle_threads_stage<<<1, 64>>>(zeros(1)); }

__global__ void idle_lanes_vote(unsigned* output) {
  bool keeps;
  if (threadIdx.x < 31) keeps = true;
  // uninitialised_local_read: vote
  output[threadIdx.x] = __ballot_sync(kAllLanes, keeps);
}
CASE(vote) { idle_lanes_vote<<<1, 32>>>(zeros<unsigned>(32)); }

__global__ void gather_bits(int* output) {
  unsigned bits;
  auto add = [&](int bit) {
    // uninitialised_local_read: in_a_lambda
    bits |= 1U << bit;
  };
  add(3);
  if (output != nullptr) printf("%u\n", bits);
}
CASE(in_a_lambda) { gather_bits<<<1, 1>>>(zeros(1)); }

__global__ void fill_local(int first, int count, int* output) {
  int before[4] = {};
  int kept[4];
  int after[4] = {};
  // out_of_bounds: one_past_the_end one_before_the_start
  for (int index = first; index < count; ++index) kept[index] = index;
  *output = before[3] + kept[0] + after[0];
}
CASE(one_past_the_end) { fill_local<<<1, 1>>>(0, 5, zeros(1)); }
CASE(one_before_the_start) { fill_local<<<1, 1>>>(-1, 4, zeros(1)); }

__device__ int element_of(const int* values, int index) {
  // out_of_bounds: through_a_pointer far_past_the_end
  return values[index];
}
__global__ void hand_on(int index, int* output) {
  int padding[64] = {};
  const int values[3] = {index, 2, 3};
  int more_padding[64] = {};
  *output = element_of(values + 1, index) + padding[index] + more_padding[index];
}
CASE(through_a_pointer) { hand_on<<<1, 1>>>(2, zeros(1)); }
CASE(far_past_the_end) { hand_on<<<1, 1>>>(40, zeros(1)); }

__global__ void vector_into_local(const float* input, int start) {
  alignas(16) float values[6];
  // out_of_bounds: vector_over_a_locals_end
  *reinterpret_cast<float4*>(values + start) = *reinterpret_cast<const float4*>(input);
}
CASE(vector_over_a_locals_end) { vector_into_local<<<1, 1>>>(zeros<float>(4), 4); }

struct Stack {
  int items[4] = {};
  int size = 0;

  __device__ void push(int item) {
    // out_of_bounds: past_a_member
    items[size++] = item;
  }
};
__global__ void push_five() {
  Stack stack;
  for (int item = 0; item < 5; ++item) stack.push(item);
}
CASE(past_a_member) { push_five<<<1, 1>>>(); }

__global__ void use_tile(int row, int column, int* output) {
  int tile[3][4] = {};
  // out_of_bounds: past_a_row past_the_last_row
  *output = tile[row][column];
}
CASE(past_a_row) { use_tile<<<1, 1>>>(1, 4, zeros(1)); }
CASE(past_the_last_row) { use_tile<<<1, 1>>>(3, 0, zeros(1)); }

__global__ void one_block_overruns(int* output) {
  int kept[4] = {};
  // out_of_bounds: outside_the_sample
  kept[blockIdx.x == 12345 ? 4 : threadIdx.x % 4] = 1;
  output[blockIdx.x * blockDim.x + threadIdx.x] = kept[0];
}
CASE(outside_the_sample) { one_block_overruns<<<20000, 256>>>(zeros(20000 * 256)); }

// NOLINTEND(clang-analyzer-core.*,clang-analyzer-deadcode.*)
