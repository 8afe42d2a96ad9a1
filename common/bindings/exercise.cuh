// Calls the `launch` of a learner's kernel, which comes before this header.
#pragma once

#include <cstring>
#include <optional>
#include <tuple>
#include <type_traits>
#include <warpladder/results.hpp>

#include "argmin/job.hpp"
#include "binding.hpp"
#include "cross_entropy/job.hpp"
#include "histogram/job.hpp"
#include "layer_norm/job.hpp"
#include "layer_norm_backward/job.hpp"
#include "matching/job.hpp"
#include "psnr/job.hpp"
#include "recurrence/job.hpp"
#include "scan/job.hpp"
#include "segment_scan/job.hpp"
#include "segment_sum/job.hpp"
#include "select/job.hpp"
#include "softmax/job.hpp"
#include "sort/job.hpp"
#include "sum/job.hpp"
#include "threshold/job.hpp"

namespace ladder::bindings {

enum class Problem {
  kSum,
  kScan,
  kPsnr,
  kArgmin,
  kThreshold,
  kMatching,
  kSoftmax,
  kLayerNorm,
  kSegmentSum,
  kSegmentScan,
  kSelect,
  kSort,
  kHistogram,
  kCrossEntropy,
  kRecurrence,
};

/// As in the benchmark, it is made once for an input, so that a later call allocates nothing.
template <typename T>
InputTexture& texture_over(const T* input, std::size_t count) {
  constexpr std::size_t kTextureAlignment = 512;
  thread_local std::optional<InputTexture> texture;
  thread_local std::tuple<const T*, std::size_t> covers;
  if (!texture || covers != std::tuple(input, count)) {
    if (texture) check(cudaDeviceSynchronize(), "running");
    const std::size_t first =
        reinterpret_cast<std::uintptr_t>(input) % kTextureAlignment / sizeof(T);
    texture.emplace(const_cast<T*>(input) - first, first, count);
    covers = {input, count};
  }
  return *texture;
}

/// `number` is the threshold, the peak, epsilon, or the count of ids or of segments.
template <typename T, Problem Which>
auto job_of(cudaStream_t stream, const T* input, const T* second, const T* third, void* result,
            std::size_t rows, std::size_t columns, double number) {
  thread_local Scratch scratch;
  scratch.rewind();
  const std::size_t count = rows * columns;
  [[maybe_unused]] const auto level = static_cast<float>(number);
  [[maybe_unused]] T* output = static_cast<T*>(result);
  if constexpr (Which == Problem::kSum) {
    return SumJob<T>{input, count, output, scratch, stream};
  } else if constexpr (Which == Problem::kScan) {
    return ScanJob<T>{input, rows, columns, output, scratch, texture_over(input, count), stream};
  } else if constexpr (Which == Problem::kPsnr) {
    auto* error = static_cast<warpladder::Psnr*>(result);
    return PsnrJob<T>{input, second, count, number, error, scratch, stream};
  } else if constexpr (Which == Problem::kArgmin) {
    auto* least = static_cast<warpladder::Extreme<T>*>(result);
    return ArgminJob<T>{input, count, least, scratch, stream};
  } else if constexpr (Which == Problem::kThreshold) {
    auto* bounds = static_cast<warpladder::Bounds*>(result);
    return ThresholdJob<T>{input, count, level, bounds, scratch, stream};
  } else if constexpr (Which == Problem::kMatching) {
    const Pairs pairs{input, rows, static_cast<std::size_t>(number)};
    return MatchingJob{pairs, static_cast<std::uint8_t*>(result), scratch, stream};
  } else if constexpr (Which == Problem::kSoftmax) {
    return SoftmaxJob<T>{input, rows, columns, output, scratch, stream};
  } else if constexpr (Which == Problem::kLayerNorm) {
    return NormJob<T>{input, rows, columns, second, third, level, output, scratch, stream};
  } else if constexpr (Which == Problem::kSegmentSum || Which == Problem::kSegmentScan) {
    using Job =
        std::conditional_t<Which == Problem::kSegmentSum, SegmentSumJob<T>, SegmentScanJob<T>>;
    const auto* offsets = reinterpret_cast<const int*>(second);
    return Job{input, count, offsets, static_cast<std::size_t>(number), output, scratch, stream};
  } else if constexpr (Which == Problem::kSelect) {
    // The result starts with the count, in 16 bytes so that the elements stay aligned.
    auto* kept = static_cast<std::size_t*>(result);
    return SelectJob<T>{input, count, level, output + 16 / sizeof(T), kept, scratch, stream};
  } else if constexpr (Which == Problem::kSort) {
    return SortJob<T>{input, count, 8 * sizeof(T), output, scratch, stream};
  } else if constexpr (Which == Problem::kHistogram) {
    auto* counts = static_cast<unsigned long long*>(result);
    return HistogramJob<T>{input, count, counts, scratch, stream};
  } else if constexpr (Which == Problem::kCrossEntropy) {
    const auto* classes = reinterpret_cast<const std::int64_t*>(second);
    auto* losses = static_cast<float*>(result);
    return CrossEntropyJob<T>{input, classes, rows, columns, losses, scratch, stream};
  } else {
    return RecurrenceJob<T>{input, second, rows, columns, third, output, scratch, stream};
  }
}

template <typename T, Problem Which>
cudaError_t exercise(Call& call, const T* input, const T* second, const T* third, void* result,
                     std::size_t rows, std::size_t columns, double number) {
  ::launch(job_of<T, Which>(call.stream, input, second, third, result, rows, columns, number));
  return cudaGetLastError();
}

template <typename T>
cudaError_t exercise_backward(Call& call, const T* input, const T* output_gradient,
                              const float* means, const float* inverse_deviations, const T* weight,
                              T* input_gradient, T* weight_gradient, T* bias_gradient,
                              std::size_t rows, std::size_t columns, double epsilon) {
  thread_local Scratch scratch;
  scratch.rewind();
  ::launch(NormBackwardJob<T>{input, output_gradient, rows, columns, weight, means,
                              inverse_deviations, static_cast<float>(epsilon), input_gradient,
                              weight_gradient, bias_gradient, scratch, call.stream});
  return cudaGetLastError();
}

}  // namespace ladder::bindings
