// Checks a scan's arguments, and hands it to one of the ways in scan_ways.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/calls/scan_ways.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

constexpr bool is_empty(Matrices shape) {
  return shape.count == 0 || shape.rows == 0 || shape.columns == 0;
}

/// Zero for a shape that is refused.
template <typename Way, typename Types>
constexpr std::size_t scan_bytes(Matrices shape) {
  if (is_empty(shape) || is_too_large({shape.count, shape.rows, shape.columns})) return 0;
  return Way::template slots<Types>(shape) * sizeof(Slot<typename Types::State>);
}

template <typename Way, typename Task, typename In, typename Out>
cudaError_t launch_scan(const Task& task, const In* input, std::size_t matrices, MatrixShape matrix,
                        Out* output, bool reverse, Workspace& workspace, cudaStream_t stream) {
  using Types = typename Task::Types;
  const Matrices shape{matrices, matrix.rows, matrix.columns};
  const cudaError_t status = WorkspaceLayout::ready(workspace, scan_bytes<Way, Types>(shape));
  if (status != cudaSuccess || is_empty(shape)) return status;

  ScanJob<Task> job{task,
                    input,
                    output,
                    shape,
                    pitch_of<In>(matrix.input_pitch, shape.columns),
                    pitch_of<Out>(matrix.output_pitch, shape.columns),
                    WorkspaceLayout::tickets(workspace),
                    WorkspaceLayout::extra<Slot<typename Types::State>>(workspace)};
  const bool in_place = static_cast<const void*>(input) == output;
  if (input == nullptr || output == nullptr || job.input_pitch == 0 || job.output_pitch == 0 ||
      is_too_large({shape.count, shape.rows, shape.columns}) ||
      (in_place && (sizeof(In) != sizeof(Out) || job.input_pitch != job.output_pitch))) {
    return cudaErrorInvalidValue;
  }

  if (reverse) {
    const std::size_t last_row = shape.count * shape.rows - 1;
    const std::size_t column = Way::kMirrorsRows ? shape.columns - 1 : 0;
    job.input = job.input_at(last_row, column);
    job.output = job.output_at(last_row, column);
    job.input_pitch = -job.input_pitch;
    job.output_pitch = -job.output_pitch;
  }
  Way::launch(job, stream);
  return cudaGetLastError();
}

template <typename Task, typename In, typename Out>
cudaError_t scan_along(const Task& task, const In* input, Axis axis, Out* output, bool reverse,
                       Workspace& workspace, cudaStream_t stream) {
  if (axis.inner != 1) {
    return launch_scan<DownColumns>(task, input, axis.outer, {axis.length, axis.inner}, output,
                                    reverse, workspace, stream);
  }
  const auto launch = reverse ? launch_scan<AlongRows<RowLayout::kReversed>, Task, In, Out>
                              : launch_scan<DenseRows, Task, In, Out>;
  return launch(task, input, 1, {axis.outer, axis.length}, output, reverse, workspace, stream);
}

template <typename T>
using SumTypes = ScanTypes<T, AccumulatorOf<SumOf<T>>, SumOf<T>>;

/// The inclusive running sum.
template <typename Way, typename T>
cudaError_t scan_sums(const T* input, std::size_t matrices, MatrixShape shape, SumOf<T>* output,
                      Workspace& workspace, cudaStream_t stream) {
  static_assert(kIsNumber<T> && sizeof(T) <= 8, "a running sum takes integers or floating point");
  const ScanTask<SumTypes<T>, Plus, Unchanged, Unchanged> task{};
  return launch_scan<Way>(task, input, matrices, shape, output, false, workspace, stream);
}

template <typename Way, typename T>
cudaError_t scan_sums(const T* input, std::size_t matrices, MatrixShape shape, SumOf<T>* output,
                      cudaStream_t stream) {
  Workspace workspace = WorkspaceLayout::temporary(
      scan_bytes<Way, SumTypes<T>>({matrices, shape.rows, shape.columns}), stream);
  return scan_sums<Way>(input, matrices, shape, output, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
