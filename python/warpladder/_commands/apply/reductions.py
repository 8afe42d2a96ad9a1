"""The problems whose answer is a number or two."""

import numpy as np

import warpladder as wl
from warpladder._arrays.dispatch import call
from warpladder._arrays.operations.psnr import ERROR_AND_PSNR, PEAKS
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.request import Request
from warpladder._commands.apply.widening import addable, as_float32, as_numbers, level_for
from warpladder._system.errors import UnusableError

Answer = dict[str, float | None]


def _require_values(problem: str, source: Input) -> None:
    if source.values.size == 0:
        raise UnusableError(f"{source.path}: {problem} needs at least one value")


def total(_: Request, source: Input) -> Answer:
    return {"value": wl.sum(addable(source)).item()}


def exact_total(_: Request, source: Input) -> Answer:
    return {"value": wl.exact_sum(as_float32("exact_sum", source)).item()}


def moment(request: Request, source: Input) -> Answer:
    _require_values(request.problem, source)
    return {"value": getattr(wl, request.problem)(source.values, dtype=np.float64).item()}


def extreme(request: Request, source: Input) -> Answer:
    _require_values(request.problem, source)
    values = as_numbers(source)
    index = getattr(wl, request.problem)(values).item()
    return {"value": values.item(index), "index": index}


def threshold(request: Request, source: Input) -> Answer:
    values = as_numbers(source)
    level = level_for(values, request.level())
    bounds = None if level is None else wl.threshold_bounds(values, level)
    first, last = (None, None) if bounds is None else bounds.tolist()
    return {"first": first, "last": last}


def _extents(values: Array) -> tuple[int, ...]:
    """One channel is the same as none, and one column as a flat array."""
    return values.shape[:-1] if values.ndim > 1 and values.shape[-1] == 1 else values.shape


def psnr(request: Request, left: Input, right: Input) -> Answer:
    # Text has no depth, and floats of any width share their peak.
    alike = (
        left.values.dtype == right.values.dtype
        or (left.is_text and right.is_text)
        or left.values.dtype.kind == right.values.dtype.kind == "f"
    )
    if _extents(left.values) != _extents(right.values) or not alike:
        raise UnusableError(f"the images must match in size and depth, but {left} and {right}")
    _require_values("psnr", left)
    dtype = np.result_type(left.values, right.values)
    if request.peak is None and dtype.kind != "f" and dtype.name not in PEAKS:
        kind = "whole numbers in text have" if left.is_text else f"{dtype.name} has"
        raise UnusableError(f"{kind} no usual peak; give one, such as --peak 255")
    own_type = dtype if dtype.name in PEAKS else np.float64
    a, b = (one.values.ravel().astype(own_type, copy=False) for one in (left, right))
    if request.peak is None and dtype.kind == "f" and (np.any(a > 1) or np.any(b > 1)):
        note("Some samples are over 1, which is the peak for floats; --peak sets another.")
    mse, decibels = call(ERROR_AND_PSNR, (a, b), (request.peak,), None).tolist()
    return {"mse": mse, "psnr_db": decibels}
