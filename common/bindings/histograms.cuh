#pragma once

#include <type_traits>
#include <warpladder/histogram.cuh>

#include "binding.hpp"

namespace ladder::bindings {

/// On the device, because a copy from the host would wait for the stream.
template <typename Bins, typename Edge>
__global__ void write_edges(Bins bins, Edge* edges) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index <= bins.count) edges[index] = index < bins.count ? bins.edge(index) : bins.high;
}

template <typename T, typename Edge, typename Step>
cudaError_t histogram(Call& call, const T* input, std::uint64_t* counts, Edge* edges,
                      std::size_t count, std::size_t bin_count, double low, double high) {
  if (!detail::are_usable<Edge>({bin_count, low, high})) return cudaErrorInvalidValue;
  const auto bins = detail::edges_of<Edge, Step>({bin_count, low, high});
  constexpr unsigned kThreads = 256;
  write_edges<<<bins.count / kThreads + 1, kThreads, 0, call.stream>>>(bins, edges);
  return detail::launch_histogram(input, count, bins, counts, call.stream);
}

/// A bin for each value.
struct OwnBins {
  unsigned count;
  unsigned copies;

  template <typename Loaded>
  __device__ static auto unpack(const Loaded& vector) {
    return vector.unpack();
  }

  template <typename T>
  __device__ bool find(T value, unsigned& bin) const {
    bin = static_cast<unsigned>(value);
    return static_cast<std::uint64_t>(value) < count;
  }
};

template <typename T>
cudaError_t count_values(Call& call, const Stored<T>* input, std::uint64_t* counts,
                         std::size_t count, std::size_t bins) {
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    if (bins == detail::ByteBins::count)
      return warpladder::histogram(input, count, counts, call.stream);
  }
  if (bins > detail::kMostBins) return cudaErrorInvalidValue;
  const OwnBins own{static_cast<unsigned>(bins), detail::copies_of(bins)};
  return detail::launch_histogram(input, count, own, counts, call.stream);
}

}  // namespace ladder::bindings
