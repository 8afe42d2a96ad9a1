"""The cross-entropy of scores and classes."""

import math
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.axes import reduced
from warpladder._arrays.checks import (
    axis_or_none,
    axis_within,
    require_dtype,
    require_shape,
    whole_number,
)
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import result_type
from warpladder._arrays.elements import FLOATS, INTEGERS, limits_of, widened
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.operations.logsumexp import (
    HEADER,
    differentiable_shares,
    lines_of,
    require_sums,
    sums_of,
)
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import NONE, either
from warpladder._arrays.tracing import needs_formula

_REDUCTIONS = ("mean", "sum", "none")
"""In the order of the library's LossReduction."""
_OPTIONS = "int? axis, int ignore_index, str reduction"
_COUNTED = dense("int64", ())
_INT64 = limits_of("int64")


def _class_axis(axis: int | None, dimensions: int) -> int:
    return axis_within(int(dimensions > 1) if axis is None else axis, dimensions)


def _require_options(ignore_index: int, reduction: object) -> None:
    if not isinstance(reduction, str) or reduction not in _REDUCTIONS:
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if not _INT64.start <= ignore_index < _INT64.stop:
        raise ValueError(f"ignore_index must fit in int64, which {ignore_index} does not")


def _loss_of(scores: Form, dtype: str, axis: int, reduction: str) -> Form:
    return reduced(scores, dtype, axis, False) if reduction == "none" else dense(dtype, ())


def _results(
    scores: Form,
    target: Form,
    axis: int | None,
    ignore_index: int,
    reduction: str,
    dtype: str | None,
) -> list[Form]:
    require_dtype("scores", scores, FLOATS)
    require_dtype("target", target, INTEGERS)
    _require_options(ignore_index, reduction)
    axis = _class_axis(axis, len(scores.shape))
    require_shape("target", target, scores.shape[:axis] + scores.shape[axis + 1 :])
    loss = result_type(scores.dtype, dtype, scores.dtype, floats_only=True)
    return [_loss_of(scores, loss, axis, reduction), sums_of(scores, axis), _COUNTED]


def _plan(
    results: Sequence[Form],
    scores: Form,
    target: Form,
    axis: int | None,
    ignore_index: int,
    reduction: str,
    _: object,
) -> Launch:
    axis = _class_axis(axis, len(scores.shape))
    layout, sizes = lines_of(scores, axis)
    return Launch(
        (scores.dtype, target.dtype, results[0].dtype),
        [layout, reduced(scores, target.dtype, axis, False), *results],
        [*sizes, _REDUCTIONS.index(reduction), ignore_index],
    )


def _backward_results(
    scores: Form, target: Form, gradient: Form, sums: Form, counted: Form, *options: Any
) -> list[Form]:
    axis, ignore_index, reduction = options
    loss = _results(scores, target, axis, ignore_index, reduction, None)[0]
    require_dtype("gradient", gradient, FLOATS)
    require_shape("gradient", gradient, loss.shape)
    require_sums(sums, scores, _class_axis(axis, len(scores.shape)))
    require_dtype("counted", counted, [_COUNTED.dtype])
    require_shape("counted", counted, ())
    return [scores.packed()]


def _plan_backward(_: object, scores: Form, target: Form, gradient: Form, *rest: Any) -> Launch:
    axis, ignore_index, reduction = rest[2:]
    forward = _results(scores, target, axis, ignore_index, reduction, None)
    forward[0] = forward[0]._replace(dtype=gradient.dtype)
    launch = _plan(forward, scores, target, axis, ignore_index, reduction, None)
    return launch._replace(layouts=[*launch.layouts, launch.layouts[0]])


def _backward(
    gradient: Any, _: object, sums: Any, counted: Any, scores: Any, target: Any, *options: Any
) -> Gradients:
    if not needs_formula(gradient):
        arrays = scores, target, gradient, sums, counted
        return call(CROSS_ENTROPY_BACKWARD, arrays, options[:3], None), None
    import torch

    axis, ignore_index, reduction = _class_axis(options[0], scores.ndim), *options[1:3]
    classes, length = target.long().unsqueeze(axis), scores.shape[axis]
    weights = widened(gradient)
    if reduction == "none":
        weights = weights.unsqueeze(axis)
    elif reduction == "mean":
        weights = weights / counted.clamp(min=1)
    weights = torch.where((classes < 0) | (classes >= length), math.nan, weights)
    weights = torch.where(classes == ignore_index, 0, weights)
    indices = torch.arange(length, device=scores.device).view(-1, *[1] * (scores.ndim - 1 - axis))
    shares = differentiable_shares(scores, sums, axis)
    return (torch.where(indices == classes, shares - 1, shares) * weights).to(scores.dtype), None


def _batched(
    scores: Any, target: Any, axis: int | None, ignore_index: int, reduction: str, dtype: str | None
) -> Any:
    """Each member of the batch has a mean of its own, so the losses are added up here."""
    _require_options(ignore_index, reduction)
    accumulator = dtype or ("float32" if scores.element_size() < 4 else None)
    options = _class_axis(axis, scores.ndim - 1) + 1, ignore_index, "none", accumulator
    losses, sums, _ = call(CROSS_ENTROPY, (scores, target), options, None)
    counted = (target.long() != ignore_index)[..., None].flatten(1).sum(1)
    if reduction != "none":
        losses = losses[..., None].flatten(1).sum(1) / (counted if reduction == "mean" else 1)
    return losses if dtype else losses.to(scores.dtype), sums, counted


def _peer(scores: Any, target: Any, **options: Any) -> Any:
    import torch

    return torch.nn.functional.cross_entropy(scores, target, **options)


CROSS_ENTROPY_BACKWARD = Operation(
    "cross_entropy_backward",
    ("scores", "target", "gradient", "sums", "counted"),
    Binding(HEADER, "cross_entropy_backward", "in in in in in out int int int int int"),
    _backward_results,
    _plan_backward,
    f"{_OPTIONS} -> Tensor",
)
CROSS_ENTROPY = Operation(
    "cross_entropy",
    ("scores", "target"),
    Binding(HEADER, "cross_entropy", "in in out out out int int int int int"),
    _results,
    _plan,
    f"{_OPTIONS}, str? dtype -> (Tensor, Tensor, Tensor)",
    outputs=("result", "sums", "counted"),
    backward=_backward,
    saves=("sums", "counted", "scores", "target"),
    batched=_batched,
    batched_arrays=2,
    peer=_peer,
    # On a GPU, PyTorch's cross_entropy has no rule of its own. This is its last step.
    autocasts_as="nll_loss",
)


def cross_entropy(
    scores: Array,
    target: Array,
    *,
    axis: int | None = NONE,
    dim: int | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    out: Array | None = None,
) -> Array:
    """As PyTorch's, with a class for each line of scores. A class out of range gives NaN.

    The classes lie along `axis`: by default 1, or 0 if there is no other.
    """
    ignored = whole_number("ignore_index", ignore_index)
    _require_options(ignored, reduction)
    options = axis_or_none(either(axis, dim)), ignored, reduction, None
    results: Any = call(CROSS_ENTROPY, (scores, target), options, out)
    loss: Array = results[0]
    return loss
