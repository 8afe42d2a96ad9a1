"""The types in which a file's values are worked on, and what cannot be put into them."""

import math
from decimal import Decimal

import numpy as np

from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._system.errors import UnusableError

INT64 = np.iinfo(np.int64)


def as_numbers(source: Input) -> Array:
    return source.values.astype(np.uint8) if source.values.dtype == bool else source.values


def as_floats(source: Input) -> Array:
    """float32 if that holds every value of their type, and otherwise float64."""
    return source.values.astype(np.promote_types(source.values.dtype, np.float32), copy=False)


def as_float32(problem: str, source: Input) -> Array:
    """With a note if that changes a value."""
    with np.errstate(over="ignore"):
        values = source.values.astype(np.float32, copy=False)
    if np.any(np.isinf(values) & np.isfinite(source.values)):
        raise UnusableError(f"{source.path}: {problem} takes float32, and a value is too large")
    if not np.array_equal(values, source.values, equal_nan=True):
        note(f"{source.path}: {problem} takes float32, so the values were first rounded to that")
    return values


def level_for(values: Array, at: Decimal) -> float | None:
    """What `x >= at` compares these values with. None if no value can reach it."""
    if values.dtype.kind == "f":
        # Rounded to the data's type, as NumPy does, so that 0.7 matches a stored 0.7.
        with np.errstate(over="ignore"):
            return float(values.dtype.type(float(at)))
    limits = np.iinfo(values.dtype)
    return None if at > limits.max else math.ceil(max(at, Decimal(limits.min)))


def addable(source: Input) -> Array:
    """Refused if a sum of some of its integers could leave int64."""
    values = source.values
    if values.dtype.kind == "f":
        return as_floats(source)
    for pick in (np.maximum, np.minimum) if values.dtype.itemsize > 2 else ():
        part = pick(values, 0)
        near = abs(part.sum(dtype=np.float64)) > 2**62
        if near and not INT64.min <= part.sum(dtype=object) <= INT64.max:
            raise UnusableError(
                f"{source.path}: its sums can overflow 64 bits; save it as floats in .npy"
            )
    return values
