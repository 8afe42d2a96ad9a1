#pragma once

#include "families/reduction/device_trial.hpp"
#include "histogram/input.hpp"

#define LADDER_ADD_STAGE(name, cap, cap_reason)                                            \
  namespace {                                                                              \
  using StageTrial =                                                                       \
      ladder::DeviceTrial<ladder::HistogramInput<std::uint8_t>, &launch<std::uint8_t>>;    \
  const bool kAdded =                                                                      \
      ladder::add_trials<StageTrial>(name, ladder::Execution::kEnqueued, cap, cap_reason); \
  }
