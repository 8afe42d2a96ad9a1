#pragma once

#include "families/reduction/add_float_stage.hpp"
#include "segment_scan/input.hpp"

#define LADDER_ADD_STAGE(...) LADDER_ADD_FLOAT_STAGE(SegmentScanInput, __VA_ARGS__)
