"""Reductions and running sums of `x[offsets[i]:offsets[i + 1]]`, along the first axis."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import require_dtype
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import ELEMENTS, FLOATS, bits_of, widened
from warpladder._arrays.forms import Form, Shape, View, dense
from warpladder._arrays.operation import OPERATIONS, Gradients, Operation
from warpladder._arrays.plans import Binding, Launch

_SIGNATURE = "in in out int int int"
_WAYS = {
    "sum": ("Plus", "kTotal"),
    "mean": ("Plus", "kMean"),
    "min": ("Minimum", "kTotal"),
    "max": ("Maximum", "kTotal"),
    "cumsum": ("Plus", "kRunning"),
}


def require_usable_offsets(offsets: Any, length: int) -> None:
    """Of a flat NumPy array of integers."""
    for index in (offsets[1:] < offsets[:-1]).nonzero()[0][:1]:
        raise ValueError(
            f"offsets must never fall, but {offsets[index]} at index {index} is followed by "
            f"{offsets[index + 1]}. Segments of given lengths have as offsets 0 and then the "
            "running sum of those lengths"
        )
    if offsets[0] < 0 or offsets[-1] > length:
        raise ValueError(
            f"offsets must lie from 0 to {length}, which is the length of the first axis, "
            f"but run from {offsets[0]} to {offsets[-1]}"
        )


def _check_on_host(x: View, offsets: View) -> None:
    from warpladder._arrays.places.host import elements_of

    require_usable_offsets(elements_of(offsets), x.form.shape[0])


def _require_segments(x: Form, offsets: Form) -> None:
    require_dtype("offsets", offsets, ["int32", "int64"])
    if len(offsets.shape) != 1 or offsets.shape[0] == 0:
        raise ValueError(
            "offsets must be flat, with one element more than there are segments, "
            f"not of shape {offsets.shape}"
        )
    if not x.shape:
        raise ValueError("x must have an axis to cut into segments")


def _results(way: str, x: Form, offsets: Form) -> list[Form]:
    _require_segments(x, offsets)
    mean, total = x.dtype if x.dtype in FLOATS else "float64", ELEMENTS[x.dtype].sum
    dtype = {"mean": mean, "sum": total, "cumsum": total}.get(way, x.dtype)
    rows = x.shape[0] if way == "cumsum" else offsets.shape[0] - 1
    return [dense(dtype, [rows, *x.shape[1:]], x.order)]


def _repeated_results(x: Form, offsets: Form, length: int) -> list[Form]:
    _require_segments(x, offsets)
    return [dense(x.dtype, [length, *x.shape[1:]], x.order)]


def _launch(
    parameters: tuple[str, ...], x: Form, offsets: Form, result: Form, length: int
) -> Launch:
    """The kernels want the first axis outermost, and take the others as one."""
    order = sorted(x.order, key=lambda axis: axis != 0)
    return Launch(
        parameters,
        [x.packed(order), offsets.packed(), result.packed(order)],
        [offsets.size - 1, length, math.prod(x.shape[1:])],
    )


def _plan(way: str, results: Sequence[Form], x: Form, offsets: Form) -> Launch:
    (result,), (combine, kind) = results, _WAYS[way]
    types = x.dtype, result.dtype, offsets.dtype
    parameters = (*types, f"warpladder::{combine}", f"SegmentResult::{kind}")
    in_place = way == "cumsum" and not result.has_layout_of(offsets)
    return _launch(parameters, x, offsets, result, x.shape[0])._replace(in_place=in_place)


def _plan_repeats(results: Sequence[Form], x: Form, offsets: Form, length: int) -> Launch:
    if x.shape[0] != offsets.size - 1:
        raise ValueError(f"{offsets.size} offsets do not make {x.shape[0]} segments")
    return _launch((bits_of(x.dtype), offsets.dtype), x, offsets, results[0], length)


def _batched(name: str, x: Any, offsets: Any, *options: object) -> Any:
    if x.ndim == 1:
        raise ValueError("x must have an axis to cut into segments")
    return call(OPERATIONS[name], (x.movedim(0, 1), offsets), options, None).movedim(1, 0)


def _sum_backward(gradient: Any, _: object, shape: Shape, offsets: Any) -> Gradients:
    return call(_SUM_BACKWARD, (gradient, offsets), (shape[0],), None), None


def _mean_backward(gradient: Any, _: object, shape: Shape, offsets: Any) -> Gradients:
    counts = offsets.diff().clamp(min=1).view(-1, *[1] * (len(shape) - 1))
    return _sum_backward((widened(gradient) / counts).to(gradient.dtype), _, shape, offsets)


def _cumsum_backward(gradient: Any, _: object, shape: Shape, offsets: Any) -> Gradients:
    """The same scan, from the other end."""
    mirrored = shape[0] - (offsets if shape[0] < 2**31 else offsets.long()).flip(0)
    return segment_cumsum(gradient.flip(0), mirrored).flip(0), None


def _in_pytorch(way: str, x: Any, offsets: Any) -> Any:
    import torch

    return torch.segment_reduce(x, way, offsets=offsets, unsafe=True)


def _record(way: str, backward: Callable[..., Gradients] | None = None) -> Operation:
    return Operation(
        f"segment_{way}",
        ("x", "offsets"),
        Binding("segments.cuh", "segments", _SIGNATURE),
        partial(_results, way),
        partial(_plan, way),
        "-> Tensor",
        "the library takes at most 2**28 elements for each index of the first axis",
        backward=backward,
        saves=("offsets",),
        batched=partial(_batched, f"segment_{way}"),
        peer=None if way == "cumsum" else partial(_in_pytorch, way),
        check_on_host=_check_on_host,
    )


_RECORDS = {
    "sum": _record("sum", _sum_backward),
    "mean": _record("mean", _mean_backward),
    "min": _record("min"),
    "max": _record("max"),
    "cumsum": _record("cumsum", _cumsum_backward),
}
# It and the sum are each other's gradient, so no order of gradient needs an atomic addition.
_SUM_BACKWARD = Operation(
    "segment_sum_backward",
    ("x", "offsets"),
    Binding("segments.cuh", "repeat_over_segments", _SIGNATURE),
    _repeated_results,
    _plan_repeats,
    "SymInt length -> Tensor",
    backward=lambda gradient, _, __, offsets, ___: (segment_sum(gradient, offsets), None),
    saves=("offsets",),
    batched=partial(_batched, "segment_sum_backward"),
)


def segment_sum(x: Array, offsets: Array, *, out: Array | None = None) -> Array:
    """The sum of each `x[offsets[i]:offsets[i + 1]]` along the first axis; 0 if it is empty."""
    return call(_RECORDS["sum"], (x, offsets), (), out)


def segment_mean(x: Array, offsets: Array, *, out: Array | None = None) -> Array:
    """The mean of each segment; NaN if it is empty."""
    return call(_RECORDS["mean"], (x, offsets), (), out)


def segment_min(x: Array, offsets: Array, *, out: Array | None = None) -> Array:
    """The least element of each segment; the type's highest value if it is empty."""
    return call(_RECORDS["min"], (x, offsets), (), out)


def segment_max(x: Array, offsets: Array, *, out: Array | None = None) -> Array:
    """The greatest element of each segment; the type's lowest value if it is empty."""
    return call(_RECORDS["max"], (x, offsets), (), out)


def segment_cumsum(x: Array, offsets: Array, *, out: Array | None = None) -> Array:
    """The running sum within each segment, in the shape of x. What is in no segment gives 0."""
    return call(_RECORDS["cumsum"], (x, offsets), (), out)
