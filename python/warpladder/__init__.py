"""Reductions and scans on PyTorch, CuPy, NumPy and other arrays. See docs/reference/python.md.

These names and the module `notebook` are public; every other module is private.
"""

from warpladder._arrays import registration as _registration
from warpladder._arrays.operations.bincount import bincount
from warpladder._arrays.operations.cross_entropy import cross_entropy
from warpladder._arrays.operations.exact_sum import exact_sum
from warpladder._arrays.operations.histogram import histogram
from warpladder._arrays.operations.logsumexp import logsumexp
from warpladder._arrays.operations.matching import matching
from warpladder._arrays.operations.moments import mean, std, var
from warpladder._arrays.operations.norms import layer_norm, rms_norm
from warpladder._arrays.operations.psnr import psnr
from warpladder._arrays.operations.recurrence import recurrence
from warpladder._arrays.operations.reductions import argmax, argmin, max, min, sum
from warpladder._arrays.operations.scans import cummax, cummin, cumprod, cumsum
from warpladder._arrays.operations.segments import (
    segment_cumsum,
    segment_max,
    segment_mean,
    segment_min,
    segment_sum,
)
from warpladder._arrays.operations.select import select
from warpladder._arrays.operations.softmax import log_softmax, softmax
from warpladder._arrays.operations.sorting import argsort, sort, sort_pairs
from warpladder._arrays.operations.summed_area import summed_area
from warpladder._arrays.operations.threshold_bounds import threshold_bounds
from warpladder._arrays.operations.unique import unique

__all__ = [
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "cross_entropy",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "exact_sum",
    "histogram",
    "layer_norm",
    "log_softmax",
    "logsumexp",
    "matching",
    "max",
    "mean",
    "min",
    "psnr",
    "recurrence",
    "release_scratch",
    "rms_norm",
    "segment_cumsum",
    "segment_max",
    "segment_mean",
    "segment_min",
    "segment_sum",
    "select",
    "softmax",
    "sort",
    "sort_pairs",
    "std",
    "sum",
    "summed_area",
    "threshold_bounds",
    "unique",
    "var",
]


def release_scratch() -> None:
    """Frees the scratch memory that calls on a GPU have kept. It waits for the device."""
    from warpladder._arrays.places import scratch

    scratch.release()


_registration.register()
