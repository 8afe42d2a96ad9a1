#pragma once

#include "families/reduction/device_trial.hpp"
#include "sort/input.hpp"

#define LADDER_ADD_STAGE(name, cap, cap_reason)                                                \
  namespace {                                                                                  \
  const bool kAdded =                                                                          \
      ladder::add_trials<ladder::DeviceTrial<ladder::SortInput<unsigned>, &launch<unsigned>>>( \
          name, ladder::Execution::kEnqueued, cap, cap_reason);                                \
  }
