"""Running sums, products, minima and maxima."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from warpladder._arrays.checks import axis_or_none, axis_within, behind_batch
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import name_of, result_type
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, around, dense
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import NONE, either

BINDING = Binding("scans.cuh", "scan", "in out int int int int int")
_WAYS = {
    "AlongRows": "along rows",
    "BackAlongRows": "back along rows",
    "DownColumns": "down columns",
}


def _results(
    combine: str, x: Form, axis: int | None, _: bool, __: bool, dtype: str | None = None
) -> list[Form]:
    usual = ELEMENTS[x.dtype].sum if combine in ("Plus", "Multiplies") else x.dtype
    dtype = result_type(x.dtype, dtype, usual)
    axis_within(axis or 0, len(x.shape) or 1)
    flat = axis is None or x.shape == ()
    return [dense(dtype, [x.size]) if flat else dense(dtype, x.shape, x.order)]


def _plan(
    combine: str,
    results: Sequence[Form],
    x: Form,
    axis: int | None,
    exclusive: bool,
    reverse: bool,
    *_: object,
) -> Launch:
    (result,) = results
    outer, length, inner = around(result.shape, result.order, [(axis or 0) % len(result.shape)])
    way = "DownColumns" if inner != 1 else "BackAlongRows" if reverse else "AlongRows"
    matrices = (outer, length, inner) if inner != 1 else (1, outer, length)
    return Launch(
        (x.dtype, result.dtype, f"warpladder::{combine}", way),
        [x.in_c_order() if axis is None else x.packed(), result],
        [*matrices, exclusive, reverse],
        in_place=True,
        way=_WAYS[way],
    )


def _batched(
    name: str, x: Any, axis: int | None, exclusive: bool, reverse: bool, dtype: str | None = None
) -> Any:
    lines = x[..., None].flatten(1) if axis is None or x.ndim == 1 else x
    return globals()[name](
        lines, behind_batch(axis or 0, lines), dtype=dtype, exclusive=exclusive, reverse=reverse
    )


def _sum_backward(
    gradient: Any,
    _: object,
    shape: Any,
    axis: int | None,
    exclusive: bool,
    reverse: bool,
    *__: object,
) -> Gradients:
    return (cumsum(gradient, axis, exclusive=exclusive, reverse=not reverse).reshape(shape),)


def _in_pytorch(name: str, x: Any, axis: int | None = None) -> Any:
    scanned = getattr(x.flatten() if axis is None else x, name)(axis or 0)
    return scanned[0] if isinstance(scanned, tuple) else scanned


def _record(name: str, combine: str, backward: Callable[..., Gradients] | None = None) -> Operation:
    return Operation(
        name,
        ("x",),
        BINDING,
        partial(_results, combine),
        partial(_plan, combine),
        "int? axis, bool exclusive, bool reverse, str? dtype=None -> Tensor",
        backward=backward,
        batched=partial(_batched, name),
        peer=partial(_in_pytorch, name),
        autocasts_as=name,
    )


CUMSUM = _record("cumsum", "Plus", _sum_backward)
CUMPROD = _record("cumprod", "Multiplies")
CUMMIN = _record("cummin", "Minimum")
CUMMAX = _record("cummax", "Maximum")


def cumsum(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    dtype: object = None,
    exclusive: bool = False,
    reverse: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.cumsum. `exclusive` omits the element itself; `reverse` starts from the end."""
    options = axis_or_none(either(axis, dim)), bool(exclusive), bool(reverse), name_of(dtype)
    return call(CUMSUM, (x,), options, out)


def cumprod(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    dtype: object = None,
    exclusive: bool = False,
    reverse: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.cumprod, with the options of cumsum."""
    options = axis_or_none(either(axis, dim)), bool(exclusive), bool(reverse), name_of(dtype)
    return call(CUMPROD, (x,), options, out)


def cummin(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    dtype: object = None,
    exclusive: bool = False,
    reverse: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.minimum.accumulate, with the axis and the options of cumsum."""
    options = axis_or_none(either(axis, dim)), bool(exclusive), bool(reverse), name_of(dtype)
    return call(CUMMIN, (x,), options, out)


def cummax(
    x: Array,
    axis: int | None = NONE,
    *,
    dim: int | None = None,
    dtype: object = None,
    exclusive: bool = False,
    reverse: bool = False,
    out: Array | None = None,
) -> Array:
    """As numpy.maximum.accumulate, with the axis and the options of cumsum."""
    options = axis_or_none(either(axis, dim)), bool(exclusive), bool(reverse), name_of(dtype)
    return call(CUMMAX, (x,), options, out)
