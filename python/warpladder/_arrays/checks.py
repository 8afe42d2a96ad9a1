"""Raises for an argument what NumPy would, and names it."""

import operator
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.forms import Form


def kind_of(array: object) -> str:
    return f"{type(array).__module__.partition('.')[0]}.{type(array).__name__}"


def whole_number(name: str, value: Any) -> int:
    if type(value) is int:
        return value
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {type(value).__name__}")


def real_number(name: str, value: Any) -> float:
    if type(value) is float or type(value) is int:
        return float(value)
    if isinstance(value, str | bytes | complex) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


def axis_or_none(axis: Any) -> int | None:
    return axis if axis is None or type(axis) is int else whole_number("axis", axis)


def axis_within(axis: int, dimensions: int) -> int:
    if -dimensions <= axis < dimensions:
        return axis % dimensions
    import numpy as np

    # NumPy 1.25 moved it.
    raise getattr(np, "exceptions", np).AxisError(axis, dimensions)


def behind_batch(axis: int, batched: Any) -> int:
    """The same axis, of an array that has gained one in front."""
    return axis_within(axis, batched.ndim - 1) + 1


def require_dtype(name: str, form: Form, dtypes: Sequence[str]) -> None:
    if form.dtype not in dtypes:
        choices = " or ".join(filter(None, [", ".join(dtypes[:-1]), dtypes[-1]]))
        raise TypeError(f"{name} must have dtype {choices}, not {form.dtype}")


def require_shape(name: str, form: Form, shape: Sequence[int]) -> None:
    if form.shape != tuple(shape):
        raise ValueError(f"{name} must have shape {tuple(shape)}, not {form.shape}")
