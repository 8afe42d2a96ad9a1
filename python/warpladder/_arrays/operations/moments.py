"""The mean, the variance and the standard deviation."""

import math
from collections.abc import Sequence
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
from warpladder._arrays.checks import real_number
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import name_of, result_type
from warpladder._arrays.elements import FLOATS, widened
from warpladder._arrays.forms import Form, Shape
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import FALSE, NONE, ZERO, either, keeps


def _results(x: Form, axis: Axes, keepdims: bool, dtype: str | None) -> list[Form]:
    usual = x.dtype if x.dtype in FLOATS else "float64"
    return [reduced(x, result_type(x.dtype, dtype, usual, floats_only=True), axis, keepdims)]


def _spread_results(
    x: Form, axis: Axes, keepdims: bool, ddof: float, dtype: str | None
) -> list[Form]:
    if not math.isfinite(ddof):
        raise ValueError(f"ddof or correction must be finite, not {ddof}")
    return _results(x, axis, keepdims, dtype)


def _plan_mean(results: Sequence[Form], x: Form, axis: Axes, *_: object) -> Launch:
    return launch_along((x.dtype, results[0].dtype), x, results[0], axis)


def _plan_spread(
    name: str, results: Sequence[Form], x: Form, axis: Axes, _: bool, ddof: float, __: object
) -> Launch:
    return launch_along((x.dtype, results[0].dtype), x, results[0], axis, ddof, name == "std")


def _length_of(shape: Shape, axis: Axes) -> int:
    return math.prod(shape[one] for one in axes_of(len(shape), axis))


def _mean_backward(gradient: Any, _: object, shape: Shape, axis: Axes, *__: object) -> Gradients:
    share = (widened(gradient) / _length_of(shape, axis)).to(gradient.dtype)
    return (with_axes_kept(share, shape, axis).expand(shape),)


def _distances(x: Any, axis: Axes) -> Any:
    """From the mean, in the accumulator. A large mean is rounded, so what is left is taken too."""
    dtype = "float32" if x.element_size() < 4 else None
    distances = x - mean(x, axis, dtype=dtype, keepdims=True)
    return distances.sub_(mean(distances, axis, keepdims=True))


def _spread_backward(
    name: str, gradient: Any, result: Any, x: Any, axis: Axes, _: bool, ddof: float, __: object
) -> Gradients:
    if name == "std":
        # As in PyTorch, a line of equal values has a gradient of zero.
        scale = widened(gradient) / result.masked_fill(result == 0, math.inf)
    else:
        scale = widened(gradient) * 2
    length = _length_of(x.shape, axis)
    scale = scale / (length - ddof) if length > ddof else scale * math.inf
    return (_distances(x, axis) * with_axes_kept(scale, x.shape, axis),)


def _batched_mean(x: Any, axis: Axes, keepdims: bool, dtype: str | None) -> Any:
    return mean(x, axes_behind_batch(axis, x), dtype=dtype, keepdims=keepdims)


def _batched_spread(
    name: str, x: Any, axis: Axes, keepdims: bool, ddof: float, dtype: str | None
) -> Any:
    return globals()[name](x, axes_behind_batch(axis, x), dtype=dtype, ddof=ddof, keepdims=keepdims)


def _spread_record(name: str) -> Operation:
    return Operation(
        name,
        ("x",),
        Binding("moments.cuh", "spread", "in out int int int float int"),
        _spread_results,
        partial(_plan_spread, name),
        "int[]? axis, bool keepdims, float ddof, str? dtype -> Tensor",
        backward=partial(_spread_backward, name),
        saves=("result", "x") if name == "std" else ("x",),
        batched=partial(_batched_spread, name),
        peer=lambda x, axis=None: getattr(x, name)(axis, correction=0),
    )


MEAN = Operation(
    "mean",
    ("x",),
    Binding("moments.cuh", "mean", "in out int int int"),
    _results,
    _plan_mean,
    "int[]? axis, bool keepdims, str? dtype -> Tensor",
    backward=_mean_backward,
    batched=_batched_mean,
    peer=lambda x, axis=None: x.mean(axis),
)
VAR = _spread_record("var")
STD = _spread_record("std")


def _correction(ddof: float, correction: float | None) -> float:
    name = "ddof" if correction is None else "correction"
    return real_number(name, either(ddof, correction, "ddof or correction"))


def mean(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes | list[int] = None,
    dtype: object = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.mean. Integers give float64, and half precision is added in float32."""
    options = several(either(axis, dim)), keeps(keepdims, keepdim), name_of(dtype)
    return call(MEAN, (x,), options, out)


def var(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes | list[int] = None,
    dtype: object = None,
    ddof: float = ZERO,
    correction: float | None = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.var, in one pass. For the default of PyTorch's, pass `correction=1`."""
    axes, lost = several(either(axis, dim)), _correction(ddof, correction)
    return call(VAR, (x,), (axes, keeps(keepdims, keepdim), lost, name_of(dtype)), out)


def std(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes | list[int] = None,
    dtype: object = None,
    ddof: float = ZERO,
    correction: float | None = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """As numpy.std: the square root of `var`."""
    axes, lost = several(either(axis, dim)), _correction(ddof, correction)
    return call(STD, (x,), (axes, keeps(keepdims, keepdim), lost, name_of(dtype)), out)
