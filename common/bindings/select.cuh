#pragma once

#include <warpladder/select.cuh>

#include "binding.hpp"

namespace ladder::bindings {

/// Python has counted the mask, so `kept` is only somewhere to write.
template <typename T>
cudaError_t select(Call& call, const T* input, const std::uint8_t* mask, T* output,
                   std::size_t count) {
  Workspace& workspace = call.workspace(warpladder::select_scratch_bytes<T>(count));
  auto* kept = detail::WorkspaceLayout::partials<std::size_t>(workspace);
  return warpladder::select(input, mask, count, output, kept, workspace, call.stream);
}

}  // namespace ladder::bindings
