"""Select and the histogram, which take all values as one flat array."""

from decimal import Decimal

import numpy as np

import warpladder as wl
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.widening import as_numbers, level_for
from warpladder._system.errors import UnusableError

MOST_BINS = 2**24
_USUAL_BINS = 10
_BYTE_VALUES = 256


def select(source: Input, at: Decimal) -> Array:
    values = as_numbers(source)
    level = level_for(values, at)
    mask = np.zeros(values.shape, bool) if level is None else values >= level
    return wl.select(source.values, mask)


def _even_bins(source: Input, bins: int, ends: tuple[float, float] | None) -> tuple[Array, Array]:
    values = as_numbers(source)
    if ends is None and not np.isfinite(values).all():
        raise UnusableError(f"{source.path} holds NaN or infinity, so give --range LOW HIGH")
    counts, edges = wl.histogram(values, bins, ends)
    if not np.all(edges[:-1] < edges[1:]):
        raise UnusableError(
            f"{edges.dtype} cannot hold {bins} even bins from {edges[0]} to {edges[-1]}"
        )
    return counts, edges


def histogram(
    source: Input, bins: int | None, ends: tuple[float, float] | None
) -> tuple[Array, Array]:
    """The counts and their edges, as numpy.histogram gives them. Bytes get a bin for each value."""
    if source.values.dtype == np.uint8 and bins is None and ends is None:
        counts = wl.bincount(source.values.ravel(), minlength=_BYTE_VALUES)
        edges = np.arange(_BYTE_VALUES + 1.0)
    else:
        counts, edges = _even_bins(source, bins or _USUAL_BINS, ends)
    left_out = source.values.size - int(counts.sum())
    rest = f"; {left_out:,} of the values lie in none" if left_out else ""
    note(f"The bins are {len(counts):,} even steps from {edges[0]} to {edges[-1]}{rest}.")
    return counts, edges
