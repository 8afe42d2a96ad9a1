"""What the exercises of any sum are checked on."""

from collections.abc import Sequence

from warpladder._catalog.causes import Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import (
    COUNTED,
    LARGE,
    RAGGED,
    Probe,
    Probes,
    empty,
    ones,
    range_ends,
    usual_probes,
    zeros,
)


def sum_probes(*hard: Probe, other_types: Sequence[str] = ()) -> Probes:
    probes = [
        zeros(RAGGED),
        *(ones(shape, Usual.DROPPED_ELEMENTS, shows_tail=True) for shape in (RAGGED, (3,))),
        *hard,
        *usual_probes(Input("f32", RAGGED), LARGE, *other_types),
        *range_ends((259,), "f32", *other_types),
        *empty((0,)),
    ]
    return Probes(probes, Input("f32", COUNTED))
