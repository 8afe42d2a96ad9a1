// Right code that leaves locals unset, goes to the ends of local arrays, or wraps round on purpose.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <cuda/atomic>

#include "cases.cuh"

// NOLINTBEGIN(clang-analyzer-core.*,clang-analyzer-deadcode.*)

__global__ void broadcast(int* output) {
  int ticket;
  if (threadIdx.x == 0) ticket = 7;
  ticket = __shfl_sync(kAllLanes, ticket, 0);
  output[threadIdx.x] = ticket;
}
CASE(shuffle_from_the_lane_that_set_it) {
  int* output = zeros(32);
  broadcast<<<1, 32>>>(output);
  finish();
  EXPECT(output[31] == 7);
}

__global__ void scan_with_idle_lanes(int* data, unsigned count) {
  int own;
  if (threadIdx.x < count) own = data[threadIdx.x];
  for (unsigned step = 1; step < 32; step *= 2) {
    const int before = __shfl_up_sync(kAllLanes, own, step);
    if (threadIdx.x >= step) own = before > own ? before : own;
  }
  if (threadIdx.x < count) data[threadIdx.x] = own;
}
CASE(idle_lanes_after_the_last) { scan_with_idle_lanes<<<1, 32>>>(sequence(20), 20); }

__device__ void clamp_below(float& value) {
  if (value < 0) value = 0;
}
__device__ void clamp_above(float* values, int count) {
  for (int item = 0; item < count; ++item) {
    if (values[item] > 9) values[item] = 9;
  }
}
__global__ void work_on_whole_tiles(float* data, int count) {
  float items[4];
  const int first = 4 * static_cast<int>(threadIdx.x);
  for (int item = 0; item < 4; ++item) {
    if (first + item < count) items[item] = data[first + item];
  }
  for (float& item : items) clamp_below(item);
  clamp_above(items, 4);
  for (int item = 0; item < 4; ++item) {
    items[item] = items[item] > 1 && items[item] < 5 ? expf(items[item]) : 2 * items[item];
    items[item] = std::min(items[item], 100.F);
    if (items[item] == 3) items[item] = 4;
  }
  for (int item = 0; item < 4; ++item) {
    if (first + item < count) data[first + item] = items[item];
  }
}
CASE(partly_filled_registers) { work_on_whole_tiles<<<1, 4>>>(sequence<float>(9), 9); }

__global__ void exchange(int* data, unsigned count) {
  __shared__ int staged[64];
  int items[2];
  for (unsigned item = 0; item < 2; ++item) {
    if (32 * item + threadIdx.x < count) items[item] = data[32 * item + threadIdx.x];
    staged[32 * item + threadIdx.x] = items[item];
  }
  __syncthreads();
  for (unsigned item = 0; item < 2; ++item) items[item] = staged[2 * threadIdx.x + item];
  __syncthreads();
  staged[63 - threadIdx.x] = 0;
  __syncthreads();
  for (unsigned item = 0; item < 2; ++item) {
    if (2 * threadIdx.x + item < count) data[2 * threadIdx.x + item] = items[item] + staged[63];
  }
}
CASE(staged_in_shared_memory) { exchange<<<1, 32>>>(sequence(41), 41); }

struct Padded {
  double value;
  char flag;
};
struct Mixed {
  char small;
  int large;
};
struct Flags {
  unsigned is_ready : 1;
  unsigned count : 20;
};
struct Nothing {};

__device__ Mixed passed_on(Mixed mixed, Nothing /*nothing*/) { return mixed; }
__global__ void copy_structs(int* output) {
  Padded padded;
  padded.value = 1;
  padded.flag = 2;
  int words[4];
  memcpy(words, &padded, sizeof(padded));
  for (int word = 0; word < 4; ++word) output[word] = words[word];

  Mixed mixed;
  Nothing nothing;
  mixed.small = 3;
  mixed = cooperative_groups::coalesced_threads().shfl(passed_on(mixed, nothing), 0);
  output[4] = mixed.small;  // NOLINT(bugprone-signed-char-misuse)

  Flags flags;
  flags.is_ready = 1;
  output[5] = flags.is_ready;

  float4 point;
  point.x = point.y = point.z = 0;
  *reinterpret_cast<float4*>(output + 8) = point;
}
CASE(padding_and_unused_members) { copy_structs<<<1, 1>>>(zeros(12)); }

__global__ void pack_bytes(unsigned* output, unsigned zero) {
  unsigned word;
  for (unsigned byte = 0; byte < 4; ++byte) word = word << 8 | byte;
  unsigned patched;
  patched = (patched & ~0xffU) | 5;
  unsigned unused;
  const std::uint64_t both = std::uint64_t{unused} << 32 | 6;
  output[0] = word + (patched & 0xff) + static_cast<unsigned>(both) + unused * zero;
  output[1] = (zero != 0) & (unused > 3);
  output[2] = zero != 0 ? unused : 0;
}
CASE(unset_bytes_that_are_dropped) {
  auto* output = zeros<unsigned>(3);
  pack_bytes<<<1, 1>>>(output, 0);
  finish();
  EXPECT(output[0] == 0x010203 + 5 + 6);
}

__device__ void leave_garbage() {
  int garbage[64];
  garbage[0] = 0;
}
__device__ float set_elsewhere(int* counter) {
  float sine;
  float cosines[2];
  int exponent;
  sincosf(1, &sine, &cosines[1]);
  frexpf(sine, &exponent);
  int expected = 0;
  cuda::atomic_ref<int>(*counter).compare_exchange_strong(expected, exponent);
  __half2 pair;
  pair.x = sine;
  return cosines[1] + static_cast<float>(expected) + __low2float(pair);
}
__global__ void call_both(float* output, int* counter) {
  leave_garbage();
  *output = set_elsewhere(counter);
}
CASE(set_by_the_standard_library) { call_both<<<1, 1>>>(zeros<float>(1), zeros(1)); }

struct Rows {
  int cells[2][3];
  int count;
};
__device__ int sum_between(const int* first, const int* end) {
  int sum = end[-1];
  while (first != end) sum += *first++;
  return sum;
}
__global__ void walk_to_the_ends(int* output, int three) {
  Rows rows{};
  for (int cell = 0; cell < 2 * three; ++cell) rows.cells[0][cell] = cell;
  const int* from_one = rows.cells[0] - 1;
  const int other[2] = {1, 2};
  const int* picked = three > 2 ? other : rows.cells[1];
  *output = sum_between(rows.cells[1], &rows.cells[1][three]) + from_one[1] + picked[1];
}
CASE(pointers_to_the_ends) {
  int* output = zeros(1);
  walk_to_the_ends<<<1, 1>>>(output, 3);
  finish();
  EXPECT(*output == 5 + 3 + 4 + 5 + 2);
}

template <int Size>
struct Table {
  int cells[Size];
};
template <int Size>
__device__ int last_of(Table<Size> table) {
  return [&] { return table.cells[Size - 1]; }();
}
__global__ void pass_two_tables(int* output) {
  *output = last_of(Table<40>{}) + last_of(Table<8>{}) + last_of(Table<40>{});
}
CASE(parameters_in_one_place_in_turn) { pass_two_tables<<<1, 1>>>(zeros(1)); }

__global__ void hash_and_draw(int* table, unsigned size, unsigned factor) {
  unsigned state = threadIdx.x;
  for (int round = 0; round < 20; ++round) {
    const unsigned hash = (state + round) * factor;
    state = state * 1664525U + 1013904223U;
    unsigned reduced = state * 3;
    while (reduced >= size) reduced -= size * std::max(1U, reduced / size / 2);
    const unsigned places[] = {hash % size,
                               hash & (size - 1),
                               hash >> 24,
                               hash / (UINT32_MAX / size + 1),
                               hash - hash / size * size,
                               __umulhi(state, size),
                               reduced,
                               static_cast<unsigned>(static_cast<float>(state) * 0x1p-33F * 256),
                               static_cast<std::uint8_t>(state),
                               static_cast<unsigned>(std::uint64_t{state} << 32 | round)};
    for (const unsigned place : places) atomicAdd(&table[place], 1);
  }
}
CASE(hashes_and_generators) { hash_and_draw<<<1, 64>>>(zeros(4096), 256, 2654435761U); }

__global__ void look_around(char* bytes, int back, unsigned pitch, int rows) {
  const unsigned thread = threadIdx.x;
  char* own = bytes + 1024 * blockIdx.x;
  own[thread + 40 + back] = 1;
  own[thread - 1 + 101] = 1;
  own[back * pitch + pitch + 200 + thread] = 1;
  bytes[3 * pitch + thread] = 1;
  bytes[2 * pitch - 1 - thread] = 1;
  bytes[std::size_t{pitch} * 4 + thread] = 1;
  char* never_used = bytes + rows * static_cast<int>(pitch);
  if (rows < 2) *never_used = 1;
}
CASE(indices_that_fit_in_the_end) {
  char* bytes = nullptr;
  EXPECT(cudaMalloc(&bytes, std::size_t{5} << 30) == cudaSuccess);
  look_around<<<1, 32>>>(bytes, -1, 1U << 30, 3);
}

// NOLINTEND(clang-analyzer-core.*,clang-analyzer-deadcode.*)
