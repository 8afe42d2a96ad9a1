"""Softmax and its logarithm, and their backward passes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import (
    axis_within,
    behind_batch,
    require_dtype,
    require_shape,
    whole_number,
)
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import FLOATS, widened
from warpladder._arrays.forms import Form
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either
from warpladder._arrays.tracing import needs_formula


def _results(x: Form, axis: int) -> list[Form]:
    require_dtype("x", x, FLOATS)
    axis_within(axis, len(x.shape))
    return [x.packed()]


def _plan(logarithms: str, _: Sequence[Form], x: Form, axis: int) -> Launch:
    rows, sizes = x.as_rows(axis)
    return Launch((x.dtype, logarithms), [rows, rows], sizes, in_place=True)


def _backward_results(gradient: Form, result: Form, axis: int) -> list[Form]:
    require_dtype("gradient", gradient, [result.dtype])
    require_shape("gradient", gradient, result.shape)
    return _results(result, axis)


def _plan_backward(logarithms: str, _: object, __: Form, result: Form, axis: int) -> Launch:
    rows, sizes = result.as_rows(axis)
    return Launch((result.dtype, logarithms), [rows] * 3, sizes)


def _backward(fused: Operation, gradient: Any, result: Any, _: object, axis: int) -> Gradients:
    if not needs_formula(gradient):
        return (call(fused, (gradient, result), (axis,), None),)
    if fused.name == "softmax_backward":
        terms, shares = widened(gradient) * result, result
    else:
        terms, shares = widened(gradient), widened(result).exp()
    return ((terms - shares * terms.sum(axis, keepdim=True)).to(result.dtype),)


def _record(name: str, logarithms: str) -> Operation:
    fused: Operation = Operation(
        f"{name}_backward",
        ("gradient", "result"),
        Binding("normalising.cuh", "softmax_backward", "in in out int int"),
        _backward_results,
        partial(_plan_backward, logarithms),
        "int axis -> Tensor",
        batched=lambda *both: call(fused, both[:2], (behind_batch(both[2], both[1]),), None),
        batched_arrays=2,
    )
    return Operation(
        name,
        ("x",),
        Binding("normalising.cuh", "softmax", "in out int int"),
        _results,
        partial(_plan, logarithms),
        "int axis -> Tensor",
        backward=partial(_backward, fused),
        saves=("result",),
        batched=lambda x, axis: globals()[name](x, behind_batch(axis, x)),
        peer=lambda x, axis=-1: getattr(x, name)(axis),
        autocasts_as=f"{name}.int",
    )


SOFTMAX = _record("softmax", "false")
LOG_SOFTMAX = _record("log_softmax", "true")


def softmax(
    x: Array, axis: int = LAST, *, dim: int | None = None, out: Array | None = None
) -> Array:
    """`exp(x - max) / sum` along an axis. Minus infinity becomes 0."""
    return call(SOFTMAX, (x,), (whole_number("axis", either(axis, dim)),), out)


def log_softmax(
    x: Array, axis: int = LAST, *, dim: int | None = None, out: Array | None = None
) -> Array:
    """The logarithm of the softmax, which stays right where a share would underflow."""
    return call(LOG_SOFTMAX, (x,), (whole_number("axis", either(axis, dim)),), out)
