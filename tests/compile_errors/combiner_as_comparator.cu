#include <warpladder/argmin.cuh>

struct Minimum {
  __device__ float operator()(float left, float right) const { return right < left ? right : left; }
};

cudaError_t misuse(const float* input, std::size_t count, warpladder::Extreme<float>* result) {
#ifdef __clang_analyzer__  // clang-tidy needs a file that compiles
  return warpladder::argmin(input, count, result);
#else
  return warpladder::argmin_by(input, count, result, Minimum{});
#endif
}
