"""The problems whose answer is a number or two."""

import math
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from warpladder._commands.apply.engine import Engine
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.widening import addable, as_float32, level_for, widened
from warpladder._system.errors import UnusableError

Answer = dict[str, float | None]

_PEAKS = {"uint8": 255, "uint16": 65535, "float16": 1, "float32": 1, "float64": 1}


def _struct(**fields: DTypeLike) -> np.dtype[Any]:
    """The layout of a struct in warpladder/results.hpp."""
    return np.dtype(list(fields.items()), align=True)


def _reduce(
    engine: Engine, problem: str, values: Array, result: DTypeLike, parameter: float = 0
) -> Any:
    planes = values.reshape(1, 1, values.size)
    return engine.run("reductions", problem, planes, result, parameter)[0].item()


def _require_values(problem: str, source: Input) -> None:
    if source.values.size == 0:
        raise UnusableError(f"{source.path}: {problem} needs at least one value")


def total(engine: Engine, source: Input) -> Answer:
    values = addable(source)
    return {"value": _reduce(engine, "sum", values, values.dtype)}


def exact_total(engine: Engine, source: Input) -> Answer:
    values = as_float32("exact_sum", source)
    return {"value": _reduce(engine, "exact_sum", values, np.float32)}


def extreme(engine: Engine, problem: str, source: Input) -> Answer:
    _require_values(problem, source)
    values = widened(source)
    value, index = _reduce(engine, problem, values, _struct(value=values.dtype, index=np.uint64))
    return {"value": value, "index": index}


def threshold(engine: Engine, source: Input, at: Decimal) -> Answer:
    values = widened(source)
    if (level := level_for(source, at)) is None:
        return {"first": None, "last": None}
    bounds = _struct(found=np.bool_, first=np.uint64, last=np.uint64)
    found, first, last = _reduce(engine, "threshold", values, bounds, level)
    return {"first": first if found else None, "last": last if found else None}


def _extents(values: Array) -> tuple[int, ...]:
    """One channel is the same as none, and one column as a flat array."""
    return values.shape[:-1] if values.ndim > 1 and values.shape[-1] == 1 else values.shape


def _samples(left: Input, right: Input) -> Array:
    # Text has no depth, and floats of any width share their peak.
    alike = (
        left.values.dtype == right.values.dtype
        or (left.is_text and right.is_text)
        or left.values.dtype.kind == right.values.dtype.kind == "f"
    )
    if _extents(left.values) != _extents(right.values) or not alike:
        raise UnusableError(f"the images must match in size and depth, but {left} and {right}")
    _require_values("psnr", left)
    return np.concatenate([left.values.ravel(), right.values.ravel()])


def psnr(engine: Engine, left: Input, right: Input, peak: float | None) -> Answer:
    samples = _samples(left, right)
    if peak is None:
        if samples.dtype.name not in _PEAKS:
            kind = "whole numbers in text have" if left.is_text else f"{samples.dtype.name} has"
            raise UnusableError(f"{kind} no usual peak; give one, such as --peak 255")
        peak = _PEAKS[samples.dtype.name]
        if peak == 1 and np.any(samples > 1):
            note("Some samples are over 1, which is the peak for floats; --peak sets another.")
    if samples.dtype.name in ("uint8", "uint16", "float32"):
        result = _struct(mse=np.float64, psnr_db=np.float64)
        mse, decibels = _reduce(engine, "psnr", samples, result, peak)
        return {"mse": mse, "psnr_db": decibels}

    error = _reduce(engine, "squared_error", samples.astype(np.float64, copy=False), np.float64)
    mse = error / left.values.size
    return {
        "mse": mse,
        "psnr_db": 10 * (2 * math.log10(peak) - math.log10(mse)) if mse else math.inf,
    }
