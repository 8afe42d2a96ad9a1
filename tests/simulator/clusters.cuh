#pragma once

#include <cooperative_groups.h>

#include "cases.cuh"

namespace cg = cooperative_groups;

template <typename... Parameters, typename... Arguments>
cudaError_t launch_in_clusters(void (*kernel)(Parameters...), dim3 grid, dim3 cluster,
                               unsigned threads, Arguments... arguments) {
  cudaLaunchAttribute size{};
  size.id = cudaLaunchAttributeClusterDimension;
  size.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{grid, threads, threads * sizeof(int), nullptr, &size, 1};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}
