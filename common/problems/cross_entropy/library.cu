#include <warpladder/cross_entropy.cuh>

#include "cross_entropy/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::CrossEntropyJob<T>& job) {
  ladder::Scratch& scratch = job.scratch;
  const warpladder::LossState<T> state{scratch.take<warpladder::ExpSumOf<T>>(job.rows),
                                       scratch.take<std::size_t>(1)};
  ladder::check(warpladder::cross_entropy(
      job.scores, {job.rows, job.columns, 1}, job.classes, job.losses, state,
      {warpladder::LossReduction::kNone, ladder::kIgnoredClass}, scratch.workspace(), job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
