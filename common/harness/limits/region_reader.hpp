// The limit of any problem that must read its input and writes next to nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cases/trial.hpp"
#include "runtime.hpp"

namespace ladder {

/// Device memory that a right kernel cannot avoid reading.
struct Region {
  const void* memory;
  std::size_t bytes;
  /// All its 32-bit words XORed together, to prove that the limit reads every one.
  std::uint32_t checksum;
};

/// Reads regions in one launch. Unless they are one run of whole words, it reads a packed copy.
class RegionReader {
 public:
  explicit RegionReader(const std::vector<Region>& regions);

  void read(int tuning, cudaStream_t stream) const;
  /// A timed run has no output, so this runs the same kernel again and asks for its checksum.
  [[nodiscard]] Verdict judge(int tuning) const;
  static int tunings();

 private:
  DeviceMemory<std::byte> copy_;
  Region whole_{};
  DeviceMemory<unsigned> sink_ = allocate<unsigned>(1);
};

/// Makes a limit of `Base`, a trial whose `input()` lists its regions in `must_read`.
template <typename Base>
class ReadingTrial final : public Base {
 public:
  using Base::Base;

  void poison(cudaStream_t /*stream*/) override {}
  void launch(cudaStream_t stream) override { reader_.read(this->tuning, stream); }
  Verdict judge() override { return reader_.judge(this->tuning); }

  [[nodiscard]] int tunings() const override { return RegionReader::tunings(); }

 private:
  RegionReader reader_{this->input().must_read};
};

}  // namespace ladder
