"""Stable sorts along any axis: of keys, of their indices, and of keys with values."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import axis_or_none, axis_within, behind_batch, require_shape
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import bits_of
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either

_OPTIONS = "int? axis, bool descending"


def _binding(function: str, arrays: str) -> Binding:
    return Binding("sorting.cuh", function, f"{arrays} int int int", borrows=True)


def _sorted_form(keys: Form, dtype: str, axis: int | None) -> Form:
    if axis is None:
        return dense(dtype, [keys.size])
    axis_within(axis, len(keys.shape))
    return dense(dtype, keys.shape, keys.order)


def _pair_results(keys: Form, values: Form, axis: int | None, _: bool) -> list[Form]:
    require_shape("values", values, keys.shape)
    return [_sorted_form(keys, one.dtype, axis) for one in (keys, values)]


def _plan(results: Sequence[Form], keys: Form, *arguments: Any) -> Launch:
    *values, axis, descending = arguments
    if axis is None:
        rows, counts, written = keys.in_c_order(), (1, keys.size), list(results)
    else:
        rows, counts = keys.as_rows(axis)
        written = [rows._replace(dtype=one.dtype) for one in results]
    return Launch(
        (keys.dtype, *(bits_of(one.dtype) for one in values)),
        [rows, *(rows._replace(dtype=one.dtype) for one in values), *written],
        [*counts, descending],
    )


def _plan_in_place(*arguments: Any) -> Launch:
    return _plan(*arguments)._replace(in_place=True)


def _batched(name: str, *arguments: Any) -> Any:
    *arrays, axis, descending = arguments
    if axis is None:
        arrays, axis = [one[..., None].flatten(1) for one in arrays], 0
    return globals()[name](*arrays, behind_batch(axis, arrays[0]), descending=descending)


def _backward(gradient: Any, _: object, x: Any, axis: int | None, descending: bool) -> Gradients:
    """The indices are found only now, so the forward pass neither moves nor keeps them."""
    indices = argsort(x, axis, descending=descending)
    returned = gradient.new_zeros(gradient.shape).scatter(axis or 0, indices, gradient)
    return (returned.reshape(x.shape),)


def _in_pytorch(x: Any, axis: int | None = -1, *, descending: bool = False) -> Any:
    lines = x.flatten() if axis is None else x
    return lines.sort(dim=axis or 0, descending=descending, stable=True)


def _taken(tensor: Any, indices: Any, axis: int | None) -> Any:
    return (tensor.flatten() if axis is None else tensor).gather(axis or 0, indices)


def _pairs_in_pytorch(keys: Any, values: Any, axis: int | None = -1, **options: bool) -> Any:
    sorted_keys, indices = _in_pytorch(keys, axis, **options)
    return sorted_keys, _taken(values, indices, axis)


SORT = Operation(
    "sort",
    ("x",),
    _binding("sort", "in out"),
    lambda x, axis, _: [_sorted_form(x, x.dtype, axis)],
    _plan_in_place,
    f"{_OPTIONS} -> Tensor",
    backward=_backward,
    saves=("x",),
    batched=partial(_batched, "sort"),
    peer=lambda *arguments, **options: _in_pytorch(*arguments, **options).values,
)
ARGSORT = Operation(
    "argsort",
    ("x",),
    _binding("argsort", "in out"),
    lambda x, axis, _: [_sorted_form(x, "int64", axis)],
    _plan,
    f"{_OPTIONS} -> Tensor",
    batched=partial(_batched, "argsort"),
    peer=lambda *arguments, **options: _in_pytorch(*arguments, **options).indices,
)
SORT_PAIRS = Operation(
    "sort_pairs",
    ("keys", "values"),
    _binding("sort_pairs", "in in out out"),
    _pair_results,
    _plan,
    f"{_OPTIONS} -> (Tensor, Tensor)",
    batched=partial(_batched, "sort_pairs"),
    batched_arrays=2,
    peer=_pairs_in_pytorch,
)


def _has_gradient(array: Any) -> bool:
    return bool(getattr(array, "requires_grad", False))


def sort(
    x: Array,
    axis: int | None = LAST,
    *,
    dim: int | None = None,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.sort, and stable. -0 equals 0, and every NaN is largest."""
    return call(SORT, (x,), (axis_or_none(either(axis, dim)), bool(descending)), out)


def argsort(
    x: Array,
    axis: int | None = LAST,
    *,
    dim: int | None = None,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.argsort. Equal keys keep their order, also when descending."""
    keys: Any = x
    keys = keys.detach() if _has_gradient(keys) else keys
    result: Array = call(ARGSORT, (keys,), (axis_or_none(either(axis, dim)), bool(descending)), out)
    return result


def sort_pairs(
    keys: Array,
    values: Array,
    axis: int | None = LAST,
    *,
    dim: int | None = None,
    descending: bool = False,
    out: Array | None = None,
) -> tuple[Array, Array]:
    """The sorted keys, and the values, each of which goes where its key does."""
    axis = axis_or_none(either(axis, dim))
    pair: Any = keys, values
    # An operator has a gradient for one result only. What is not a pair goes on, to be refused.
    if (
        (_has_gradient(keys) or _has_gradient(values))
        and out is None
        and all(hasattr(one, "requires_grad") for one in pair)
        and pair[0].shape == pair[1].shape
    ):
        indices = argsort(keys, axis, descending=descending)
        return _taken(keys, indices, axis), _taken(values, indices, axis)
    result: Any = call(SORT_PAIRS, pair, (axis, bool(descending)), out)
    return result[0], result[1]
