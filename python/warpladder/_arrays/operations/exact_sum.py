"""The true sum."""

from warpladder._arrays.checks import require_dtype
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.plans import Binding, Launch


def _results(x: Form) -> list[Form]:
    require_dtype("x", x, ["float32"])
    return [dense(x.dtype, ())]


EXACT_SUM = Operation(
    "exact_sum",
    ("x",),
    Binding("reductions.cuh", "exact_sum", "in out int"),
    _results,
    lambda results, x: Launch((x.dtype,), [x.packed(), *results], [x.size]),
    "-> Tensor",
    peer=lambda x: x.sum(dtype=float),
    autocasts_as="sum",
)


def exact_sum(x: Array, *, out: Array | None = None) -> Array:
    """The true sum of a float32 array, rounded once. Its bits are the same in any order."""
    return call(EXACT_SUM, (x,), (), out)
