#pragma once

#include <warpladder/scan.cuh>

#include "scan/job.hpp"

namespace {

// Integers widen: the output holds warpladder::SumOf<T>. See docs/reference/library.md.
template <typename T>
void launch(const ladder::ScanJob<T, warpladder::SumOf<T>>& job) {
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<T>(job.rows, job.columns));
  // Your turn: two calls, each wrapped in ladder::check.
}

}  // namespace
