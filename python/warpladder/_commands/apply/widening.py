"""The three types that most kernels are compiled for, and what cannot be put into them."""

import math
from decimal import Decimal

import numpy as np

from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._system.errors import UnusableError

INT64 = np.iinfo(np.int64)


def widened(source: Input) -> Array:
    """As int64, float32 or float64, with every value unchanged."""
    values = source.values
    if values.dtype.kind == "f":
        return values.astype(np.promote_types(values.dtype, np.float32), copy=False)
    if values.dtype == np.uint64 and (largest := int(values.max(initial=0))) > INT64.max:
        raise UnusableError(f"{source.path}: {largest} does not fit in a signed 64-bit integer")
    return values.astype(np.int64, copy=False)


def as_float32(problem: str, source: Input) -> Array:
    """With a note if that changes a value."""
    with np.errstate(over="ignore"):
        values = source.values.astype(np.float32, copy=False)
    if np.any(np.isinf(values) & np.isfinite(source.values)):
        raise UnusableError(f"{source.path}: {problem} takes float32, and a value is too large")
    if not np.array_equal(values, source.values, equal_nan=True):
        note(f"{source.path}: {problem} takes float32, so the values were first rounded to that")
    return values


def level_for(source: Input, at: Decimal) -> float | None:
    """What `x >= at` compares the widened values with. None if no value can reach it."""
    if source.values.dtype.kind == "f":
        # Rounded to the data's type, as NumPy does, so that 0.7 matches a stored 0.7.
        with np.errstate(over="ignore"):
            return float(source.values.dtype.type(float(at)))
    return None if at > INT64.max else math.ceil(max(at, Decimal(INT64.min)))


def addable(source: Input) -> Array:
    """Widened, and refused if a sum of some of its integers could wrap around."""
    values = widened(source)
    if source.values.dtype.kind in "iu" and source.values.dtype.itemsize > 2:
        for part in (np.maximum(values, 0), np.minimum(values, 0)):
            near = abs(part.sum(dtype=np.float64)) > 2**62
            if near and not INT64.min <= part.sum(dtype=object) <= INT64.max:
                raise UnusableError(
                    f"{source.path}: its sums can overflow 64 bits; save it as floats in .npy"
                )
    return values
