"""Reductions along any axes. Their names hide Python's own, which this module does not use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import axis_or_none, axis_within, whole_number
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, Shape, around, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import FALSE, NONE, either, keeps

Axes = int | tuple[int, ...] | list[int] | None


def _axes_of(dimensions: int, axis: Axes) -> Shape:
    if axis is None or (dimensions == 0 and axis in (0, -1, (0,), (-1,))):
        return tuple(range(dimensions))
    given = axis if isinstance(axis, (tuple, list)) else (axis,)
    axes = tuple(axis_within(one, dimensions) for one in given)
    if len(set(axes)) < len(axes):
        raise ValueError(f"axis names an axis twice: {axis}")
    return axes


def _side_by_side(order: Shape, axes: Shape) -> Shape:
    """`order`, with these axes moved to the innermost of them."""
    inner = len(order)
    while inner > 0 and order[inner - 1] not in axes:
        inner -= 1
    return (*sorted(order[:inner], key=lambda one: one in axes), *order[inner:])


def _results(name: str, x: Form, axis: Axes, keepdims: bool) -> list[Form]:
    axes = _axes_of(len(x.shape), axis)
    if name != "sum" and any(x.shape[one] == 0 for one in axes):
        raise ValueError(f"x has no elements along the axis, so it has no {name}")
    dtype = ELEMENTS[x.dtype].sum if name == "sum" else "int64" if "arg" in name else x.dtype
    kept = [one for one in range(len(x.shape)) if keepdims or one not in axes]
    shape = [1 if one in axes else x.shape[one] for one in kept]
    return [dense(dtype, shape, [kept.index(one) for one in x.order if one in kept])]


def _plan(combine: str, results: Sequence[Form], x: Form, axis: Axes, _: bool) -> Launch:
    axes, finds_index = _axes_of(len(x.shape), axis), combine.startswith("detail")
    # An index into the whole array counts in C's order.
    order = axes if finds_index and axis is None else _side_by_side(x.order, axes)
    outer, length, inner = around(x.shape, order, axes)
    flat = outer == inner == 1
    types = [x.dtype] if finds_index else [x.dtype, results[0].dtype]
    layouts, way = [x.packed(order), *results], "" if flat else "along an axis"
    return Launch((*types, combine, str(flat).lower()), layouts, [outer, length, inner], way=way)


def _batched(name: str, x: Any, axis: Axes, keepdims: bool) -> Any:
    axes = tuple(one + 1 for one in _axes_of(x.ndim - 1, axis))
    if "arg" not in name or len(axes) == 1:
        return globals()[name](x, axes[0] if "arg" in name else axes, keepdims=keepdims)
    return globals()[name](x[..., None].flatten(1), 1).view(-1, *[1] * len(axes) * keepdims)


def _record(name: str, combine: str, peer: Callable[..., Any]) -> Operation:
    finds_index = "arg" in name
    return Operation(
        name,
        ("x",),
        Binding(
            "reductions.cuh", "find_extreme" if finds_index else "reduce", "in out int int int"
        ),
        partial(_results, name),
        partial(_plan, combine),
        f"{'int?' if finds_index else 'int[]?'} axis, bool keepdims -> Tensor",
        batched=partial(_batched, name),
        peer=peer,
        autocasts_as=name,
    )


SUM = _record("sum", "warpladder::Plus", lambda x, axis=None: x.sum(axis))
MIN = _record("min", "warpladder::Minimum", lambda x, axis=(): x.amin(axis))
MAX = _record("max", "warpladder::Maximum", lambda x, axis=(): x.amax(axis))
ARGMIN = _record("argmin", "detail::Less", lambda x, axis=None: x.argmin(axis))
ARGMAX = _record("argmax", "detail::Greater", lambda x, axis=None: x.argmax(axis))


def several(axis: Any) -> tuple[int, ...] | None:
    if isinstance(axis, (tuple, list)):
        return tuple([whole_number("axis", one) for one in axis])
    return axis if axis is None else (whole_number("axis", axis),)


def sum(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.sum. Integers widen to 64 bits, and half precision is added in float32."""
    return call(SUM, (x,), (several(either(axis, dim)), keeps(keepdims, keepdim)), out)


def min(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.min. Any NaN gives NaN."""
    return call(MIN, (x,), (several(either(axis, dim)), keeps(keepdims, keepdim)), out)


def max(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.max. Any NaN gives NaN."""
    return call(MAX, (x,), (several(either(axis, dim)), keeps(keepdims, keepdim)), out)


def argmin(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.argmin. The lowest index wins a tie, and the first NaN wins outright."""
    return call(ARGMIN, (x,), (axis_or_none(either(axis, dim)), keeps(keepdims, keepdim)), out)


def argmax(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.argmax. The lowest index wins a tie, and the first NaN wins outright."""
    return call(ARGMAX, (x,), (axis_or_none(either(axis, dim)), keeps(keepdims, keepdim)), out)
