"""What the exercises of the threshold bounds are checked on."""

from dataclasses import replace
from math import inf, nan

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import (
    COUNTED,
    FLOAT_MAX,
    LARGE,
    RAGGED,
    Probe,
    Probes,
    all_of,
    empty,
    listed,
    usual_probes,
)


class Own(Cause):
    NO_MATCH = "With no hit, `found` must be false and both bounds SIZE_MAX."
    WRONG_BOUNDS = "The bounds must be the lowest and the highest index of any hit, both included."
    COMPARISON = "A hit is x >= t: a value equal to the threshold is one, and NaN never is."


def at_five(*values: float) -> Input:
    """That is the threshold in input.hpp."""
    given = listed(*values)
    return replace(given, about=f"{given.about} at a threshold of 5")


last = Input("f32", RAGGED, "one hit, at the end", lambda count: [0] * (count - 1) + [9])
first = Input("f32", RAGGED, "one hit, at the start", lambda count: [9] + [0] * (count - 1))
PROBES = Probes(
    [
        Probe(Input("f32", (256,), "all hits", all_of(9)), Own.WRONG_BOUNDS),
        Probe(last, Usual.DROPPED_ELEMENTS, shows_tail=True),
        Probe(first, Own.WRONG_BOUNDS),
        Probe(Input("f32", RAGGED, "no hit", all_of(0)), Own.NO_MATCH),
        Probe(at_five(1, 5, 9, 5, 2), Own.COMPARISON),
        Probe(at_five(nan, 9, nan), Own.COMPARISON),
        *usual_probes(Input("f32", RAGGED), LARGE),
        Probe(replace(first, offset=1), Usual.MISALIGNED_START),
        Probe(at_five(-inf, FLOAT_MAX, -FLOAT_MAX, inf, -inf), Usual.RANGE_ENDS, conclusive=True),
        *empty((0,)),
    ],
    counted=Input("f32", COUNTED),
    telltales={"^nothing": Usual.UNWRITTEN_RESULT},
    overtaken=[Input("f32", LARGE, "all hits", all_of(9))],
    for_a_large_grid=Input("f32", LARGE, "a hit at each end", special="hit_at_ends"),
)
