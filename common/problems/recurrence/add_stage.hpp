#pragma once

#include "recurrence/problem.hpp"

#define LADDER_ADD_STAGE(...)                                                 \
  namespace {                                                                 \
  const bool kAdded = LADDER_ADD_ROW_VARIANT(Recurrence, float, __VA_ARGS__); \
  }
