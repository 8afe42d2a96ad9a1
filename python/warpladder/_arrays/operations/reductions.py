"""Reductions along any axes. Their names hide Python's own, which this module does not use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from warpladder._arrays.axes import (
    Axes,
    axes_behind_batch,
    axes_of,
    launch_along,
    reduced,
    several,
    with_axes_kept,
)
from warpladder._arrays.checks import axis_or_none
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import name_of, result_type
from warpladder._arrays.elements import ELEMENTS, widened
from warpladder._arrays.forms import Form, Shape
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import FALSE, NONE, either, keeps


def _results(
    name: str, x: Form, axis: Axes, keepdims: bool, dtype: str | None = None
) -> list[Form]:
    if name == "sum":
        return [reduced(x, result_type(x.dtype, dtype, ELEMENTS[x.dtype].sum), axis, keepdims)]
    if any(x.shape[one] == 0 for one in axes_of(len(x.shape), axis)):
        raise ValueError(f"x has no elements along the axis, so it has no {name}")
    return [reduced(x, "int64" if "arg" in name else x.dtype, axis, keepdims)]


def _plan(combine: str, results: Sequence[Form], x: Form, axis: Axes, *_: object) -> Launch:
    if combine.startswith("detail"):
        # An index into the whole array counts in C's order.
        return launch_along((x.dtype, combine), x, results[0], axis, in_c_order=axis is None)
    return launch_along((x.dtype, results[0].dtype, combine), x, results[0], axis)


def _batched(name: str, x: Any, axis: Axes, keepdims: bool, dtype: str | None = None) -> Any:
    axes = axes_behind_batch(axis, x)
    if name == "sum":
        return sum(x, axes, dtype=dtype, keepdims=keepdims)
    if "arg" not in name or len(axes) == 1:
        return globals()[name](x, axes[0] if "arg" in name else axes, keepdims=keepdims)
    return globals()[name](x[..., None].flatten(1), 1).view(-1, *[1] * len(axes) * keepdims)


def _sum_backward(gradient: Any, _: object, shape: Shape, axis: Axes, *__: object) -> Gradients:
    return (with_axes_kept(gradient, shape, axis).expand(shape),)


def _extreme_backward(gradient: Any, extreme: Any, x: Any, axis: Axes, _: bool) -> Gradients:
    """Ties share the gradient. Nothing equals NaN, so its whole line gets NaN, as in PyTorch."""
    ties = x == with_axes_kept(extreme, x.shape, axis)
    share = widened(with_axes_kept(gradient, x.shape, axis)) / sum(ties, axis, keepdims=True)
    return (share.to(x.dtype) * ties,)


def _record(
    name: str,
    combine: str,
    peer: Callable[..., Any],
    backward: Callable[..., Gradients] | None = None,
) -> Operation:
    finds_index = "arg" in name
    dtype = ", str? dtype=None" if name == "sum" else ""
    return Operation(
        name,
        ("x",),
        Binding(
            "reductions.cuh", "find_extreme" if finds_index else "reduce", "in out int int int"
        ),
        partial(_results, name),
        partial(_plan, combine),
        f"{'int?' if finds_index else 'int[]?'} axis, bool keepdims{dtype} -> Tensor",
        backward=backward,
        saves=("result", "x") if backward is _extreme_backward else (),
        batched=partial(_batched, name),
        peer=peer,
        autocasts_as=name,
    )


SUM = _record("sum", "warpladder::Plus", lambda x, axis=None: x.sum(axis), _sum_backward)
MIN = _record("min", "warpladder::Minimum", lambda x, axis=(): x.amin(axis), _extreme_backward)
MAX = _record("max", "warpladder::Maximum", lambda x, axis=(): x.amax(axis), _extreme_backward)
ARGMIN = _record("argmin", "detail::Less", lambda x, axis=None: x.argmin(axis))
ARGMAX = _record("argmax", "detail::Greater", lambda x, axis=None: x.argmax(axis))


def sum(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes | list[int] = None,
    dtype: object = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.sum. Integers widen to 64 bits, and half precision is added in float32."""
    return call(
        SUM, (x,), (several(either(axis, dim)), keeps(keepdims, keepdim), name_of(dtype)), out
    )


def min(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes | list[int] = None,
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
    dim: Axes | list[int] = None,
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
