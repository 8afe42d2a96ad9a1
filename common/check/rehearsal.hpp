// The timed shapes are too large to run in the simulator, so a stage is only rehearsed on them;
// see common/sim/scheduling/rehearsal.hpp.
#pragma once

#include <cuda_runtime.h>

#include <ostream>

#include "cases/registry.hpp"

namespace ladder {

/// Writes a JSON object a line for each case of the suite "full" that is within the stage's cap.
void list_timed_shapes(std::ostream& out);

/// Calls the stage once on an input that is not filled. Only an exception makes it wrong.
Verdict rehearse(const Variant& variant, const Workload& workload, cudaStream_t stream);

}  // namespace ladder
