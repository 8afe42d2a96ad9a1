// What the everyday programs share. It needs no include path and nothing to link, so that `explain`
// and nvcc take each program as it is.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef EVERYDAY_BENCH
#include "hooks.hpp"
#endif

// With -D EVERYDAY_SHRINK=16, a program is small enough for the simulator to run every block.
#ifndef EVERYDAY_SHRINK
#define EVERYDAY_SHRINK 1
#endif

namespace everyday {

#ifndef EVERYDAY_BENCH
inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return memory;
}

inline void release(void* memory) { cudaFree(memory); }

/// Marks the one launch of a program that `bench_everyday` times.
template <typename Launch>
void timed(const Launch& launch) {
  launch(cudaStream_t{});
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}
#endif

constexpr int scaled_side(int side) { return side / EVERYDAY_SHRINK; }
constexpr int scaled(int count) { return scaled_side(scaled_side(count)); }
constexpr int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count)
      : count_(count), data_(static_cast<T*>(allocate(count * sizeof(T)))) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    require(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { release(data_); }

  [[nodiscard]] T* get() const { return data_; }

  [[nodiscard]] std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    require(cudaMemcpy(values.data(), data_ + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }
  [[nodiscard]] T read(std::size_t index) const { return read(index, 1)[0]; }

 private:
  std::size_t count_;
  T* data_;
};

/// The SplitMix64 generator.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed << 40) {}

  std::uint32_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return static_cast<std::uint32_t>(mixed >> 32);
  }
  int below(int end) { return static_cast<int>(std::uint64_t{bits()} * end >> 32); }
  double between(double low, double high) { return low + (high - low) * 0x1p-32 * bits(); }
  float real(float low, float high) { return static_cast<float>(between(low, high)); }

 private:
  std::uint64_t state_;
};

/// From `low` up to `high`. Integers stay below `high`, but a float may be rounded up to it.
template <typename T>
std::vector<T> random_values(std::size_t count, double low, double high, int seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.between(low, high));
  return values;
}

inline std::vector<int> random_permutation(int count, int seed) {
  Random random(seed);
  std::vector<int> order(count);
  for (int index = 0; index < count; ++index) {
    const int other = random.below(index + 1);
    order[index] = order[other];
    order[other] = index;
  }
  return order;
}

/// The tolerance is absolute for small values and relative for large ones. NaN is close to nothing.
inline bool is_close(double got, double expected, double tolerance = 1e-4) {
  return std::fabs(got - expected) <= tolerance * (1 + std::fabs(expected));
}

/// Tries the first index, the last, and some between them. Returns the program's exit status.
template <typename IsRight>
int spot_check(int count, const IsRight& is_right) {
  constexpr int kSpots = 64;
  Random random(count);
  for (int spot = 0; spot < kSpots; ++spot) {
    const int index = spot < 2 ? spot * (count - 1) : random.below(count);
    if (!is_right(index)) {
      std::fprintf(stderr, "Result %d is wrong.\n", index);
      return 1;
    }
  }
  return 0;
}

}  // namespace everyday
