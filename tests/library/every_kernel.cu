// Makes nvcc write every kernel of the library, for values of 1 to 16 bytes. It is never run.
#include <cuda_bf16.h>

#include <cstdint>
#include <warpladder/warpladder.cuh>

namespace {

/// The map x -> scale * x + shift.
struct Affine {
  double scale;
  double shift;
};

struct Compose {
  __device__ Affine operator()(Affine first, Affine second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

struct Shrinks {
  __device__ bool operator()(Affine map) const { return map.scale < 1; }
};

template <typename T>
bool call_with(T* input, warpladder::SumOf<T>* sums, warpladder::Extreme<T>* extremes,
               warpladder::Bounds* bounds, std::size_t side) {
  const warpladder::Axis axis{side, side, side};
  return warpladder::sum(input, side, sums) == cudaSuccess &&
         warpladder::sum(input, axis, sums) == cudaSuccess &&
         warpladder::argmin(input, side, extremes) == cudaSuccess &&
         warpladder::argmin(input, axis, extremes) == cudaSuccess &&
         warpladder::threshold_bounds(input, side, T{}, bounds) == cudaSuccess &&
         warpladder::row_scan(input, {side, side}, sums) == cudaSuccess &&
         warpladder::column_scan(input, {side, side}, sums) == cudaSuccess &&
         warpladder::summed_area(input, {side, side}, sums) == cudaSuccess;
}

template <typename T>
bool call_losses(T* scores, const int* classes, warpladder::LossState<T> state, std::size_t side) {
  const warpladder::Axis axis{side, side, side};
  return warpladder::cross_entropy(scores, axis, classes, scores, state) == cudaSuccess &&
         warpladder::cross_entropy_backward(scores, scores, axis, classes, state, scores) ==
             cudaSuccess;
}

}  // namespace

bool call_everything(void* memory, std::size_t side) {
  const auto as = [memory](auto value) { return static_cast<decltype(value)*>(memory); };
  const auto call_with_type = [&](auto value) {
    using T = decltype(value);
    return call_with(as(T{}), as(warpladder::SumOf<T>{}), as(warpladder::Extreme<T>{}),
                     as(warpladder::Bounds{}), side);
  };
  const warpladder::Unchanged unchanged;
  auto* halves = as(__nv_bfloat16{});
  auto* counts = as(std::uint64_t{});
  return call_with_type(std::uint8_t{}) && call_with_type(0.0F) && call_with_type(0.0) &&
         call_losses(halves, as(0), {}, side) && call_losses(as(0.0), as(0), {}, side) &&
         warpladder::mean(halves, {side, side, side}, halves) == cudaSuccess &&
         warpladder::variance(as(0.0F), side, 0, as(0.0F)) == cudaSuccess &&
         warpladder::standard_deviation(as(0.0), {side, side, side}, 1, as(0.0)) == cudaSuccess &&
         warpladder::exact_sum(as(0.0F), side, as(0.0F)) == cudaSuccess &&
         warpladder::psnr(as(0.0F), as(0.0F), side, as(warpladder::Psnr{})) == cudaSuccess &&
         warpladder::matching(as(0), side, side, as(std::uint8_t{})) == cudaSuccess &&
         warpladder::softmax(as(0.0F), {side, side}, as(0.0F)) == cudaSuccess &&
         warpladder::layer_norm(halves, {side, side}, halves) == cudaSuccess &&
         warpladder::layer_norm_backward(halves, halves, {side, side}, {halves}) == cudaSuccess &&
         warpladder::recurrence_backward(as(0.0F), as(0.0F), as(0.0F), {side, side, side},
                                         {as(0.0F), as(0.0F)}) == cudaSuccess &&
         warpladder::recurrence(as(0.0), as(0.0), {side, side}, as(0.0)) == cudaSuccess &&
         warpladder::select(as(Affine{}), side, as(Affine{}), as(side), Shrinks{}) == cudaSuccess &&
         warpladder::select(as(0.0F), as(false), side, as(0.0F), as(side)) == cudaSuccess &&
         warpladder::histogram(as(std::uint8_t{}), side, counts) == cudaSuccess &&
         warpladder::histogram(as(0.0), side, {side, 0, 1}, counts) == cudaSuccess &&
         warpladder::transform_scan(as(Affine{}), {side, side, side}, as(Affine{}), Affine{1, 0},
                                    Compose{}, unchanged, unchanged) == cudaSuccess;
}
