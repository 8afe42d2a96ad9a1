#pragma once

#include "cases/registry.hpp"

namespace ladder {

/// For the forward and the backward pass.
Suites cross_entropy_suites();

}  // namespace ladder
