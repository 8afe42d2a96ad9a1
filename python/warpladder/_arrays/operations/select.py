"""The elements that a mask keeps."""

from collections.abc import Sequence
from typing import Any

from warpladder._arrays.checks import require_dtype, require_shape
from warpladder._arrays.dispatch import Array, waiting
from warpladder._arrays.elements import bits_of
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.operations.reductions import SUM
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch


def _plan(results: Sequence[Form], x: Form, mask: Form, _: int) -> Launch:
    return Launch((bits_of(x.dtype),), [x.in_c_order(), mask.in_c_order(), *results], [x.size])


SELECT = Operation(
    "select",
    ("x", "mask"),
    Binding("select.cuh", "select", "in in out int"),
    lambda x, _, kept: [dense(x.dtype, [kept])],
    _plan,
    peer=lambda x, mask: x[mask],
)


def _steps(place: Place, x: View, mask: View | None, out: Any) -> Any:
    if mask is None:
        raise TypeError("mask must be an array, not None")
    require_dtype("mask", mask.form, ["bool"])
    require_shape("mask", mask.form, x.form.shape)
    (kept,) = place.read(place.evaluate(SUM, [mask], None, False))
    if getattr(out, "ndim", 0) == 1 and len(out) > kept:
        out = out[:kept]
    return place.run(place.plan(SELECT, [x, mask], kept), [x, mask], out)


def select(x: Array, mask: Array, *, out: Array | None = None) -> Array:
    """`x[mask]`, for a mask of the same shape. It waits for the count. `out` may be longer."""
    result: Array = waiting(_steps, {"x": x, "mask": mask}, out)
    return result
