#include "families/row_map/expected.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <atomic>

namespace ladder {

void ExpectedOutput::keep_on_device() {
  constexpr std::size_t kLeastJudgedOnDevice = std::size_t{1} << 26;
  const std::size_t count = shape.count();
  if (count < kLeastJudgedOnDevice) return;
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &all_bytes), "asking for the free memory");
  // It must not take the room of the output, or of a stage's scratch.
  if (free_bytes < 4 * count * sizeof(Approximate)) return;
  on_device = allocate<Approximate>(count);
  upload(on_device.get(), values.get(), count);
  check(cudaDeviceSynchronize(), "preparing the input");
}

template <typename T>
Verdict ExpectedOutput::judge(const T* got) const {
  const std::size_t count = shape.count();
  if (on_device && count_agreeing(got, on_device.get(), count) == count) {
    return {true, to_text(download(got + count - 1)),
            to_text(static_cast<T>(values[count - 1].value))};
  }
  std::atomic<bool> unwritten = false;
  const auto note_poison = [&](T element, Approximate right) {
    if (agrees(element, right)) return true;
    const auto* bytes = reinterpret_cast<const unsigned char*>(&element);
    if (std::count(bytes, bytes + sizeof(T), 0xff) == sizeof(T)) unwritten = true;
    return false;
  };
  Verdict verdict = judge_device_array(got, values.get(), shape, note_poison);
  // `check` takes "nan" for the poison, and here a NaN is often worked out.
  const std::size_t nan = verdict.got.find("nan");
  if (nan != std::string::npos && !unwritten) verdict.got.replace(0, nan + 3, "NaN");
  return verdict;
}

template Verdict ExpectedOutput::judge(const float*) const;
template Verdict ExpectedOutput::judge(const __half*) const;
template Verdict ExpectedOutput::judge(const __nv_bfloat16*) const;

}  // namespace ladder
