"""Two operations that are no function, but a step of several."""

from warpladder._arrays.elements import accumulator_of, bits_of
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.plans import Binding, Launch

_MOST_DIMENSIONS = 36


def _plan_copy(_: object, source: Form, target: Form) -> Launch:
    """Neighbouring threads write neighbours. Axes that run on into each other become one."""
    dimensions: list[list[int]] = []
    for axis in reversed(target.order):
        size, *strides = target.shape[axis], source.strides[axis], target.strides[axis]
        if dimensions and strides == [dimensions[-1][0] * step for step in dimensions[-1][1:]]:
            dimensions[-1][0] *= size
        elif size > 1:
            dimensions.append([size, *strides])
    padded = dimensions + [[0, 0, 0]] * (_MOST_DIMENSIONS - len(dimensions))
    same = source.dtype == target.dtype
    dtypes = tuple(bits_of(form.dtype) if same else form.dtype for form in (source, target))
    numbers = [target.size, len(dimensions), *(number for one in padded for number in one)]
    return Launch(dtypes, [source, target], numbers)


COPY = Operation(
    "a strided copy",
    ("source",),
    Binding("copy.cuh", "copy", "in out" + " int" * (2 + 3 * _MOST_DIMENSIONS)),
    lambda _, target: [target],
    _plan_copy,
)
RANGE = Operation(
    "the range",
    ("x",),
    Binding("reductions.cuh", "find_range", "in out int"),
    lambda x: [dense(accumulator_of(x.dtype), [2])],
    lambda results, x: Launch((x.dtype,), [x.packed(), *results], [x.size]),
)
