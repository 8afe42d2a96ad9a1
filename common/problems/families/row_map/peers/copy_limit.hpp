#pragma once

#include "families/row_map/input.hpp"

namespace ladder {

/// The fastest copy of the problem's one matrix.
bool add_copy_limit(const RowMap& problem);

}  // namespace ladder
