// It adds 32-bit words as integers, so one kernel serves every type, and its result is exact.
#include <cuda_bf16.h>

#include <array>
#include <warpladder/detail/blocks/vector.cuh>

#include "cases/array_verdict.hpp"
#include "families/row_map/peers/adding_limit.hpp"
#include "families/row_map/trial.hpp"
#include "inputs/parallel.hpp"

namespace ladder {
namespace {

template <unsigned Reads, unsigned Writes>
struct Arrays {
  const uint4* read[Reads];
  uint4* written[Writes];
};

template <unsigned Reads, unsigned Writes, unsigned Loads>
__global__ void add_tiles(Arrays<Reads, Writes> arrays, std::size_t count) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * Loads + threadIdx.x;
  uint4 held[Loads][Reads];
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const std::size_t index = min(first + load * blockDim.x, count - 1);
#pragma unroll
    for (unsigned array = 0; array < Reads; ++array) held[load][array] = arrays.read[array][index];
  }
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const std::size_t index = first + load * blockDim.x;
    uint4 sum{};
    for (const uint4 one : held[load]) {
      sum = {sum.x + one.x, sum.y + one.y, sum.z + one.z, sum.w + one.w};
    }
    for (uint4* sums : arrays.written) {
      if (index < count) warpladder::detail::Vector<uint4, 1>::pack({sum}).store(sums + index);
    }
  }
}

template <typename T, unsigned Reads, unsigned Writes>
class AddingTrial final : public RowMapTrial<T> {
 public:
  AddingTrial(const RowMap& problem, const Workload& workload)
      : RowMapTrial<T>(problem, workload), words_(workload.count * sizeof(T) / sizeof(unsigned)) {
    if (workload.count == 0 || workload.count * sizeof(T) % sizeof(uint4) != 0 ||
        workload.offset > 0) {
      throw DoesNotFit("the limit needs whole, aligned vectors");
    }
    sums_.reset(new unsigned[words_]);
    for (unsigned array = 0; array < Reads; ++array) {
      arrays_.read[array] = reinterpret_cast<const uint4*>(this->input().array(array));
      add_to_sums(array);
    }
    for (unsigned array = 0; array < Writes; ++array) {
      arrays_.written[array] = reinterpret_cast<uint4*>(this->outputs().at(array));
    }
  }

  void launch(cudaStream_t stream) override {
    const unsigned threads = 128 << this->tuning / kKernels.size();
    const unsigned loads = 1 << this->tuning % kKernels.size();
    const std::size_t count = words_ / 4;
    const auto kernel = kKernels.at(this->tuning % kKernels.size());
    kernel<<<blocks_for(count, threads * loads), threads, 0, stream>>>(arrays_, count);
  }

  Verdict judge() override {
    Verdict verdict;
    for (const uint4* written : arrays_.written) {
      const auto* words = reinterpret_cast<const unsigned*>(written);
      verdict = judge_device_array(words, sums_.get(), {1, 1, words_});
      if (!verdict.right) break;
    }
    return verdict;
  }

  [[nodiscard]] int tunings() const override { return 3 * kKernels.size(); }

 private:
  void add_to_sums(unsigned array) {
    constexpr std::size_t kPart = kStagingBytes / sizeof(unsigned);
    auto* part = static_cast<unsigned*>(staging());
    for (std::size_t start = 0; start < words_; start += kPart) {
      const std::size_t size = std::min(kPart, words_ - start);
      download(part, reinterpret_cast<const unsigned*>(arrays_.read[array]) + start, size);
      parallel_chunks(size, [&](std::size_t first, std::size_t end) {
        for (std::size_t at = first; at < end; ++at) {
          sums_[start + at] = part[at] + (array == 0 ? 0 : sums_[start + at]);
        }
      });
    }
  }

  static constexpr std::array kKernels{add_tiles<Reads, Writes, 1>, add_tiles<Reads, Writes, 2>,
                                       add_tiles<Reads, Writes, 4>};
  std::size_t words_;
  Arrays<Reads, Writes> arrays_{};
  std::unique_ptr<unsigned[]> sums_;
};

}  // namespace

template <typename T, unsigned Reads, unsigned Writes>
bool add_adding_limit(const RowMap& problem) {
  return add_row_variant<AddingTrial<T, Reads, Writes>>(problem, "limit");
}

template bool add_adding_limit<float>(const RowMap&);
template bool add_adding_limit<__nv_bfloat16>(const RowMap&);
template bool add_adding_limit<float, 3, 2>(const RowMap&);

}  // namespace ladder
