// Select and the histogram, in which an element's value decides where it goes.
#include <sstream>
#include <type_traits>
#include <warpladder/histogram.cuh>
#include <warpladder/select.cuh>

#include "request.hpp"

namespace ladder {
namespace {

template <typename T>
struct AtLeast {
  T level;
  __device__ bool operator()(T value) const { return value >= level; }
};

template <typename T>
void keep(const Request& request) {
  const DeviceMemory<T> input = load_input<T>(request);
  const DeviceMemory<T> output = allocate<T>(request.count());
  const DeviceMemory<std::size_t> kept = allocate<std::size_t>(1);
  const AtLeast<T> test{parameter_of<T>(request)};
  check(warpladder::select(input.get(), request.count(), output.get(), kept.get(), test));
  append_output(request, output.get(), download(kept.get()) * sizeof(T));
}

template <typename T>
void count_values(const Request& request) {
  const DeviceMemory<T> input = load_input<T>(request);
  warpladder::EvenBins bins{256};
  std::istringstream(request.parameter) >> bins.count >> bins.low >> bins.high;
  const DeviceMemory<std::uint64_t> counts = allocate<std::uint64_t>(bins.count);
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    check(warpladder::histogram(input.get(), request.count(), counts.get()));
  } else {
    check(warpladder::histogram(input.get(), request.count(), bins, counts.get()));
  }
  append_output(request, counts.get(), bins.count * sizeof(std::uint64_t));
}

}  // namespace

void apply(const Request& request) {
  if (request.type == "uint8") return count_values<std::uint8_t>(request);
  with_type(request, [&](auto value) {
    using T = decltype(value);
    request.problem == "select" ? keep<T>(request) : count_values<T>(request);
  });
}

}  // namespace ladder
