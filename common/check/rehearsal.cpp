#include "rehearsal.hpp"

#include <iomanip>

#include "marks.hpp"
#include "runtime.hpp"

namespace ladder {
namespace {

/// Unfilled memory costs nothing, but a machine may still limit a program's addresses.
bool machine_lends_all_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  void* rest = nullptr;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  const bool lends = cudaMalloc(&rest, free) == cudaSuccess;
  cudaFree(rest);
  return lends;
}

/// Each problem has its own way to apply a cap, so the only way to know is to try.
bool is_within_cap(Case one) {
  one.workload.unfilled = true;
  try {
    static_cast<void>(one.prepare());
  } catch (const DoesNotFit&) {
    return false;
  } catch (const CudaError&) {
    return true;  // its rehearsal will say that it could not be tried
  }
  return true;
}

}  // namespace

void list_timed_shapes(std::ostream& out) {
  for (const Case& one : cases("full", {})) {
    if (!one.variant.is_stage() || !is_within_cap(one)) continue;
    out << "{\"type\": " << std::quoted(one.variant.type) << ", \"shape\": [";
    if (const std::optional<Matrix> matrix = one.workload.matrix) {
      out << matrix->rows << ", " << matrix->columns << "]}\n";
    } else {
      out << one.workload.count << "]}\n";
    }
  }
}

Verdict rehearse(const Variant& variant, const Workload& workload, cudaStream_t stream) {
  try {
    const std::unique_ptr<Trial> trial = variant.prepare(workload);
    mark_stage_begins(1, stream);
    trial->launch(stream);
    check(cudaGetLastError(), "launching");
    check(cudaStreamSynchronize(stream), "running");
  } catch (const CudaError& error) {
    if (error.status() != cudaErrorMemoryAllocation || machine_lends_all_memory()) throw;
    return {true, "no room", "no error"};
  }
  return {true, "no error", "no error"};
}

}  // namespace ladder
