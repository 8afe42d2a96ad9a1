#pragma once

#include <warpladder/recurrence.cuh>
#include <warpladder/scan.cuh>
#include <warpladder/transform_scan.cuh>

#include "binding.hpp"

namespace ladder::bindings {

using AlongRows = detail::AlongRows<detail::RowLayout::kDense>;
using BackAlongRows = detail::AlongRows<detail::RowLayout::kReversed>;
using detail::BothWays;
using detail::DownColumns;

/// `Way` is one of those, so that only its kernels are built.
template <typename T, typename Out, typename Operator, typename Way>
cudaError_t scan(Call& call, const Stored<T>* input, Out* output, detail::Matrices shape,
                 Flag exclusive, Flag reverse) {
  using State = warpladder::AccumulatorOf<Out>;
  using Types = detail::ScanTypes<Stored<T>, State, Out>;
  const State identity = Operator::template identity<State>();
  const detail::ScanTask<Types, Operator, warpladder::Unchanged, warpladder::Unchanged> task{
      identity, identity, {}, {}, {}, exclusive != 0};
  return detail::launch_scan<Way>(
      task, input, shape.count, {shape.rows, shape.columns}, output, reverse != 0,
      call.workspace(detail::scan_bytes<Way, Types>(shape)), call.stream);
}

template <typename T>
cudaError_t recurrence(Call& call, const T* a, const T* b, const T* starts, T* h, std::size_t rows,
                       std::size_t columns) {
  Workspace& workspace = call.workspace(warpladder::recurrence_scratch_bytes<T>(rows, columns));
  return warpladder::recurrence(a, b, {rows, columns}, h, {starts}, workspace, call.stream);
}

}  // namespace ladder::bindings
