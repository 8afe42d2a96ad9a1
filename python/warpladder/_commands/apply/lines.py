"""The problems that work along each line of an array: softmax, the norms and recurrences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from warpladder._commands.apply.engine import Engine
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.widening import as_float32
from warpladder._system.errors import UnusableError

_NARROW = (np.float16, np.float32)


@dataclass(frozen=True)
class _Lines:
    """An array's lines along one axis, as the rows that the kernels take."""

    shape: tuple[int, ...]
    axis: int

    @property
    def length(self) -> int:
        return self.shape[self.axis]

    @property
    def _others(self) -> tuple[int, ...]:
        return self.shape[: self.axis] + self.shape[self.axis + 1 :]

    def as_rows(self, values: Array) -> Array:
        return np.moveaxis(values, self.axis, -1).reshape(math.prod(self._others), self.length)

    def restored(self, flat: Array) -> Array:
        rows = flat.reshape(*self._others, self.length)
        return np.ascontiguousarray(np.moveaxis(rows, -1, self.axis))


def _lines_of(source: Input, axis: int | None) -> _Lines:
    shape = source.values.shape
    if axis is None and source.is_text and shape[1:] == (1,):
        note(f"{source.path} has one column, so it is taken as one line; --axis 1 takes each row.")
        axis = 0
    elif axis is None and source.is_image and len(shape) == 3:
        raise UnusableError(f"{source}, so say which --axis: 0 is down, 1 across, 2 the channels")
    if axis is not None and not -len(shape) <= axis < len(shape):
        raise UnusableError(f"there is no axis {axis}: {source}")
    return _Lines(shape, (-1 if axis is None else axis) % len(shape))


def _scales(problem: str, source: Input, length: int) -> Array:
    if source.values.size != length or max(source.values.shape) != length:
        raise UnusableError(f"a weight or a bias needs {length} values in one line, but {source}")
    return as_float32(problem, source).ravel()


def normalise(
    engine: Engine, problem: str, inputs: Sequence[Input], axis: int | None, epsilon: float
) -> Array:
    """The inputs are the values, and for a norm perhaps a weight and then a bias."""
    lines = _lines_of(inputs[0], axis)
    rows = lines.as_rows(as_float32(problem, inputs[0]))
    if problem != "softmax":
        scales = [np.full(lines.length, neutral, np.float32) for neutral in (1, 0)]
        scales[: len(inputs) - 1] = [_scales(problem, one, lines.length) for one in inputs[1:]]
        rows = np.vstack([rows, *scales])
    return lines.restored(engine.run("normalising", problem, rows[None], np.float32, epsilon))


def _a_and_b(inputs: Sequence[Input], factor: float | None) -> tuple[Array, Input]:
    first, last = inputs[0], inputs[-1]
    if factor is not None:
        own_type = np.float32 if last.values.dtype in _NARROW else np.float64
        return np.full(last.values.shape, factor, own_type), last
    if len(inputs) == 2:
        if first.values.shape != last.values.shape:
            raise UnusableError(f"a must have the shape of b, but {first} and {last}")
        return first.values, last
    if first.values.shape[1:] != (2,):
        raise UnusableError(
            f"one file must have two columns, a and b, but {first}; "
            "choose them with --column, or give --factor A or a second file"
        )
    note(f"{first.path}: the first column is taken as a, and the second as b.")
    return first.values[:, 0], replace(first, values=first.values[:, 1])


def recurrence(
    engine: Engine, inputs: Sequence[Input], factor: float | None, axis: int | None
) -> Array:
    """The inputs are a and b, or one with a column of each, or b alone if there is a factor."""
    a, b = _a_and_b(inputs, factor)
    lines = _lines_of(b, axis)
    own_type = np.float32 if a.dtype in _NARROW and b.values.dtype in _NARROW else np.float64
    planes = np.stack([lines.as_rows(one).astype(own_type, copy=False) for one in (a, b.values)])
    return lines.restored(engine.run("recurrence", "recurrence", planes, own_type))
