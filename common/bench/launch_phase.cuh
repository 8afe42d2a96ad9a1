// On an H100 the gap between two kernels depends on how many launches the stream has seen: two
// positions in every four cost about a microsecond more. Left to chance, that would decide
// comparisons at small sizes, so empty launches hold each case in one position.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "cases/trial.hpp"
#include "runtime.hpp"

namespace ladder {

inline constexpr int kLaunchPhases = 4;

static __global__ void do_nothing() {}

inline void advance_phase(int launches, cudaStream_t stream) {
  for (int launch = 0; launch < launches; ++launch) do_nothing<<<1, 1, 0, stream>>>();
}

inline int padding_to_keep_phase(int launches) {
  return (kLaunchPhases - launches % kLaunchPhases) % kLaunchPhases;
}

/// Records the job into a graph, without running it, to see how many kernels it launches.
inline int count_kernels(Trial& trial, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "counting launches");
  try {
    trial.launch(stream);
  } catch (const CudaError&) {
    cudaStreamEndCapture(stream, &graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph),
        "a timed launch may only enqueue work on its own stream");
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> owner(graph, cudaGraphDestroy);

  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), "counting launches");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check(cudaGraphGetNodes(graph, nodes.data(), &count), "counting launches");
  return static_cast<int>(std::count_if(nodes.begin(), nodes.end(), [](cudaGraphNode_t node) {
    cudaGraphNodeType type{};
    return cudaGraphNodeGetType(node, &type) == cudaSuccess && type == cudaGraphNodeTypeKernel;
  }));
}

}  // namespace ladder
