// Running sums of an array or a matrix. All are inclusive, and integers widen to 64 bits. Half
// precision is added in float. For other operators and axes, see transform_scan.cuh.
//
// `input` and `output` are on the device, at any alignment that their types allow. They may be
// the same memory, if the types and pitches agree, but must not otherwise overlap. A call enqueues
// one kernel on `stream` and returns. The same arguments give the same bits on every run.
//
// The forms with a workspace allocate nothing, and need one made with `scan_scratch_bytes`. The
// forms without allocate and free their scratch memory in stream order.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <warpladder/detail/calls/scan.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/sum_of.hpp>
#include <warpladder/transform_scan.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for `inclusive_scan` of up to `count` elements.
template <typename T>
constexpr std::size_t scan_scratch_bytes(std::size_t count) {
  return detail::scan_bytes<detail::DenseRows, detail::SumTypes<T>>({1, 1, count});
}

/// The extra bytes that a Workspace needs for any scan of a matrix of this shape.
template <typename T>
constexpr std::size_t scan_scratch_bytes(std::size_t rows, std::size_t columns) {
  using Types = detail::SumTypes<T>;
  return std::max({detail::scan_bytes<detail::PaddedRows, Types>({1, rows, columns}),
                   detail::scan_bytes<detail::DownColumns, Types>({1, rows, columns}),
                   detail::scan_bytes<detail::BothWays, Types>({1, rows, columns})});
}

/// The extra bytes that a Workspace needs for the tables of a batch of images.
template <typename T>
constexpr std::size_t scan_scratch_bytes(std::size_t images, std::size_t rows,
                                         std::size_t columns) {
  return detail::scan_bytes<detail::BothWays, detail::SumTypes<T>>({images, rows, columns});
}

/// output[i] = input[0] + ... + input[i].
template <typename T>
[[nodiscard]] cudaError_t inclusive_scan(const T* input, std::size_t count, SumOf<T>* output,
                                         Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::DenseRows>(input, 1, {1, count}, output, workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t inclusive_scan(const T* input, std::size_t count, SumOf<T>* output,
                                         cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::DenseRows>(input, 1, {1, count}, output, stream);
}

/// The running sum across the columns of each row.
template <typename T>
[[nodiscard]] cudaError_t row_scan(const T* input, MatrixShape shape, SumOf<T>* output,
                                   Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::PaddedRows>(input, 1, shape, output, workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t row_scan(const T* input, MatrixShape shape, SumOf<T>* output,
                                   cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::PaddedRows>(input, 1, shape, output, stream);
}

/// The running sum down each column.
template <typename T>
[[nodiscard]] cudaError_t column_scan(const T* input, MatrixShape shape, SumOf<T>* output,
                                      Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::DownColumns>(input, 1, shape, output, workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t column_scan(const T* input, MatrixShape shape, SumOf<T>* output,
                                      cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::DownColumns>(input, 1, shape, output, stream);
}

/// Both scans in one pass: each output is the sum of the rectangle from the first element to it.
template <typename T>
[[nodiscard]] cudaError_t summed_area(const T* input, MatrixShape shape, SumOf<T>* output,
                                      Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::BothWays>(input, 1, shape, output, workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t summed_area(const T* input, MatrixShape shape, SumOf<T>* output,
                                      cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::BothWays>(input, 1, shape, output, stream);
}

/// The table of each of `images` matrices, which follow each other `rows` pitches apart.
template <typename T>
[[nodiscard]] cudaError_t summed_area(const T* input, std::size_t images, MatrixShape shape,
                                      SumOf<T>* output, Workspace& workspace,
                                      cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::BothWays>(input, images, shape, output, workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t summed_area(const T* input, std::size_t images, MatrixShape shape,
                                      SumOf<T>* output, cudaStream_t stream = nullptr) {
  return detail::scan_sums<detail::BothWays>(input, images, shape, output, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
