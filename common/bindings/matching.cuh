#pragma once

#include <warpladder/matching.cuh>

#include "binding.hpp"

namespace ladder::bindings {

template <typename Id>
cudaError_t matching(Call& call, const Id* pairs, std::uint8_t* kept, std::size_t count,
                     std::size_t id_count) {
  Workspace& workspace = call.workspace(warpladder::matching_scratch_bytes(count, id_count));
  return warpladder::matching(pairs, count, id_count, kept, workspace, call.stream);
}

}  // namespace ladder::bindings
