#pragma once

#include "families/row_map/input.hpp"

namespace ladder {

/// The fastest kernel that reads the problem's `Reads` matrices, and writes their sum to each of
/// its first `Writes` outputs.
template <typename T, unsigned Reads = 2, unsigned Writes = 1>
bool add_adding_limit(const RowMap& problem);

}  // namespace ladder
