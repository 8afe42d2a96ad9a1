"""The first and the last element that reach a threshold."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.checks import real_number, require_dtype
from warpladder._arrays.dispatch import Array, waiting
from warpladder._arrays.elements import FLOATS, NUMBERS, limits_of
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch


def _plan(results: Sequence[Form], x: Form, threshold: float) -> Launch:
    levels = (
        (0, threshold)
        if x.dtype in FLOATS
        else (math.ceil(max(threshold, limits_of(x.dtype)[0])), 0)
    )
    return Launch((x.dtype,), [x.in_c_order(), *results], [x.size, *levels])


def _in_pytorch(x: Any, threshold: float) -> Any:
    found = (x.flatten() >= threshold).nonzero()
    return found[[0, -1], 0] if len(found) else None


THRESHOLD_BOUNDS = Operation(
    "threshold_bounds",
    ("x",),
    Binding("reductions.cuh", "threshold_bounds", "in out int int float"),
    lambda *_: [dense("int64", [3])],
    _plan,
    peer=_in_pytorch,
)


def bounds_in(place: Place, result: View, out: object = None) -> Any:
    """From the library's struct Bounds."""
    (found,) = place.read(result.part(0, "bool"))
    return place.deliver(result.part(8, "int64", 2), out) if found else None


def _steps(place: Place, x: View, threshold: float, out: object) -> Any:
    require_dtype("x", x.form, NUMBERS)
    if x.form.dtype not in FLOATS and not threshold <= limits_of(x.form.dtype)[-1]:
        return None
    return bounds_in(place, place.evaluate(THRESHOLD_BOUNDS, [x], threshold), out)


def threshold_bounds(x: Array, threshold: float, *, out: Array | None = None) -> Array | None:
    """The first and the last flat index with `x >= threshold`, or None. Waits for the GPU."""
    is_whole = isinstance(threshold, numbers.Integral)
    level = int(threshold) if is_whole else real_number("threshold", threshold)
    result: Array | None = waiting(_steps, {"x": x}, level, out)
    return result
