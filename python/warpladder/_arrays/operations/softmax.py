"""Softmax."""

from collections.abc import Sequence
from typing import Any

from warpladder._arrays.checks import axis_within, behind_batch, require_dtype, whole_number
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import FLOATS, widened
from warpladder._arrays.forms import Form
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either


def _results(x: Form, axis: int) -> list[Form]:
    require_dtype("x", x, FLOATS)
    axis_within(axis, len(x.shape))
    return [x.packed()]


def _plan(_: Sequence[Form], x: Form, axis: int) -> Launch:
    rows, sizes = x.as_rows(axis)
    return Launch((x.dtype,), [rows, rows], sizes, in_place=True)


def _backward(gradient: Any, shares: Any, _: object, axis: int) -> Gradients:
    weighted = widened(gradient) * shares
    return ((weighted - shares * weighted.sum(axis, keepdim=True)).to(shares.dtype),)


SOFTMAX = Operation(
    "softmax",
    ("x",),
    Binding("normalising.cuh", "softmax", "in out int int"),
    _results,
    _plan,
    "int axis -> Tensor",
    backward=_backward,
    saves=("result",),
    batched=lambda x, axis: softmax(x, behind_batch(axis, x)),
    peer=lambda x, axis=-1: x.softmax(axis),
    autocasts_as="softmax.int",
)


def softmax(
    x: Array, axis: int = LAST, *, dim: int | None = None, out: Array | None = None
) -> Array:
    """`exp(x - max) / sum` along an axis. Minus infinity becomes 0."""
    return call(SOFTMAX, (x,), (whole_number("axis", either(axis, dim)),), out)
