#pragma once

#include "select/trial.hpp"

#define LADDER_ADD_STAGE(name, cap, cap_reason)                                   \
  namespace {                                                                     \
  const bool kAdded = ladder::add_trials<ladder::SelectJobTrial<&launch<float>>>( \
      name, ladder::Execution::kEnqueued, cap, cap_reason);                       \
  }
