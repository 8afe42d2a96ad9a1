// Streams, events and memory that the host shares, for tests/python/test_missing_waits.py.
//
// A case with lines marked `first` and `second` lacks a wait between them, unless it is `cured`.
// The other cases are right.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <cuda/atomic>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "cases.cuh"

const bool cured = std::getenv("CURED") != nullptr;

constexpr int kCount = 200;
constexpr std::size_t kBytes = kCount * sizeof(int);
constexpr cudaMemcpyKind kUp = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kDown = cudaMemcpyDeviceToHost;

int* on_device(std::size_t count = kCount) {
  int* data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  cudaMemset(data, 0, count * sizeof(int));
  finish();
  return data;
}
int* pinned(std::size_t count = kCount) {
  int* data = nullptr;
  cudaMallocHost(&data, count * sizeof(int));
  return data;
}
cudaStream_t stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t made = nullptr;
  cudaStreamCreateWithFlags(&made, flags);
  return made;
}
cudaStream_t non_blocking() { return stream(cudaStreamNonBlocking); }
cudaEvent_t recorded_in(cudaStream_t where) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, where);
  return event;
}

__device__ unsigned place() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void set(int* data, int value, int stride = 1) { data[place() * stride] = value; }
__global__ void add_one(int* data) { ++data[place()]; }
__global__ void add_up(const int* data, int* total) { atomicAdd(total, data[place()]); }

// Between streams

CASE(two_kernels) {
  int *data = on_device(), *total = on_device();
  cudaStream_t one = stream(), other = stream();
  set<<<1, kCount, 0, one>>>(data, 1);  // first
  if (cured) cudaStreamWaitEvent(other, recorded_in(one));
  add_up<<<1, kCount, 0, other>>>(data, total);  // second
  add_one<<<1, kCount, 0, other>>>(data);
}

CASE(stream_made_after_the_launch) {
  int* data = on_device();
  set<<<1, kCount>>>(data, 1);                                         // first
  add_one<<<1, kCount, 0, cured ? stream() : non_blocking()>>>(data);  // second
}

CASE(plain_copy_beside_a_stream) {
  int *data = on_device(), result = 0;
  set<<<1, kCount, 0, cured ? stream() : non_blocking()>>>(data, 1);  // first
  cudaMemcpy(&result, data + 7, sizeof(int), kDown);                  // second
}

CASE(event_recorded_too_soon) {
  int* data = on_device();
  cudaStream_t one = non_blocking(), other = non_blocking();
  cudaEvent_t event = recorded_in(one);
  set<<<1, kCount, 0, one>>>(data, 1);  // first
  if (cured) cudaEventRecord(event, one);
  cudaStreamWaitEvent(other, event);
  cudaEventRecord(event, one);
  cudaMemcpyAsync(pinned(), data, kBytes, kDown, other);  // second
}

CASE(input_overwritten) {
  int *data = on_device(), *total = on_device();
  cudaStream_t one = stream(), other = stream();
  add_up<<<1, kCount, 0, one>>>(data, total);  // first
  if (cured) cudaStreamSynchronize(one);
  cudaMemsetAsync(data, 0, kBytes, other);  // second
}

CASE(total_cleared_elsewhere) {
  int *data = on_device(), *total = on_device();
  cudaStream_t one = stream(), other = stream();
  cudaMemsetAsync(total, 0, sizeof(int), cured ? nullptr : one);  // first
  add_up<<<1, kCount, 0, other>>>(data, total);                   // second
  if (std::getenv("WARPLADDER_SIM_REPORT") == nullptr) finish();
}

CASE(different_values) {
  int* data = on_device();
  set<<<1, kCount, 0, stream()>>>(data, 1);              // first
  set<<<1, kCount, 0, stream()>>>(data, cured ? 1 : 2);  // second
}

CASE(chunks_share_a_byte) {
  char* data = reinterpret_cast<char*>(on_device());
  cudaMemsetAsync(data, 1, cured ? 101 : 102, stream());  // first
  cudaMemsetAsync(data + 101, 2, 100, stream());          // second
}

CASE(interleaved_elements) {
  int* data = on_device();
  set<<<1, 90, 0, stream()>>>(data, 1, 2);                  // first
  set<<<1, 50, 0, stream()>>>(data + 1, 2, cured ? 2 : 3);  // second
}

CASE(columns_of_a_matrix) {
  int* data = on_device();
  cudaMemset2DAsync(data, 80, 1, cured ? 40 : 44, 10, stream());            // first
  cudaMemcpy2DAsync(pinned(), 40, data + 10, 80, 40, 10, kDown, stream());  // second
}

CASE(upload_still_on_its_way) {
  int* data = on_device();
  const std::vector<int> pageable(kCount, 1);
  cudaMemcpy(data, cured ? pinned() : pageable.data(), kBytes, kUp);  // first
  add_one<<<1, kCount, 0, non_blocking()>>>(data);                    // second
}

CASE(fill_still_on_its_way) {
  int* data = on_device();
  cudaMemset(data, 0, kBytes);  // first
  if (cured) cudaStreamSynchronize(cudaStreamLegacy);
  add_one<<<1, kCount, 0, non_blocking()>>>(data);  // second
}

__constant__ int factor;
__global__ void scale(int* data) { data[place()] *= factor; }
CASE(constant_changed_under_a_kernel) {
  int* data = on_device();
  cudaStream_t one = stream();
  scale<<<1, kCount, 0, one>>>(data);                                                      // first
  cudaMemcpyToSymbolAsync(factor, pinned(), sizeof(int), 0, kUp, cured ? one : stream());  // second
}

CASE(per_thread_streams) {
  int* data = on_device();
  set<<<1, kCount, 0, cudaStreamPerThread>>>(data, 1);  // first
  if (cured) cudaStreamSynchronize(cudaStreamPerThread);
  std::thread([&] { add_one<<<1, kCount, 0, cudaStreamPerThread>>>(data); }).join();  // second
}

CASE(launched_by_a_call) {
  int* data = on_device();
  void* arguments[] = {static_cast<void*>(&data)};
  cudaStream_t one = stream();
  const cudaLaunchConfig_t config{1, kCount, 0, cured ? one : stream(), nullptr, 0};
  cudaLaunchKernel(add_one, 1, kCount, arguments, 0, one);  // first
  cudaLaunchKernelEx(&config, add_one, data);               // second
}

CASE(destroying_is_no_wait) {
  int *data = on_device(), result = 0;
  cudaStream_t one = cured ? stream() : non_blocking();
  set<<<1, kCount, 0, one>>>(data, 1);  // first
  cudaStreamDestroy(one);
  cudaMemcpy(&result, data, sizeof(int), kDown);  // second
}

CASE(used_before_it_is_allocated) {
  int* data = nullptr;
  cudaStream_t one = stream();
  cudaMallocAsync(&data, kBytes, one);                     // first
  set<<<1, kCount, 0, cured ? one : stream()>>>(data, 0);  // second
}

CASE(freed_in_another_stream) {
  int* data = on_device();
  cudaStream_t one = stream();
  set<<<1, kCount, 0, one>>>(data, 1);          // first
  cudaFreeAsync(data, cured ? one : stream());  // second
}

CASE(pool_memory_freed_at_once) {
  int* data = nullptr;
  cudaMallocAsync(&data, kBytes, nullptr);
  set<<<1, kCount>>>(data, 1);  // first
  if (cured) finish();
  cudaFree(data);  // second
}

// The host

CASE(managed_total) {
  int *data = sequence(kCount), *total = zeros(1);
  add_up<<<1, kCount>>>(data, total);  // first
  if (cured) finish();
  EXPECT(*total == kCount * (kCount - 1) / 2);  // second
  data[0] = *total;
}

__managed__ int managed_total;
CASE(managed_variable) {
  add_up<<<1, kCount>>>(sequence(kCount), &managed_total);  // first
  if (cured) cudaEventSynchronize(recorded_in(nullptr));
  EXPECT(managed_total > 0);  // second
}

CASE(download_read_early) {
  int *data = on_device(), *result = pinned();
  cudaStream_t one = stream();
  cudaMemcpyAsync(result, data, kBytes, kDown, one);  // first
  if (cured) cudaStreamSynchronize(nullptr);
  EXPECT(std::accumulate(result, result + kCount, 0) == 0);  // second
}

CASE(only_one_stream_waited_for) {
  int *data = on_device(), *result = pinned();
  cudaStream_t one = stream(), other = stream();
  cudaMemcpyAsync(result, data, kBytes - 4, kDown, one);
  cudaMemcpyAsync(result + kCount - 1, data, 4, kDown, other);  // first
  cudaStreamSynchronize(one);
  for (int at = 0; at < kCount - (cured ? 1 : 0); ++at) EXPECT(result[at] == 0);  // second
}

CASE(source_reused) {
  int *data = on_device(), *source = pinned();
  cudaStream_t one = stream();
  for (int trip = 0; trip < 3; ++trip) {
    for (int at = 0; at < kCount; ++at) source[at] = 0;  // second
    cudaMemcpyAsync(data, source, kBytes, kUp, one);     // first
    if (cured) cudaEventSynchronize(recorded_in(one));
    add_one<<<1, kCount, 0, one>>>(data);
  }
}

CASE(source_reused_by_memcpy) {
  int *data = on_device(), *source = pinned();
  const std::vector<int> next(kCount, 1);
  cudaMemcpyAsync(data, source + 100, 400, kUp);        // first
  std::memcpy(source, next.data(), cured ? 400 : 401);  // second
}

CASE(written_to_a_file_early) {
  int* data = zeros(kCount);
  set<<<1, kCount>>>(data, 1);  // first
  if (cured) cudaFree(on_device());
  std::fwrite(data, sizeof(int), kCount, std::tmpfile());  // second
}

CASE(registered_vector) {
  std::vector<int> result(kCount);
  int* data = on_device();
  cudaHostRegister(result.data(), kBytes, cudaHostRegisterDefault);
  if (cured) cudaHostUnregister(result.data());
  cudaMemcpyAsync(result.data(), data, kBytes, kDown, stream());  // first
  EXPECT(result[3] == 0);                                         // second
}

/// The optimiser keeps such a total in a register, and moves its accesses out of the loop.
CASE(total_updated_in_a_loop) {
  int* total = zeros(1);
  add_up<<<1, kCount>>>(sequence(kCount), total);  // first
  if (cured) finish();
  for (int at = 0, last = cured ? 90 : 91; at < last; ++at) *total = *total * 3 % 1001;  // second
}

CASE(struct_copied_early) {
  auto* points = reinterpret_cast<int3*>(zeros(kCount));
  static std::vector<int3> kept;
  set<<<1, 1>>>(&points[1].z, 1);         // first
  kept.push_back(points[cured ? 0 : 1]);  // second
}

CASE(answer_to_a_query_ignored) {
  int* data = zeros(kCount);
  cudaStream_t one = stream();
  set<<<1, kCount, 0, one>>>(data, 1);  // first
  while (cudaStreamQuery(one) == cudaErrorNotReady && cured) continue;
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(data[0] == 1);  // second
}

CASE(stream_waits_but_host_does_not) {
  int* data = zeros(kCount);
  cudaStream_t one = non_blocking(), other = non_blocking();
  set<<<1, kCount, 0, one>>>(data, 1);  // first
  cudaStreamWaitEvent(other, recorded_in(one));
  cudaEvent_t done = recorded_in(other);
  while (cured && cudaEventQuery(done) != cudaSuccess) continue;
  EXPECT(data[0] == 1);  // second
}

CASE(copy_within_the_device_is_no_wait) {
  int *data = zeros(kCount), *from = on_device(), *to = on_device(), result = 0;
  set<<<1, kCount>>>(data, 1);  // first
  cudaMemcpy(cured ? &result : to, from, sizeof(int), cudaMemcpyDefault);
  EXPECT(data[0] == 1);  // second
}

void add_up_on_host(void* data) {
  int* values = static_cast<int*>(data);
  values[0] = std::accumulate(values, values + kCount, 1);
}
CASE(callback_in_another_stream) {
  int *data = on_device(), *result = pinned();
  cudaStream_t one = stream();
  cudaMemcpyAsync(result, data, kBytes, kDown, one);                   // first
  cudaLaunchHostFunc(cured ? one : stream(), add_up_on_host, result);  // second
}

CASE(result_of_a_callback_read_early) {
  int* result = pinned();
  cudaStream_t one = stream();
  cudaLaunchHostFunc(one, add_up_on_host, result);  // first
  if (cured) cudaStreamSynchronize(one);
  EXPECT(result[0] == 1);  // second
}

// Launches that are sampled, or skipped as repeats

CASE(large_launch_outside_the_sample) {
  constexpr int kLarge = 4 << 20;
  int *data = on_device(kLarge), result = 0;
  cudaStream_t one = non_blocking();
  set<<<kLarge / 256, 256, 0, one>>>(data, 1);  // first
  if (cured) cudaStreamSynchronize(one);
  cudaMemcpy(&result, data + 1'234'567, sizeof(int), kDown);  // second
}

CASE(large_number_of_repeats) {
  int *data = on_device(1 << 16), result = 0;
  cudaStream_t one = non_blocking();
  for (int repeat = 0; repeat < 1000; ++repeat) {
    set<<<256, 256, 0, one>>>(data, 1);  // first
    if (cured || repeat < 999) cudaStreamSynchronize(one);
  }
  cudaMemcpy(&result, data, sizeof(int), kDown);  // second
}

// Right code

CASE(pipeline_of_chunks) {
  constexpr int kChunk = 25;
  int *data = on_device(), *values = pinned();
  cudaStream_t lanes[] = {non_blocking(), non_blocking(), stream()};
  for (int at = 0; at < kCount; at += kChunk) {
    cudaStream_t lane = lanes[at / kChunk % 3];
    std::iota(values + at, values + at + kChunk, at);
    cudaMemcpyAsync(data + at, values + at, kChunk * sizeof(int), kUp, lane);
    add_one<<<1, kChunk, 0, lane>>>(data + at);
    cudaMemcpyAsync(values + at, data + at, kChunk * sizeof(int), kDown, lane);
  }
  for (int at = 0; at < kCount; ++at) {
    if (at < 3 * kChunk) cudaStreamSynchronize(lanes[at / kChunk]);
    EXPECT(values[at] == at + 1);
  }
}

CASE(default_stream_comes_between) {
  int* data = on_device();
  cudaStream_t one = stream(), other = stream();
  add_one<<<1, kCount, 0, one>>>(data);
  recorded_in(nullptr);
  add_one<<<1, kCount, 0, other>>>(data);
  cudaMemPrefetchAsync(zeros(1), sizeof(int), 0);
  add_one<<<1, kCount, 0, one>>>(data);
}

__global__ void raise_to(int* most, int value) {
  int seen = *most, expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(most, expected, max(value, expected));
  } while (seen != expected);
}
CASE(shared_input_and_atomic_results) {
  int *data = sequence(kCount), *results = zeros(2);
  for (int value : {1, 2}) {
    cudaStream_t own = stream();
    add_up<<<1, kCount, 0, own>>>(data, results);
    raise_to<<<1, 1, 0, own>>>(results + 1, value);
  }
  const int expected = 2 * std::accumulate(data, data + kCount, 0);
  finish();
  EXPECT(results[0] == expected && results[1] == 2);
}

CASE(pageable_memory_is_done_with) {
  static int kept[kCount];
  std::vector<int> values(kCount, 1);
  int *data = on_device(), *shared = zeros(kCount);
  cudaStream_t one = non_blocking();
  cudaMemcpyAsync(data, values.data(), kBytes, kUp, one);
  values.assign(kCount, 2);
  set<<<1, kCount, 0, one>>>(shared, 3);
  cudaMemcpyAsync(kept, data, kBytes, cudaMemcpyDefault, one);
  EXPECT(kept[5] == 1 && shared[5] == 3);
}

CASE(calls_that_wait_for_the_host) {
  int *data = on_device(), *source = pinned(), *shared = zeros(kCount);
  cudaMemcpy(data, source, kBytes, kUp);
  source[0] = 1;
  cudaMemset(shared, 1, kBytes);
  cudaMemset(&managed_total, 1, sizeof(int));
  EXPECT(shared[0] == managed_total);
  cudaMemcpy(shared, data, kBytes, cudaMemcpyDeviceToDevice);
  EXPECT(shared[0] == 0);
}

CASE(scratch_from_the_pool_in_each_stream) {
  for (int trip = 0; trip < 300; ++trip) {
    cudaStream_t own = non_blocking();
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, kBytes, own);
    set<<<1, 8, 0, own>>>(scratch, trip);
    cudaFreeAsync(scratch, own);
  }
}

__global__ void produce(int* data, volatile int* flag) {
  *data = 5;
  __threadfence_system();
  *flag = 1;
}
__global__ void consume(int* data, volatile int* flag) {
  while (*flag == 0) continue;
  __threadfence();
  ++*data;
}
CASE(flags_between_kernels_and_to_the_host) {
  int *data = on_device(), *shared = pinned();
  produce<<<1, 1, 0, stream()>>>(data, data + 1);
  consume<<<1, 1, 0, stream()>>>(data, data + 1);
  produce<<<1, 1, 0, stream()>>>(shared, shared + 1);
  while (*static_cast<volatile int*>(shared + 1) == 0) continue;
  produce<<<1, 1, 0, stream()>>>(shared + 2, shared + 3);
  while (cuda::atomic_ref<int>(shared[3]).load() == 0) continue;
  EXPECT(shared[0] == 5 && shared[2] == 5);
}

__global__ void raise_for_all(int* most) { atomicMax_system(most, 3); }
CASE(host_and_kernel_both_use_atomics) {
  int* most = zeros(1);
  raise_for_all<<<1, 1>>>(most);
  int seen = 0;
  do {
    seen = *most;
  } while (!__sync_bool_compare_and_swap(most, seen, std::max(seen, 4)));
  finish();
  EXPECT(*most == 4);
}

CASE(allocation_after_an_upload) {
  int *data = on_device(), *total = nullptr;
  cudaMemcpy(data, std::vector<int>(kCount).data(), kBytes, kUp);
  cudaMallocManaged(&total, sizeof(int));
  add_up<<<1, kCount, 0, non_blocking()>>>(data, total);
}

CASE(callback_wakes_the_host) {
  static std::atomic<bool> done;
  static std::mutex mutex;
  static std::condition_variable changed;
  static bool told;
  int* data = zeros(kCount);
  cudaStream_t one = stream();
  add_one<<<1, kCount, 0, one>>>(data);
  cudaLaunchHostFunc(one, [](void*) { done = true; }, nullptr);
  while (!done) continue;
  EXPECT(data[0] == 1);

  add_one<<<1, kCount, 0, one>>>(data);
  const auto tell = [](cudaStream_t, cudaError_t, void*) {
    const std::lock_guard lock(mutex);
    told = true;
    changed.notify_one();
  };
  cudaStreamAddCallback(one, tell, nullptr, 0);
  std::unique_lock lock(mutex);
  changed.wait(lock, [] { return told; });
  EXPECT(data[0] == 2);
}

CASE(callback_starts_a_thread_or_sets_a_variable) {
  static int* data = zeros(kCount);
  static bool done;
  cudaStream_t one = stream();
  add_one<<<1, kCount, 0, one>>>(data);
  const auto start = [](void*) { std::thread([] { EXPECT(data[0] == 1); }).join(); };
  cudaLaunchHostFunc(one, start, nullptr);

  add_one<<<1, kCount, 0, one>>>(data);
  cudaLaunchHostFunc(one, [](void* flag) { *static_cast<bool*>(flag) = true; }, &done);
  while (!done) std::this_thread::yield();
  EXPECT(data[0] == 2);
}

CASE(host_threads_with_a_stream_each) {
  int* data = zeros(kCount);
  std::vector<std::thread> threads;
  for (int* own = data; own < data + kCount; own += 50) {
    threads.emplace_back([own] {
      for (int trip = 0; trip < 20; ++trip) {
        add_one<<<1, 50, 0, cudaStreamPerThread>>>(own);
        cudaStreamSynchronize(cudaStreamPerThread);
        for (int at = 0; at < 50; ++at) ++own[at];
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT(std::count(data, data + kCount, 40) == kCount);
}
