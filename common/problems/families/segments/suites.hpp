#pragma once

#include "cases/registry.hpp"

namespace ladder {

/// The sizes and mixes of lengths at which segments are timed, verified and explained.
Suites segment_suites();

}  // namespace ladder
