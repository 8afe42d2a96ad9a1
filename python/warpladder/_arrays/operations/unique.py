"""Each value once, and how often it occurs."""

from typing import Any, Literal, overload

from warpladder._arrays.dispatch import Array, waiting
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.operations.sorting import SORT
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch


def _results(x: Form, return_counts: bool) -> list[Form | None]:
    """Room for the values and their counts, and how many there are."""
    return [x, dense("int64", x.shape) if return_counts else None, dense("int64", [])]


UNIQUE = Operation(
    "unique",
    ("x",),
    Binding("sorting.cuh", "unique", "in out out out int"),
    _results,
    lambda results, x, _: Launch((x.dtype,), [x, *results], [x.size]),
    peer=lambda x, return_counts=False: x.unique(return_counts=return_counts),
)


def _steps(place: Place, x: View, return_counts: bool, out: Any) -> Any:
    if x.form.has_layout_of(x.form.packed()):  # their order does not matter
        x = x.part(0, x.form.dtype, x.form.size)
    ordered = place.evaluate(SORT, [x], None, False)
    values, *counts, found = place.evaluate_each(UNIQUE, [ordered], return_counts)
    (count,) = place.read(found)
    if getattr(out, "ndim", 0) == 1 and len(out) > count:
        out = out[:count]
    distinct = place.deliver(values.part(0, x.form.dtype, count), out)
    return (distinct, place.deliver(counts[0].part(0, "int64", count))) if counts else distinct


@overload
def unique(x: Array, *, return_counts: Literal[False] = ..., out: Array | None = ...) -> Array: ...
@overload
def unique(
    x: Array, *, return_counts: Literal[True], out: Array | None = ...
) -> tuple[Array, Array]: ...
@overload
def unique(
    x: Array, *, return_counts: bool, out: Array | None = ...
) -> Array | tuple[Array, Array]: ...
def unique(x: Any, *, return_counts: bool = False, out: Any = None) -> Any:
    """As numpy.unique, of the flattened array. It waits for the count. `out` may be longer."""
    return waiting(_steps, {"x": x}, bool(return_counts), out)
