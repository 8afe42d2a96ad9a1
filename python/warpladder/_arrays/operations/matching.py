"""Pairs in which no id is used twice."""

from typing import Any

from warpladder._arrays.checks import require_dtype, whole_number
from warpladder._arrays.dispatch import Array, waiting
from warpladder._arrays.elements import INTEGERS
from warpladder._arrays.forms import View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch

MATCHING = Operation(
    "matching",
    ("pairs",),
    Binding("matching.cuh", "matching", "in out int int"),
    lambda pairs, _: [dense("bool", pairs.shape[:1])],
    lambda kept, pairs, ids: Launch(
        (pairs.dtype,), [pairs.in_c_order(), *kept], [pairs.shape[0], ids]
    ),
    refusal="pairs has an id outside [0, id_count), or there are over 2**31 pairs or 2**32 ids",
)


def id_count_of(place: Place, pairs: View) -> int:
    return min(max(place.range_of(pairs)[1], 0) + 1, 2**63) if pairs.form.size else 1


def _steps(place: Place, pairs: View, id_count: int | None, out: object) -> Any:
    require_dtype("pairs", pairs.form, INTEGERS)
    if pairs.form.shape[1:] != (2,):
        raise ValueError(f"pairs must have shape (n, 2), not {pairs.form.shape}")
    ids = id_count_of(place, pairs) if id_count is None else id_count
    return place.run(place.plan(MATCHING, [pairs], ids), [pairs], out)


def matching(pairs: Array, id_count: int | None = None, *, out: Array | None = None) -> Array:
    """The pairs that a pass in list order keeps: each whose ids are both free. It waits."""
    ids = None if id_count is None else whole_number("id_count", id_count)
    result: Array = waiting(_steps, {"pairs": pairs}, ids, out)
    return result
