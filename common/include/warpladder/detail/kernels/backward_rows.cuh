// Takes a gradient back through a function of each row. Some neighbouring threads, a team, hold a
// row of the gradient and of the values, so both are read once. For a norm the team takes row after
// row, and each thread keeps the sums of its own columns. Those fill its registers, so its rows
// wait in shared memory, where the next one lands meanwhile.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/backward_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A row that is too long to hold is cut into slices, which are read twice.
enum class BackwardPass { kWholeRows, kSumSlices, kFinishSlices };

/// Every thread gets its team's total. Calls that follow each other take `turn`s.
template <typename Sums>
__device__ Sums add_over_team(Sums sums, unsigned lanes, unsigned team, unsigned turn) {
  __shared__ SharedArray<Sums, 2 * kWarpSize, kVectorBytes> of_warps;
  sums = reduce_for_lanes(sums, lesser(lanes, kWarpSize), AddEach{});
  if (lanes <= kWarpSize) return sums;
  if (lane_number() == 0) of_warps[turn * kWarpSize + warp_number()] = sums;
  __syncthreads();
  const unsigned warps = lanes / kWarpSize;
  const unsigned readers = 1U << (32 - __clz(static_cast<int>(warps - 1)));
  const unsigned own = lane_number() & (readers - 1);
  sums = {};
  if (own < warps) sums = of_warps[turn * kWarpSize + team * warps + own];
  return reduce_for_lanes(sums, readers, AddEach{});
}

/// Adds up one vector of column sums over the block's teams, and stores up to `count` of them.
template <typename Number, unsigned Width>
__device__ void store_over_teams(const Array<Number, Width>& own, BackwardPlan plan, Number* cells,
                                 Number* to, unsigned count) {
  __syncthreads();
#pragma unroll
  for (unsigned item = 0; item < Width; ++item) cells[threadIdx.x * Width + item] = own[item];
  __syncthreads();
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < lesser(count, plan.lanes * Width); at += blockDim.x) {
    Number total = 0;
#pragma unroll 4
    for (unsigned team = 0; team < plan.teams; ++team)
      total += cells[team * plan.lanes * Width + at];
    to[at] = total;
  }
}

template <BackwardPass Pass, typename Job>
__global__ void __launch_bounds__(Job::Tuning::kMostThreads, 1)
    backward_rows(const Job job, const BackwardPlan plan) {
  using Task = typename Job::Task;
  using Number = typename Job::Number;
  using Loaded = typename Job::Loaded;
  constexpr unsigned kVectors = Job::kVectors;
  constexpr bool kAddsColumns = Task::kIsNorm && Pass != BackwardPass::kSumSlices;
  const unsigned slice = Pass == BackwardPass::kWholeRows ? 0 : blockIdx.x % plan.slices;
  const unsigned part = Pass == BackwardPass::kWholeRows ? blockIdx.x : blockIdx.x / plan.slices;
  extern __shared__ uint4 backward_memory[];
  const TeamRows<Job> rows{job, plan, std::size_t{slice} * kVectors * plan.lanes * Job::kWidth,
                           reinterpret_cast<typename Job::Weights*>(backward_memory)};
  std::size_t top = std::size_t{part} * plan.teams;
  if constexpr (Task::kIsNorm) {
    rows.fetch(top + rows.team, 0);
    rows.load_weights();
  }

  Array<Array<Array<Number, Job::kWidth>, kVectors>, 2> columns = {};
  auto samples = job.samples_of(top + rows.team);
#pragma unroll 1
  for (unsigned turn = 0; top < job.rows; top += plan.parts * plan.teams, turn ^= 1) {
    const std::size_t row = top + rows.team;
    const auto frame = Task::frame_of(samples);
    if (Task::kIsNorm) rows.fetch(row + plan.lead, turn ^ 1);
    samples = job.samples_of(row + plan.lead);
    const auto from = rows.await(row, turn);
    Array<Loaded, kVectors> gradients = {};
    Array<Loaded, kVectors> values = {};
    const auto load = [&](unsigned index, unsigned at) {
      gradients[index] = Loaded::load(from[0] + at);
      values[index] = Loaded::load(from[1] + at);
    };
    if (Job::kInRegisters) rows.for_each_vector(row, load);
    if (!Task::kIsNorm) rows.fetch(row + plan.lead, 0);

    typename Task::Row of_row;
    if constexpr (Pass == BackwardPass::kFinishSlices) {
      of_row = job.of_rows[row];
    } else {
      typename Job::Sums sums = {};
      rows.for_each_vector(row, [&](unsigned index, unsigned at) {
        if (!Job::kInRegisters) load(index, at);
        Job::add(sums, frame, rows.weights_at(at), gradients[index], values[index]);
        gradients[index].forget_unpacked();
        values[index].forget_unpacked();
      });
      sums = add_over_team(sums, plan.lanes, rows.team, turn);
      if constexpr (Pass == BackwardPass::kWholeRows) {
        of_row = job.settle(row, sums, frame, lesser(plan.lanes, kWarpSize));
      } else if (threadIdx.x == 0) {
        job.of_slices[row * plan.slices + slice] = sums;
      }
    }

    if constexpr (Pass != BackwardPass::kSumSlices) {
      rows.for_each_vector(row, [&](unsigned index, unsigned at) {
        if (!Job::kInRegisters) load(index, at);
        typename Loaded::Items results;
        Job::for_each(rows.weights_at(at), gradients[index], values[index],
                      [&](unsigned item, Number gradient, Number weighted, Number value) {
                        results[item] = convert<typename Job::Element>(
                            Task::gradient_of(of_row, weighted, value));
                        if constexpr (kAddsColumns) {
                          Number& sum = columns[0][index][item];
                          sum = multiply_add(gradient, Task::normalised(of_row, value), sum);
                          columns[1][index][item] += gradient;
                        }
                      });
        Loaded::pack(results).stream_to(job.output + row * job.output_pitch + rows.left + at);
      });
    }
    if (!Task::kIsNorm) break;  // it has a team for every row
  }

  if constexpr (kAddsColumns) {
    if (job.column_sums == nullptr) return;
#pragma unroll
    for (unsigned each = 0; each < 2 * kVectors; ++each) {
      const unsigned first = each / 2 * rows.step;
      if (first >= rows.size) break;
      store_over_teams(columns[each % 2][each / 2], plan,
                       reinterpret_cast<Number*>(backward_memory),
                       job.column_sums + (2 * part + each % 2) * job.columns + rows.left + first,
                       rows.size - first);
    }
  }
}

/// Between the two passes over the slices. A warp takes a row.
template <typename Job>
__global__ void __launch_bounds__(tuning::BackwardSums::kThreads)
    settle_sliced_rows(const Job job, unsigned slices) {
  const std::size_t row = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarpSize;
  if (row >= job.rows) return;
  typename Job::Sums sums = {};
  for (unsigned slice = lane_number(); slice < slices; slice += kWarpSize) {
    sums = AddEach{}(sums, job.of_slices[row * slices + slice]);
  }
  sums = reduce_for_lanes(sums, kWarpSize, AddEach{});
  const auto of_row = job.settle(row, sums, Job::Task::frame_of(job.samples_of(row)), kWarpSize);
  if (lane_number() == 0) job.of_rows[row] = of_row;
}

/// Adds the parts' column sums in a fixed order, and leaves zeros in their place, as a workspace
/// demands. A block takes a warp's width of columns, and its warps share the parts.
template <typename Number, typename Scale>
__global__ void __launch_bounds__(tuning::BackwardSums::kThreads)
    add_column_sums(Number* sums, unsigned parts, std::size_t columns, Scale* weight, Scale* bias) {
  using Tuning = tuning::BackwardSums;
  constexpr unsigned kWarps = Tuning::kThreads / kWarpSize;
  __shared__ Number of_warps[kWarps][kWarpSize];
  const std::size_t column = std::size_t{blockIdx.x} * kWarpSize + lane_number();
  const unsigned end = column < 2 * columns ? parts : 0;
  const auto cell = [&](unsigned part) -> Number& { return sums[2 * columns * part + column]; };
  Number total = 0;
  for (unsigned first = warp_number(); first < end; first += Tuning::kLoads * kWarps) {
    const auto loaded =
        load_striped<Tuning::kLoads>(first, kWarps, end, [&](unsigned part) { return cell(part); });
#pragma unroll
    for (unsigned index = 0; index < Tuning::kLoads; ++index) {
      total += loaded[index];
      if (first + index * kWarps < end) cell(first + index * kWarps) = 0;
    }
  }
  of_warps[warp_number()][lane_number()] = total;
  __syncthreads();
  if (warp_number() > 0 || column >= 2 * columns) return;
  for (unsigned warp = 1; warp < kWarps; ++warp) total += of_warps[warp][lane_number()];
  if (column < columns && weight != nullptr) weight[column] = convert<Scale>(total);
  if (column >= columns && bias != nullptr) bias[column - columns] = convert<Scale>(total);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
