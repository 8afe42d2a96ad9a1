"""The problems whose answer is an array."""

import numpy as np

import warpladder as wl
from warpladder._commands.apply.files import Input
from warpladder._commands.apply.numbers import Array, whole_numbers
from warpladder._commands.apply.widening import addable
from warpladder._system.errors import UnusableError

_MOST_CHANNELS = 4


def scan(problem: str, source: Input, *, as_csv: bool) -> Array:
    sums = _sums(problem, source, addable(source), as_csv=as_csv)
    return np.ascontiguousarray(sums, np.int64 if sums.dtype.kind == "u" else None)


def _sums(problem: str, source: Input, values: Array, *, as_csv: bool) -> Array:
    if problem == "scan" or values.ndim == 1:
        return wl.cumsum(values)
    if values.ndim > 3 or (values.ndim == 3 and values.shape[2] > _MOST_CHANNELS):
        raise UnusableError(
            f"{problem} takes a matrix with up to {_MOST_CHANNELS} channels, but {source}"
        )
    if values.ndim == 3 and as_csv:
        raise UnusableError(f"CSV cannot hold channels, and {source}; give --out FILE.npy")
    if problem != "summed_area":
        return wl.cumsum(values, 1 if problem == "row_scan" else 0)
    return wl.summed_area(values.T).T


def _pairs(source: Input) -> Array:
    values = source.values
    if values.size == 0:
        return np.zeros((0, 2), np.int64)
    if values.ndim != 2 or values.shape[1] != 2:
        hint = "; choose two with --column" if source.is_text and values.shape[1] > 2 else ""
        raise UnusableError(f"matching takes two columns of ids, but {source}{hint}")
    if values.dtype.kind != "f":
        return values
    whole = whole_numbers(values)
    if whole is None:
        inexact = (index for index, pair in enumerate(values) if whole_numbers(pair) is None)
        index = next(inexact)
        raise UnusableError(
            f"{source.path}: ids must be exact whole numbers, but pair {index + 1} is "
            f"{values[index, 0]}, {values[index, 1]}"
        )
    return whole


def matching(source: Input) -> Array:
    """The pairs that are kept, in their order."""
    pairs = _pairs(source)
    # The kernel keeps a word for every id up to the largest, so they are numbered afresh.
    ids, dense = np.unique(pairs, return_inverse=True)
    kept: Array = pairs[wl.matching(dense.astype(np.int32).reshape(-1, 2), len(ids))]
    return kept
