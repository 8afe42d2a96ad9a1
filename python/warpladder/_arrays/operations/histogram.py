"""Counts in even bins, between the very edges that NumPy has."""

import math
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.checks import real_number, require_dtype, whole_number
from warpladder._arrays.dispatch import Array, call, waiting
from warpladder._arrays.elements import NUMBERS, accumulator_of
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch

Range = tuple[float, float]


def _results(x: Form, bins: int, low: float, high: float, ends: str) -> list[Form]:
    """`ends` is the type of the two numbers, or empty for Python's own, which give way to x's."""
    require_dtype("x", x, NUMBERS)
    if bins < 1:
        raise ValueError(f"bins must be from 1 up, not {bins}")
    if low > high:
        raise ValueError(f"range is [{low}, {high}], which runs backwards")
    narrow = accumulator_of(x.dtype) == "float32" and ends != "float64"
    return [dense("int64", [bins]), dense("float32" if narrow else "float64", [bins + 1])]


def _plan(
    results: Sequence[Form], x: Form, bins: int, low: float, high: float, ends: str
) -> Launch:
    low, high = (low - 0.5, high + 0.5) if low == high else (low, high)
    # NumPy steps from one end to the other in their own type, where its steps are finite.
    steps = ends if ends == "float32" and 1e-37 * bins < high - low < 3e38 else "float64"
    return Launch(
        (x.dtype, results[1].dtype, steps), [x.packed(), *results], [x.size, bins, low, high]
    )


HISTOGRAM = Operation(
    "histogram",
    ("x",),
    Binding("histograms.cuh", "histogram", "in out out int int float float"),
    _results,
    _plan,
    "int bins, float low, float high, str ends -> (Tensor, Tensor)",
    "range is not finite in the type of x, or too narrow to cut, or there are over 2**30 bins",
    peer=lambda x, bins=10, range=(0, 0): x.histc(bins, *range),
)


def _over_its_own_range(place: Place, x: View, bins: int, out: object) -> Any:
    _results(x.form, bins, 0, 1, "")
    low, high = map(float, place.range_of(x) if x.form.size else (0, 1))
    if not math.isfinite(low) or not math.isfinite(high):
        raise ValueError(f"the range of x is [{low}, {high}], which is not finite")
    ends = accumulator_of(x.form.dtype) if x.form.size else ""
    return place.run(place.plan(HISTOGRAM, [x], bins, low, high, ends), [x], out)


def histogram(
    x: Array, bins: int = 10, range: Range | None = None, *, out: Array | None = None
) -> tuple[Array, Array]:
    """The counts and the edges of even bins, as numpy.histogram. With no range, it waits."""
    bins = whole_number("bins", bins)
    result: Any
    if range is None:
        result = waiting(_over_its_own_range, {"x": x}, bins, out)
    else:
        try:
            low, high = range
        except (TypeError, ValueError) as error:
            raise type(error)(f"range must be two numbers: {error}") from None
        ends = max(str(getattr(one, "dtype", "")).removeprefix("torch.") for one in (low, high))
        options = bins, real_number("range", low), real_number("range", high), ends
        result = call(HISTOGRAM, (x,), options, out)
    return result[0], result[1]
