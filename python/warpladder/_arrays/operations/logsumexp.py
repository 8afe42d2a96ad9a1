"""logsumexp, and what the cross-entropy shares with it."""

from collections.abc import Sequence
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
from warpladder._arrays.checks import require_dtype, require_shape
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import result_type
from warpladder._arrays.elements import FLOATS, accumulator_of, widened
from warpladder._arrays.forms import Form
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import FALSE, NONE, either, keeps
from warpladder._arrays.tracing import needs_formula

HEADER = "cross_entropy.cuh"


def sums_of(x: Form, axis: Axes) -> Form:
    """The library's ExpSum for each line: its maximum, and its sum of `exp(x - max)`."""
    lines = reduced(x, accumulator_of(x.dtype), axis, False)
    return Form(lines.dtype, (*lines.shape, 2), (*(2 * step for step in lines.strides), 1))


def require_sums(sums: Form, x: Form, axis: Axes) -> None:
    wanted = sums_of(x, axis)
    require_dtype("sums", sums, [wanted.dtype])
    require_shape("sums", sums, wanted.shape)


def lines_of(x: Form, axis: Axes) -> tuple[Form | None, Sequence[float]]:
    """How a kernel wants `x`, and the numbers of its Axis."""
    launch = launch_along((), x, x, axis)
    return launch.layouts[0], launch.numbers


def differentiable_shares(x: Any, sums: Any, axis: Axes) -> Any:
    """The shares do not depend on what is subtracted, so the saved maximum needs no gradient."""
    powers = (widened(x) - with_axes_kept(sums[..., 0], x.shape, axis)).exp()
    axes = axes_of(x.ndim, axis)
    return powers / (powers.sum(axes, keepdim=True) if axes else powers)


def _results(x: Form, axis: Axes, keepdims: bool, dtype: str | None) -> list[Form]:
    require_dtype("x", x, FLOATS)
    result = result_type(x.dtype, dtype, x.dtype, floats_only=True)
    return [reduced(x, result, axis, keepdims), sums_of(x, axis)]


def _plan(results: Sequence[Form], x: Form, axis: Axes, *_: object) -> Launch:
    layout, sizes = lines_of(x, axis)
    return Launch((x.dtype, results[0].dtype), [layout, *results], sizes)


def _backward_results(
    x: Form, gradient: Form, sums: Form, axis: Axes, keepdims: bool
) -> list[Form]:
    require_dtype("gradient", gradient, FLOATS)
    require_shape("gradient", gradient, _results(x, axis, keepdims, None)[0].shape)
    require_sums(sums, x, axis)
    return [x.packed()]


def _plan_backward(
    _: object, x: Form, gradient: Form, __: Form, axis: Axes, keepdims: bool
) -> Launch:
    layout, sizes = lines_of(x, axis)
    layouts = [layout, reduced(x, gradient.dtype, axis, keepdims), sums_of(x, axis), layout]
    return Launch((x.dtype, gradient.dtype), layouts, sizes)


def _backward(
    gradient: Any, _: object, sums: Any, x: Any, axis: Axes, keepdims: bool, __: object
) -> Gradients:
    if not needs_formula(gradient):
        return (call(LOGSUMEXP_BACKWARD, (x, gradient, sums), (axis, keepdims), None),)
    shares = differentiable_shares(x, sums, axis)
    return ((shares * with_axes_kept(gradient, x.shape, axis)).to(x.dtype),)


LOGSUMEXP_BACKWARD = Operation(
    "logsumexp_backward",
    ("x", "gradient", "sums"),
    Binding(HEADER, "logsumexp_backward", "in in in out int int int"),
    _backward_results,
    _plan_backward,
    "int[]? axis, bool keepdims -> Tensor",
)
LOGSUMEXP: Operation = Operation(
    "logsumexp",
    ("x",),
    Binding(HEADER, "logsumexp", "in out out int int int"),
    _results,
    _plan,
    "int[]? axis, bool keepdims, str? dtype -> (Tensor, Tensor)",
    outputs=("result", "sums"),
    backward=_backward,
    saves=("sums", "x"),
    batched=lambda x, axis, *rest: call(LOGSUMEXP, (x,), (axes_behind_batch(axis, x), *rest), None),
    peer=lambda x, axis=None: x.logsumexp(tuple(range(x.ndim)) if axis is None else axis),
    autocasts_as="logsumexp",
)


def logsumexp(
    x: Array,
    axis: Axes = NONE,
    *,
    dim: Axes = None,
    keepdims: bool = FALSE,
    keepdim: bool | None = None,
    out: Array | None = None,
) -> Array:
    """`log(sum(exp(x)))`, from one read of `x`. It overflows only if the result does."""
    options = several(either(axis, dim)), keeps(keepdims, keepdim), None
    results: Any = call(LOGSUMEXP, (x,), options, out)
    result: Array = results[0]
    return result
