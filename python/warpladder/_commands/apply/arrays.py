"""The problems whose answer is an array."""

import numpy as np

import warpladder as wl
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array, whole_numbers
from warpladder._commands.apply.request import Request
from warpladder._commands.apply.widening import addable, as_numbers, level_for
from warpladder._system.errors import UnusableError

_MOST_CHANNELS = 4
_USUAL_BINS = 10


def scan(request: Request, source: Input) -> Array:
    problem, values = request.problem, addable(source)
    if problem == "scan" or values.ndim == 1:
        sums = wl.cumsum(values)
    elif values.ndim > 3 or (values.ndim == 3 and values.shape[2] > _MOST_CHANNELS):
        raise UnusableError(f"{problem} takes up to {_MOST_CHANNELS} channels, but {source}")
    elif problem == "summed_area":
        sums = wl.summed_area(values.T).T
    else:
        sums = wl.cumsum(values, 1 if problem == "row_scan" else 0)
    return np.ascontiguousarray(sums, np.int64 if sums.dtype.kind == "u" else None)


def select(request: Request, source: Input) -> Array:
    level = level_for(values := as_numbers(source), request.level())
    mask = np.zeros(values.shape, bool) if level is None else values >= level
    return wl.select(source.values, mask)


def histogram(request: Request, source: Input) -> tuple[Array, dict[str, Array]]:
    """The counts and their edges, as numpy.histogram gives them. Bytes get a bin for each value."""
    values = as_numbers(source)
    if source.values.dtype == np.uint8 and request.bins is None and request.range is None:
        counts, edges = wl.bincount(values.ravel(), minlength=256), np.arange(257.0)
    elif request.range is None and not np.isfinite(values).all():
        raise UnusableError(f"{source.path} holds NaN or infinity, so give --range LOW HIGH")
    else:
        counts, edges = wl.histogram(values, request.bins or _USUAL_BINS, request.range)
    steps = f"{len(counts):,} even steps from {edges[0]} to {edges[-1]}"
    if not np.all(edges[:-1] < edges[1:]):
        raise UnusableError(f"{edges.dtype} cannot hold {steps}")
    left_out = values.size - int(counts.sum())
    note(f"The bins are {steps}{f'; {left_out:,} of the values lie in none' * bool(left_out)}.")
    return counts, {"counts": counts, "edges": edges}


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


def matching(_: Request, source: Input) -> Array:
    """The pairs that are kept, in their order."""
    pairs = _pairs(source)
    # The kernel keeps a word for every id up to the largest, so they are numbered afresh.
    ids, dense = np.unique(pairs, return_inverse=True)
    kept: Array = pairs[wl.matching(dense.astype(np.int32).reshape(-1, 2), len(ids))]
    return kept
