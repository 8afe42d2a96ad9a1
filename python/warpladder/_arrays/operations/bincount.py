"""How often each whole number occurs."""

from typing import Any

from warpladder._arrays.checks import require_dtype, whole_number
from warpladder._arrays.dispatch import Array, call, waiting
from warpladder._arrays.elements import INTEGERS
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch


def _results(x: Form, bins: int) -> list[Form]:
    require_dtype("x", x, ("bool", *INTEGERS))
    if len(x.shape) != 1:
        raise ValueError(f"x must have one dimension, not {len(x.shape)}")
    if bins < 0:
        raise ValueError(f"minlength must not be negative, and is {bins}")
    return [dense("int64", [bins])]


BINCOUNT = Operation(
    "bincount",
    ("x",),
    Binding("histograms.cuh", "count_values", "in out int int"),
    _results,
    lambda results, x, bins: Launch((x.dtype,), [x.packed(), *results], [x.size, bins]),
    "int bins -> Tensor",
    "x and minlength ask for too many bins: the most is 2**30",
    peer=lambda x, minlength=0: x.bincount(minlength=minlength),
)


def _steps(place: Place, x: View, minlength: int, out: object) -> Any:
    _results(x.form, minlength)
    least, greatest = place.range_of(x) if x.form.size else (0, -1)
    if least < 0:
        raise ValueError(f"x must have no negative elements, and has {least}")
    return place.run(place.plan(BINCOUNT, [x], max(minlength, greatest + 1)), [x], out)


def bincount(x: Array, *, minlength: int = 0, out: Array | None = None) -> Array:
    """As numpy.bincount. It waits for the largest value, unless `minlength` holds every byte."""
    minlength = whole_number("minlength", minlength)
    if minlength >= 256 and str(getattr(x, "dtype", "")).endswith("uint8"):
        return call(BINCOUNT, (x,), (minlength,), out)
    result: Array = waiting(_steps, {"x": x}, minlength, out)
    return result
