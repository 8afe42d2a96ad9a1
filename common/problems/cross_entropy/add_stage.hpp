#pragma once

#include "cross_entropy/input.hpp"
#include "families/reduction/device_trial.hpp"

#define LADDER_ADD_STAGE(name, cap, cap_reason)                                         \
  namespace {                                                                           \
  template <typename T>                                                                 \
  using StageTrial = ladder::DeviceTrial<ladder::CrossEntropyInput<T>, &launch<T>>;     \
  const bool kAdded = ladder::add_trials<StageTrial<float>, StageTrial<__nv_bfloat16>>( \
      name, ladder::Execution::kEnqueued, cap, cap_reason);                             \
  }
