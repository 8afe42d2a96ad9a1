// A probe is a kernel that does one thing many times, so that its time is the cost of that thing.
// docs/reference/results.md lists them.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <vector>

#include "cases/registry.hpp"
#include "runtime.hpp"

namespace ladder::portrait {

/// Larger than any card's L2 cache several times over.
inline constexpr std::size_t kLargestSet = std::size_t{512} << 20;
inline constexpr unsigned kThreads = 256;

/// What a probe's kernel is given. Each ends by checking what it has worked out, which also keeps
/// the compiler from dropping the work.
struct Setup {
  std::size_t setting;
  /// Only the probe's result matters, as in the simulator, so it need not run for long.
  bool brief;
  /// A kernel sets this if its result is not the one that all of its steps would give.
  unsigned* wrong;

  [[nodiscard]] unsigned steps(std::size_t when_timed) const { return brief ? 32 : when_timed; }
  [[nodiscard]] unsigned blocks(std::size_t when_timed) const { return brief ? 2 : when_timed; }
};

/// For a probe that writes: its words start at zero, and must then add up to at least `least`.
struct Written {
  unsigned* words = nullptr;
  std::size_t count = 0;
  std::size_t least = 0;
  bool are_floats = false;
};

struct Probe {
  std::function<void(cudaStream_t)> launch;
  /// How often one launch does the thing: over the whole card for a rate, in a row for a latency.
  std::size_t operations;
  std::size_t bytes = 0;
  Written written = {};
};

bool add_probe(const char* name, const char* type, const std::vector<std::size_t>& settings,
               Probe (*make)(const Setup&), Execution execution = Execution::kEnqueued);

/// `least`, `least` times `factor`, and so on up to `most`.
std::vector<std::size_t> powers(std::size_t least, std::size_t most, std::size_t factor = 2);

/// Words of device memory that all hold `value`. They last until the next call.
unsigned* filled_words(std::size_t count, unsigned value);

inline unsigned multiprocessors() { return device_attribute(cudaDevAttrMultiProcessorCount); }

}  // namespace ladder::portrait
