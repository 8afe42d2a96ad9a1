"""The layer norm and the RMS norm, and their backward passes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import (
    axis_within,
    behind_batch,
    real_number,
    require_dtype,
    require_shape,
    whole_number,
)
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import FLOATS, accumulator_of, widened
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Forms, Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either
from warpladder._arrays.tracing import needs_formula

_BAD_EPSILON = "eps must be finite and not negative"


def _results(x: Form, weight: Form | None, bias: Form | None, axis: int, _: object) -> list[Form]:
    require_dtype("x", x, FLOATS)
    axis = axis_within(axis, len(x.shape))
    dtypes = list(dict.fromkeys([x.dtype, accumulator_of(x.dtype)]))
    for name, scale in (("weight", weight), ("bias", bias)):
        if scale:
            require_dtype(name, scale, dtypes)
            dtypes = [scale.dtype]
            require_shape(name, scale, [x.shape[axis]])
    return [x.packed()]


def _plan(
    task: str, _: Sequence[Form], x: Form, weight: Any, bias: Any, axis: int, eps: float | None
) -> Launch:
    rows, sizes = x.as_rows(axis)
    layouts = [rows, weight and weight.in_c_order(), bias and bias.in_c_order(), rows]
    parameters = x.dtype, task, (weight or bias or x).dtype
    return Launch(parameters, layouts, [*sizes, eps is not None, eps or 0], in_place=True)


def _backward_results(
    gradient: Form, x: Form, weight: Form | None, axis: int, eps: object, *needed: bool
) -> Forms:
    (of_x,) = _results(x, weight, None, axis, eps)
    require_dtype("gradient", gradient, [x.dtype])
    require_shape("gradient", gradient, x.shape)
    by_column = dense(weight.dtype if weight else accumulator_of(x.dtype), [x.shape[axis]])
    return of_x, *(by_column if one else None for one in needed)


def _plan_backward(
    centred: str, results: Forms, _: Form, x: Form, weight: Any, axis: int, eps: Any, *__: bool
) -> Launch:
    rows, sizes = x.as_rows(axis)
    layouts = [rows, rows, weight and weight.in_c_order(), rows, *results[1:]]
    parameters = x.dtype, centred, (weight or results[1] or results[2] or x).dtype
    return Launch(parameters, layouts, [*sizes, eps is not None, eps or 0])


def _formula(
    name: str, gradient: Any, x: Any, weight: Any, axis: int, eps: Any, needed: Sequence[bool]
) -> Gradients:
    import torch

    def centred(values: Any) -> Any:
        return values - values.mean(-1, keepdim=True) if name == "layer_norm" else values

    def by_column(values: Any) -> Any:
        return values.sum(list(range(values.ndim - 1))) if values.ndim > 1 else values

    gradient, halves = widened(gradient).movedim(axis, -1), widened(x).movedim(axis, -1) / 2
    limits = torch.finfo(halves.dtype)
    least = (limits.eps if eps is None else eps) ** 0.5 / 2
    # In these units nothing overflows, and a large mean is gone before it can be rounded.
    halves = halves - halves[..., :1] if name == "layer_norm" else halves
    reach = torch.nn.functional.pad(halves.detach().abs(), (0, 1), value=max(least, limits.tiny))
    unit = reach.amax(-1, keepdim=True)
    values = centred(halves / unit)
    scale = (values.square().mean(-1, keepdim=True) + (least / unit).square()).rsqrt()
    standard = values * scale
    weighted = gradient if weight is None else gradient * weight
    along = (weighted * standard).mean(-1, keepdim=True)
    return (
        ((centred(weighted) - standard * along) * (scale / unit / 2)).movedim(-1, axis).to(x.dtype),
        by_column(gradient * standard) if needed[1] else None,
        by_column(gradient) if needed[2] else None,
    )


def _backward(
    fused: Operation,
    gradient: Any,
    _: object,
    x: Any,
    weight: Any,
    __: object,
    *options: Any,
    needed: Sequence[bool],
) -> Gradients:
    axis, eps = options
    if needs_formula(gradient):
        name = fused.name.removesuffix("_backward")
        return _formula(name, gradient, x, weight, axis, eps, needed)
    gradients: Gradients = call(fused, (gradient, x, weight), (axis, eps, *needed[1:]), None)
    return gradients


def _batched(name: str, x: Any, weight: Any, bias: Any, axis: int, eps: float | None) -> Any:
    return globals()[name](x, weight, bias, axis=behind_batch(axis, x), eps=eps)


def _in_pytorch(name: str, x: Any, *scales: Any) -> Any:
    import torch

    return getattr(torch, name)(x, x.shape[-1:], *scales)


def _record(name: str, task: str) -> Operation:
    fused = Operation(
        f"{name}_backward",
        ("gradient", "x", "weight?"),
        Binding("normalising.cuh", "norm_backward", "in in in out out out int int int float"),
        _backward_results,
        partial(_plan_backward, "true" if name == "layer_norm" else "false"),
        "int axis, float? eps, bool needs_weight, bool needs_bias -> (Tensor, Tensor?, Tensor?)",
        _BAD_EPSILON,
    )
    return Operation(
        name,
        ("x", "weight?", "bias?"),
        Binding("normalising.cuh", "norm", "in in in out int int int float"),
        _results,
        partial(_plan, task),
        "int axis, float? eps -> Tensor",
        _BAD_EPSILON,
        backward=partial(_backward, fused),
        skips_gradients=True,
        saves=("x", "weight"),
        batched=partial(_batched, name),
        peer=partial(_in_pytorch, name),
        autocasts_as=name,
    )


LAYER_NORM = _record("layer_norm", "detail::LayerNormTask")
RMS_NORM = _record("rms_norm", "detail::RmsNormTask")


def layer_norm(
    x: Array,
    weight: Array | None = None,
    bias: Array | None = None,
    *,
    axis: int = LAST,
    dim: int | None = None,
    eps: float = 1e-5,
    out: Array | None = None,
) -> Array:
    """`(x - mean) / sqrt(variance + eps) * weight + bias` along an axis."""
    options = whole_number("axis", either(axis, dim)), real_number("eps", eps)
    return call(LAYER_NORM, (x, weight, bias), options, out)


def rms_norm(
    x: Array,
    weight: Array | None = None,
    bias: Array | None = None,
    *,
    axis: int = LAST,
    dim: int | None = None,
    eps: float | None = None,
    out: Array | None = None,
) -> Array:
    """`x / sqrt(mean(x * x) + eps) * weight + bias` along an axis. The default eps is PyTorch's."""
    options = (
        whole_number("axis", either(axis, dim)),
        None if eps is None else real_number("eps", eps),
    )
    return call(RMS_NORM, (x, weight, bias), options, out)
