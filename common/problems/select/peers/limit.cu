// The limit: the fastest kernel that reads the whole input, and writes as much as is kept.
#include <array>
#include <vector>
#include <warpladder/detail/blocks/vector.cuh>

#include "select/trial.hpp"

namespace ladder {
namespace {

/// Of all the tiles, `written` are copied, spread evenly. The others are only read.
struct Share {
  unsigned tiles;
  unsigned written;
  /// Out of 2^32, which spares every thread a division.
  std::size_t fraction = ((std::size_t{written} << 32) + tiles - 1) / tiles;

  [[nodiscard]] __host__ __device__ std::size_t written_before(std::size_t tile) const {
    return tile * fraction >> 32;
  }
};

/// What is read and not copied goes into a checksum. A timed run asks for none, which the compiler
/// cannot know.
template <unsigned Loads>
__global__ void copy_share(const uint4* input, Share share, uint4* output, unsigned* checksum,
                           bool adds) {
  const std::size_t size = blockDim.x * Loads;
  uint4 vectors[Loads];
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    vectors[load] = input[blockIdx.x * size + load * blockDim.x + threadIdx.x];
  }
  const std::size_t place = share.written_before(blockIdx.x);
  const bool copies = share.written_before(blockIdx.x + 1) > place;
  unsigned folded = 0;
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const uint4 vector = vectors[load];
    uint4* to = output + place * size + load * blockDim.x + threadIdx.x;
    if (copies) warpladder::detail::Vector<uint4, 1>::pack({vector}).store(to);
    folded ^= copies ? 0 : vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (adds || folded == 0x9e3779b9U) atomicXor(checksum, folded);
}

class LimitOfSelect final : public SelectTrial {
 public:
  explicit LimitOfSelect(const Workload& workload) : SelectTrial(workload) {
    if (workload.count == 0 || workload.count % kLargestTile != 0 || workload.offset > 0) {
      throw DoesNotFit("the limit needs whole, aligned tiles");
    }
  }

  void launch(cudaStream_t stream) override { run(/*adds=*/false, stream); }

  /// The output of the timed run and the checksum of another must add up to the input's.
  Verdict judge() override {
    std::vector<unsigned> words(share().written * tile_size());
    download(words.data(), reinterpret_cast<const unsigned*>(output()), words.size());
    check(cudaMemset(checksum_.get(), 0, sizeof(unsigned)), "clearing the checksum");
    run(/*adds=*/true, nullptr);
    unsigned got = download(checksum_.get());
    for (const unsigned word : words) got ^= word;
    const unsigned right = input().arrays[0].checksum;
    return {got == right, "checksum " + to_text(got), "checksum " + to_text(right)};
  }

  [[nodiscard]] int tunings() const override { return 3 * kKernels.size(); }

 private:
  static constexpr std::array kKernels{copy_share<1>, copy_share<2>, copy_share<4>};
  static constexpr std::size_t kLargestTile = 512 * 4 * 4;

  [[nodiscard]] unsigned threads() const { return 128 << tuning / kKernels.size(); }
  [[nodiscard]] std::size_t tile_size() const { return 4 * threads() << tuning % kKernels.size(); }
  [[nodiscard]] Share share() const {
    return {static_cast<unsigned>(input().count() / tile_size()),
            static_cast<unsigned>((input().kept() + tile_size() / 2) / tile_size())};
  }

  void run(bool adds, cudaStream_t stream) const {
    const auto kernel = kKernels.at(tuning % kKernels.size());
    kernel<<<share().tiles, threads(), 0, stream>>>(
        reinterpret_cast<const uint4*>(input().elements()), share(),
        reinterpret_cast<uint4*>(output()), checksum_.get(), adds);
  }

  DeviceMemory<unsigned> checksum_ = allocate<unsigned>(1);
};

const bool kAdded = add_trials<LimitOfSelect>("limit");

}  // namespace
}  // namespace ladder
