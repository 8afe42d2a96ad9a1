// The limit of a problem that writes less than it reads: all is read, and a share of it is copied.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <warpladder/detail/blocks/vector.cuh>

#include "cases/array_verdict.hpp"
#include "cases/trial.hpp"
#include "inputs/element_types.hpp"
#include "runtime.hpp"

namespace ladder {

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

/// One of its launch shapes, for so many 32-bit words.
struct SharedCopy {
  static constexpr int kTunings = 9;
  static constexpr std::size_t kLargestTile = 512 * 4 * 4;

  int tuning;
  std::size_t words_read;
  std::size_t words_written;

  [[nodiscard]] unsigned threads() const { return 128 << tuning / 3; }
  [[nodiscard]] std::size_t tile_size() const { return 4 * threads() << tuning % 3; }
  [[nodiscard]] Share share() const {
    return {static_cast<unsigned>(words_read / tile_size()),
            static_cast<unsigned>((words_written + tile_size() / 2) / tile_size())};
  }

  void run(const void* input, void* output, unsigned* checksum, bool adds,
           cudaStream_t stream) const {
    const auto kernel = std::array{copy_share<1>, copy_share<2>, copy_share<4>}.at(tuning % 3);
    kernel<<<share().tiles, threads(), 0, stream>>>(static_cast<const uint4*>(input), share(),
                                                    static_cast<uint4*>(output), checksum, adds);
  }

  /// The output of the timed run and the checksum of another must add up to the input's, `right`.
  /// Values with few bits can do that by chance, so no poisoned float may be left either.
  Verdict judge(const void* input, void* output, unsigned* checksum, unsigned right) const {
    unsigned got = 0;
    auto* part = static_cast<unsigned*>(staging());
    const std::size_t words = share().written * tile_size();
    for (std::size_t first = 0; first < words; first += kStagingBytes / sizeof(unsigned)) {
      const std::size_t size = std::min(kStagingBytes / sizeof(unsigned), words - first);
      download(part, static_cast<const unsigned*>(output) + first, size);
      unsigned unwritten = 0;
      for (std::size_t at = 0; at < size; ++at) {
        got ^= part[at];
        unwritten += part[at] == ~0U ? 1 : 0;
      }
      if (unwritten > 0) return {false, "a word left unwritten", "none"};
    }
    check(cudaMemset(checksum, 0, sizeof(unsigned)), "clearing the checksum");
    run(input, output, checksum, /*adds=*/true, nullptr);
    got ^= download(checksum);
    return {got == right, "checksum " + to_text(got), "checksum " + to_text(right)};
  }

  static void require_whole_tiles(const Workload& workload) {
    if (workload.count == 0 || workload.count % kLargestTile != 0 || workload.offset > 0) {
      throw DoesNotFit("the limit needs whole, aligned tiles");
    }
  }
};

}  // namespace ladder
