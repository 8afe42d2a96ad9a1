#include <warpladder/operators.cuh>
#include <warpladder/transform_reduce.cuh>

struct Less {
  __device__ bool operator()(float left, float right) const { return left < right; }
};

struct Square {
  __device__ float operator()(float value) const { return value * value; }
};

cudaError_t misuse(const float* input, std::size_t count, float* result) {
#ifdef __clang_analyzer__  // clang-tidy needs a file that compiles
  return warpladder::transform_reduce(input, count, result, 0, warpladder::Plus{}, Square{});
#else
  return warpladder::transform_reduce(input, count, result, 0, Less{}, Square{});
#endif
}
