// Python builds these on a user's machine. Here nvcc and the linter see one of each.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../../stages/22_texture/kernel.cuh"
#include "copy.cuh"
#include "cross_entropy.cuh"
#include "exercise.cuh"
#include "histograms.cuh"
#include "matching.cuh"
#include "moments.cuh"
#include "normalising.cuh"
#include "reductions.cuh"
#include "scans.cuh"
#include "segments.cuh"
#include "select.cuh"
#include "sorting.cuh"
#include "stepping.cuh"

namespace ladder::bindings {

constexpr auto kBinding = exercise<float, Problem::kScan>;

std::string every_signature() {
  return signature_of(reduce<bool, std::int64_t, warpladder::Plus, true>) +
         signature_of(find_extreme<__half, detail::Less, false>) +
         signature_of(mean<bool, double, false>) + signature_of(spread<__half, __half, true>) +
         signature_of(find_range<__nv_bfloat16>) + signature_of(exact_sum<float>) +
         signature_of(psnr<double, DecibelsAlone>) + signature_of(threshold_bounds<__half>) +
         signature_of(scan<bool, bool, warpladder::Minimum, BackAlongRows>) +
         signature_of(recurrence<__half>) + signature_of(softmax<float>) +
         signature_of(
             segments<bool, bool, std::int64_t, warpladder::Minimum, SegmentResult::kTotal>) +
         signature_of(repeat_over_segments<std::uint16_t, std::int32_t>) +
         signature_of(sort<bool>) + signature_of(argsort<std::int8_t>) +
         signature_of(sort_pairs<std::uint8_t, std::uint16_t>) + signature_of(unique<__half>) +
         signature_of(recurrence_along<__half, float, float>) +
         signature_of(recurrence_backward<double, double, double>) +
         signature_of(softmax_backward<double, true>) +
         signature_of(norm_backward<__half, false, float>) +

         signature_of(norm<double, detail::LayerNormTask>) + signature_of(select<std::uint16_t>) +
         signature_of(logsumexp<__half, float>) + signature_of(logsumexp_backward<__half, float>) +
         signature_of(cross_entropy<__half, std::uint8_t, __half>) +
         signature_of(cross_entropy_backward<__half, std::uint8_t, __half>) +
         signature_of(histogram<float, float, float>) + signature_of(count_values<bool>) +
         signature_of(matching<std::uint8_t>) + signature_of(copy<std::int64_t, std::int32_t>);
}

}  // namespace ladder::bindings

#include "gpu_entry.cuh"
