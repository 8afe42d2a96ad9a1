// The whole library. docs/reference/library.md is its reference.
#pragma once

#include <warpladder/argmin.cuh>
#include <warpladder/axis.hpp>
#include <warpladder/block_reduce.cuh>
#include <warpladder/block_scan.cuh>
#include <warpladder/exact_sum.cuh>
#include <warpladder/histogram.cuh>
#include <warpladder/matching.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/min_max.cuh>
#include <warpladder/norms.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/psnr.cuh>
#include <warpladder/recurrence.cuh>
#include <warpladder/results.hpp>
#include <warpladder/scan.cuh>
#include <warpladder/select.cuh>
#include <warpladder/softmax.cuh>
#include <warpladder/sum.cuh>
#include <warpladder/sum_of.hpp>
#include <warpladder/threshold.cuh>
#include <warpladder/transform_reduce.cuh>
#include <warpladder/transform_scan.cuh>
#include <warpladder/warp_reduce.cuh>
#include <warpladder/warp_scan.cuh>
#include <warpladder/workspace.hpp>
