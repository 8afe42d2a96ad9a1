"""What the exercises of select are checked on. The level is 0.5, unless it is named."""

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
    WRONG_RANKS = (
        "An element's place is the number of kept ones before it, without itself. The count is "
        "the number of all that are kept."
    )
    LOST_CARRY = (
        "A few elements are right and many are not. Add what the earlier loads, warps and tiles "
        "have kept, in the order of the input."
    )
    NOTHING_KEPT = "An element that fails the test is written nowhere, and the count may be 0."
    PADDING_KEPT = (
        "It is right only while 0 fails the test. A lane past the end of the input must vote no, "
        "whatever value it holds."
    )
    COMPARISON = "Keep x >= level: a value equal to the level is kept, and NaN never is."


def rising(count: int) -> range:
    return range(1, count + 1)


PROBES = Probes(
    [
        Probe(listed(7, 0, 8, 9, 0), Own.WRONG_RANKS),
        Probe(Input("f32", RAGGED, "all kept", rising), Own.LOST_CARRY, shows_tail=True),
        Probe(Input("f32", RAGGED, "none kept", all_of(0)), Own.NOTHING_KEPT),
        Probe(listed(0.25, 0.5, nan, 2), Own.COMPARISON, conclusive=True),
        *usual_probes(Input("f32", RAGGED), LARGE),
        Probe(
            Input("f32", (8189,), "negative values at a level of -0.5", special="negative"),
            Own.PADDING_KEPT,
        ),
        Probe(listed(-inf, FLOAT_MAX, -FLOAT_MAX, inf, 2**-149), Usual.RANGE_ENDS, conclusive=True),
        *empty((0,)),
    ],
    counted=Input("f32", COUNTED),
    crowded=[[Input("f32", (count,)) for count in (20_000, 160_000, 310_000)]],
    lines=[Input("f32", (20_000,)), Input("f32", (20_000,), "none kept", special="none")],
)
