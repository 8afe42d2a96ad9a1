"""The problems that work along each line of an array: softmax, its kin and recurrences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import warpladder as wl
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.request import Request
from warpladder._commands.apply.widening import as_floats
from warpladder._system.errors import UnusableError

_NARROW = (np.float16, np.float32)
_IGNORED = -100


def axis_of(source: Input, axis: int | None) -> int:
    shape = source.values.shape
    if axis is None and source.is_text and shape[1:] == (1,):
        note(f"{source.path} has one column, so it is taken as one line; --axis 1 takes each row.")
        axis = 0
    elif axis is None and source.is_image and len(shape) == 3:
        raise UnusableError(f"{source}, so say which --axis: 0 is down, 1 across, 2 the channels")
    if axis is not None and not -len(shape) <= axis < len(shape):
        raise UnusableError(f"there is no axis {axis}: {source}")
    return -1 if axis is None else axis


def _scale(source: Input, length: int) -> Array:
    if source.values.size != length or max(source.values.shape) != length:
        raise UnusableError(f"a weight or a bias needs {length} values in one line, but {source}")
    return source.values.ravel()


def normalise(request: Request, *inputs: Input) -> Array:
    """The inputs are the values, and for a norm perhaps a weight and then a bias."""
    values, axis = as_floats(inputs[0]), axis_of(inputs[0], request.axis)
    scales = [_scale(one, values.shape[axis]).astype(values.dtype) for one in inputs[1:]]
    options = {} if request.epsilon is None else {"eps": request.epsilon}
    result: Array = getattr(wl, request.problem)(values, *scales, axis=axis, **options)
    return result


def logsumexp(request: Request, source: Input) -> Array:
    return np.atleast_1d(wl.logsumexp(as_floats(source), axis_of(source, request.axis)))


def cross_entropy(request: Request, scores: Input, classes: Input) -> dict[str, float | None]:
    """The mean loss. The host has the classes, so a wrong one is named, and gives no NaN."""
    shape = scores.values.shape
    axis = axis_of(scores, request.axis) % len(shape)
    lines, given = shape[:axis] + shape[axis + 1 :], classes.values
    if np.squeeze(given).shape != tuple(size for size in lines if size != 1):
        raise UnusableError(f"each line of scores needs one class, but {scores} and {classes}")
    usable = (given == np.floor(given)) & (given >= 0) & (given < shape[axis]) | (given == _IGNORED)
    if not usable.all():
        raise UnusableError(
            f"{classes.path}: a class must be a whole number from 0 to {shape[axis] - 1}, "
            f"or {_IGNORED} to leave its line out, not {given[~usable][0]}"
        )
    target = given.astype(np.int64).reshape(lines)
    return {"value": wl.cross_entropy(as_floats(scores), target, axis=axis).item()}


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


def recurrence(request: Request, *inputs: Input) -> Array:
    """The inputs are a and b, or one with a column of each, or b alone if there is a factor."""
    a, b = _a_and_b(inputs, request.factor)
    own_type = np.float32 if a.dtype in _NARROW and b.values.dtype in _NARROW else np.float64
    factors, terms = (one.astype(own_type, copy=False) for one in (a, b.values))
    return wl.recurrence(factors, terms, axis_of(b, request.axis))
