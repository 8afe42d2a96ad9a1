// Walks the lines of a SteppingJob, a strip of steps at a time. Where neighbouring lines lie side
// by side, a thread has a line to itself, and is a plain loop. Where a line's steps do, a team of
// lanes takes neighbouring strips, and composes them to learn where each begins.
//
// If lines are too few to fill a GPU, they are cut into chunks. One launch composes each chunk's
// steps, one finds the value before each chunk, and one steps through them all.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <warpladder/detail/blocks/held_span.cuh>
#include <warpladder/detail/kernels/stepping_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Job, bool InTeams>
struct SteppingShape {
  static constexpr bool kInTeams = InTeams;
  static constexpr unsigned kStrip =
      tuning::Stepping::strip_bytes(InTeams, Job::kBackward) / sizeof(typename Job::Number);
};

template <typename Map>
struct SteppingPlan {
  unsigned lanes;  ///< of a team: a power of two, up to a warp
  unsigned chunks;
  std::size_t chunk_length;
  /// For each line and chunk: its map, then the value before it, then its sum.
  Map* of_chunks;
  bool prefetches;
};

/// The map from the start of the team's first strip to the end of this lane's. Its scale is NaN if
/// it left the bounds on the way.
template <typename Shape, typename Map, typename Steps>
__device__ Map compose_strips(const Steps& steps, unsigned lanes) {
  Map map{Map::kOne, 0};
  bool bounded = true;
#pragma unroll
  for (unsigned item = 0; item < Shape::kStrip; ++item) {
    map = {map.scale * steps.a[item], multiply_add(steps.a[item], map.shift, steps.b[item])};
    bounded &= map.is_bounded();
  }
  const auto compose = [](Map earlier, Map later) {
    const Map both = ComposeMaps{}(earlier, later);
    return both.is_bounded() ? both : Map{NAN, NAN};
  };
  if (!bounded) map = {NAN, NAN};
  return Shape::kInTeams ? scan_lanes(map, threadIdx.x & (lanes - 1), compose) : map;
}

/// Whether the map gives what a plain loop would. Growth must not pile up from one to the next.
template <typename Map, typename Number>
__device__ bool may_apply(Map map, Number h) {
  return std::fabs(map.scale) <= Map::kOne && std::fabs(h) < Map::kMostShift;
}

/// Turns each `b` into the value after its step. All the team's lanes have `h`, and get the last.
template <typename Shape, typename Map, typename Steps, typename Number>
__device__ __forceinline__ Number take_steps(Steps& steps, Number h, unsigned lanes) {
  const unsigned own = threadIdx.x & (lanes - 1);
  const unsigned first_lane = lane_number() - own;
  if constexpr (Shape::kInTeams) {
    const Map map = compose_strips<Shape, Map>(steps, lanes);
    const unsigned unbounded = __ballot_sync(kAllLanes, is_nan(map.scale)) >> first_lane;
    const bool composes = may_apply(shuffle_from(map, first_lane + lanes - 1), h) &&
                          unbounded << (kWarpSize - lanes) == 0;
    const Number composed = shuffle_up(ComposeMaps{}(Map{0, h}, map).shift, 1);
    if (composes && own > 0) h = composed;
    // Otherwise the lanes take turns.
    const unsigned turns = __all_sync(kAllLanes, composes) != 0 ? 0 : lanes - 1;
#pragma unroll 1
    for (unsigned turn = 0; turn < turns; ++turn) {
      Number end = h;
#pragma unroll
      for (unsigned item = 0; item < Shape::kStrip; ++item)
        end = multiply_add(steps.a[item], end, steps.b[item]);
      end = shuffle_up(end, 1);
      if (!composes && own == turn + 1) h = end;
    }
  }
#pragma unroll
  for (unsigned item = 0; item < Shape::kStrip; ++item)
    steps.b[item] = h = multiply_add(steps.a[item], h, steps.b[item]);
  return Shape::kInTeams ? shuffle_from(h, first_lane + lanes - 1) : h;
}

/// Calls visit(steps, the first's number, how many count) for this thread's strips of a chunk.
template <typename Shape, bool Stores, typename Job, typename Plan, typename Visit>
__device__ __forceinline__ void for_each_strip(const Job& job, const Plan& plan, unsigned lanes,
                                               std::size_t chunk, Visit visit) {
  constexpr unsigned kStrip = Shape::kStrip;
  const std::size_t first = chunk * plan.chunk_length + (threadIdx.x & (lanes - 1)) * kStrip;
  const std::size_t end = lesser((chunk + 1) * plan.chunk_length, job.lines.length);
  const auto take = [&](std::size_t step, unsigned count) {
    auto steps = job.template load<Shape, Stores>(step, count);
    visit(steps, step, count);
  };
#pragma unroll 1
  for (std::size_t done = 0; done < plan.chunk_length; done += lanes * kStrip) {
    const std::size_t step = first + done;
    // A warp's lines share their cache lines, so its lanes can each ask for another step's.
    const unsigned ahead = Shape::kInTeams ? lanes * kStrip : kStrip + lane_number();
    if (plan.prefetches && step + ahead < end && (Shape::kInTeams || lane_number() < kStrip))
      job.prefetch_at(step + ahead, Stores);
    // With constants, a whole strip needs no tests.
    if (!Shape::kInTeams && step > 0 && step + kStrip < end) {
      __builtin_assume(step + kStrip < job.lines.length);
      take(step, kStrip);
    } else {
      take(step, step < end ? clamped(end - step, 0, kStrip) : 0);
    }
  }
}

/// Unless it `Stores`, it only composes each chunk.
template <typename Shape, bool Stores, typename Job>
__global__ void __launch_bounds__(tuning::Stepping::kThreads, tuning::Stepping::kBlocksEach)
    step_lines(Job job, const SteppingPlan<typename Job::Map> plan) {
  using Map = typename Job::Map;
  using Number = typename Job::Number;
  const unsigned lanes = Shape::kInTeams ? plan.lanes : 1;
  const std::size_t team = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / lanes;
  const std::size_t line = team % job.lines.count();
  const std::size_t chunk = team / job.lines.count();
  // A spare team has a chunk past the end, and only helps with the shuffles.
  const bool reports = chunk < plan.chunks && (threadIdx.x & (lanes - 1)) == lanes - 1;
  const std::size_t slot = line * plan.chunks + chunk;
  job.move_to(line);

  if constexpr (Stores) {
    Number h = job.first_value();
    if (chunk > 0 && chunk < plan.chunks) h = plan.of_chunks[slot].shift;
    Number sum = 0;
    for_each_strip<Shape, true>(job, plan, lanes, chunk,
                                [&](auto& steps, std::size_t step, unsigned count) {
                                  h = take_steps<Shape, Map>(steps, h, lanes);
                                  sum += job.template store<Shape>(step, count, steps);
                                });
    if (Shape::kInTeams && job.sums_factors()) sum = reduce_for_lanes(sum, lanes, Plus{});
    if (reports && chunk + 1 == plan.chunks) job.end_line(h);
    if (!reports || !job.sums_factors()) return;
    if (plan.chunks > 1) {
      plan.of_chunks[slot].scale = sum;
    } else {
      *job.of_a.first = convert<typename decltype(job.of_a)::Element>(sum);
    }
  } else {
    Map total{Map::kOne, 0};
    for_each_strip<Shape, false>(job, plan, lanes, chunk, [&](auto& steps, std::size_t, unsigned) {
      total = ComposeMaps{}(total, compose_strips<Shape, Map>(steps, lanes));
      if (!total.is_bounded()) total = {NAN, NAN};
    });
    if (reports) plan.of_chunks[slot] = total;
  }
}

/// A warp goes along a line's chunks, and steps through those whose map it may not apply.
template <typename Job>
__global__ void __launch_bounds__(tuning::Stepping::kThreads, tuning::Stepping::kBlocksEach)
    link_chunks(Job job, const SteppingPlan<typename Job::Map> plan) {
  using Map = typename Job::Map;
  using Shape = SteppingShape<Job, true>;
  const std::size_t line = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarpSize;
  if (line >= job.lines.count()) return;
  job.move_to(line);
  Map* const maps = plan.of_chunks + line * plan.chunks;
  auto h = job.first_value();
  for (unsigned first = 0; first < plan.chunks; first += kWarpSize) {
    const unsigned own = first + lane_number();
    Map mine = own < plan.chunks ? Map(maps[own]) : Map{};
    for (unsigned chunk = first; chunk < lesser(first + kWarpSize, plan.chunks); ++chunk) {
      const Map map = shuffle_from(mine, chunk - first);
      if (chunk == own) mine.shift = h;
      if (may_apply(map, h)) {
        h = ComposeMaps{}(Map{0, h}, map).shift;
      } else if (!is_nan(h) && chunk + 1 < plan.chunks) {
        for_each_strip<Shape, false>(job, plan, kWarpSize, chunk, [&](auto& steps, auto...) {
          h = take_steps<Shape, Map>(steps, h, kWarpSize);
        });
      }
    }
    if (own < plan.chunks) maps[own] = mine;
  }
}

/// A warp adds up the gradient of a line's one factor.
template <typename Job>
__global__ void __launch_bounds__(tuning::Stepping::kThreads)
    add_chunk_sums(Job job, const SteppingPlan<typename Job::Map> plan) {
  const std::size_t line = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarpSize;
  if (line >= job.lines.count()) return;
  job.move_to(line);
  typename Job::Number sum = 0;
  for (unsigned chunk = lane_number(); chunk < plan.chunks; chunk += kWarpSize)
    sum += plan.of_chunks[line * plan.chunks + chunk].scale;
  sum = warp_reduce(sum, Plus{});
  if (lane_number() == 0) *job.of_a.first = convert<typename decltype(job.of_a)::Element>(sum);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
