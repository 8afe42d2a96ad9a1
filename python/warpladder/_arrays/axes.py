"""The axes of a reduction: what is left of an array without them, and how a kernel sees them."""

from typing import Any

from warpladder._arrays.checks import axis_within, whole_number
from warpladder._arrays.forms import Form, Shape, around, dense
from warpladder._arrays.plans import Launch

Axes = int | tuple[int, ...] | None


def several(axis: Any) -> tuple[int, ...] | None:
    if isinstance(axis, tuple):
        return tuple([whole_number("axis", one) for one in axis])
    return axis if axis is None else (whole_number("axis", axis),)


def axes_of(dimensions: int, axis: Axes) -> Shape:
    if axis is None or (dimensions == 0 and axis in (0, -1, (0,), (-1,))):
        return tuple(range(dimensions))
    given = axis if isinstance(axis, tuple) else (axis,)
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


def axes_behind_batch(axis: Axes, batched: Any) -> Shape:
    """The same axes, of an array that has gained one in front."""
    return tuple(one + 1 for one in axes_of(batched.ndim - 1, axis))


def reduced(x: Form, dtype: str, axis: Axes, keepdims: bool) -> Form:
    axes = axes_of(len(x.shape), axis)
    kept = [one for one in range(len(x.shape)) if keepdims or one not in axes]
    shape = [1 if one in axes else x.shape[one] for one in kept]
    return dense(dtype, shape, [kept.index(one) for one in x.order if one in kept])


def with_axes_kept(tensor: Any, shape: Shape, axis: Axes) -> Any:
    """A result or its gradient, such that it broadcasts to the input's shape."""
    axes = axes_of(len(shape), axis)
    return tensor.reshape([1 if one in axes else size for one, size in enumerate(shape)])


def launch_along(
    parameters: tuple[str, ...],
    x: Form,
    result: Form,
    axis: Axes,
    *numbers: float,
    in_c_order: bool = False,
) -> Launch:
    """For a binding whose last parameter is `Flat`, and which takes an Axis before `numbers`."""
    axes = axes_of(len(x.shape), axis)
    order = axes if in_c_order else _side_by_side(x.order, axes)
    outer, length, inner = around(x.shape, order, axes)
    flat = outer == inner == 1
    return Launch(
        (*parameters, str(flat).lower()),
        [x.packed(order), result],
        [outer, length, inner, *numbers],
        way="" if flat else "along an axis",
    )
