#pragma once

#include <string>

#include "cases/trial.hpp"
#include "runtime.hpp"

namespace ladder {

struct NeedsNewerGpu : DoesNotFit {
  using DoesNotFit::DoesNotFit;
};

/// Skips the case unless the kernel was compiled for a GPU that has clusters.
template <typename Kernel>
void require_clusters(Kernel kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "reading a kernel's attributes");
  if (attributes.ptxVersion >= 90) return;
  throw NeedsNewerGpu("clusters need sm_90 or newer, and this was built for sm_" +
                      std::to_string(attributes.ptxVersion));
}

}  // namespace ladder
