"""Select and the histogram, which take all values as one flat array."""

from decimal import Decimal

import numpy as np

from warpladder._commands.apply.engine import Engine
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.widening import level_for, widened
from warpladder._system.errors import UnusableError

MOST_BINS = 2**24
_USUAL_BINS = 10
_BYTE_VALUES = 256


def select(engine: Engine, source: Input, at: Decimal) -> Array:
    values = widened(source).reshape(1, 1, source.values.size)
    if (level := level_for(source, at)) is None:
        return np.zeros(0, source.values.dtype)
    return engine.run("sifting", "select", values, values.dtype, level).astype(source.values.dtype)


def _edges(source: Input, values: Array, bins: int, ends: tuple[float, float] | None) -> Array:
    if ends is None:
        ends = (float(values.min()), float(values.max())) if values.size else (0, 1)
        if not np.isfinite(ends).all():
            raise UnusableError(f"{source.path} holds NaN or infinity, so give --range LOW HIGH")
    low, high = (ends[0] - 0.5, ends[1] + 0.5) if ends[0] == ends[1] else ends
    with np.errstate(all="ignore"):
        edges = np.linspace(low, high, bins + 1)
        rounded = edges.astype(np.float32) if values.dtype == np.float32 else edges
        if not (np.isfinite(rounded).all() and np.all(rounded[:-1] < rounded[1:])):
            raise UnusableError(
                f"{rounded.dtype.name} cannot hold {bins} even bins from {low!r} to {high!r}"
            )
    return edges


def histogram(
    engine: Engine, source: Input, bins: int | None, ends: tuple[float, float] | None
) -> tuple[Array, Array]:
    """The counts and their edges, as numpy.histogram gives them. Bytes get a bin for each value."""
    if source.values.dtype == np.uint8 and bins is None and ends is None:
        values, edges = source.values, np.arange(_BYTE_VALUES + 1.0)
    else:
        values = widened(source)
        edges = _edges(source, values, bins or _USUAL_BINS, ends)
    count, low, high = len(edges) - 1, float(edges[0]), float(edges[-1])
    planes = values.reshape(1, 1, values.size)
    counts = engine.run("sifting", "histogram", planes, np.int64, f"{count} {low!r} {high!r}")
    left_out = values.size - int(counts.sum())
    rest = f"; {left_out:,} of the values lie in none" if left_out else ""
    note(f"The bins are {count:,} even steps from {low!r} to {high!r}{rest}.")
    return counts, edges.astype(np.float32) if values.dtype == np.float32 else edges
