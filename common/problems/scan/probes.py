"""What the exercises of the flat scan are checked on."""

from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import (
    COUNTED,
    LARGE,
    RAGGED,
    Probes,
    empty,
    ones,
    range_ends,
    usual_probes,
)

from ..families.scan.probes import OTHER_TYPES, ScanCause, first_probes

PROBES = Probes(
    [
        *first_probes(RAGGED),
        ones((32,), ScanCause.WRONG_STEPS),
        ones((20_001,), ScanCause.LOST_CARRY),
        *usual_probes(Input("f32", RAGGED), LARGE, *OTHER_TYPES),
        *range_ends((8200,), "f32", "i32"),  # more than the stages' tile, so that it is a carry
        *empty((0,)),
    ],
    counted=Input("f32", COUNTED),
    crowded=[[Input("f32", (count,)) for count in (20_000, 80_000, 310_000)]],
    lines=[Input("f32", (20_000,))],
)
