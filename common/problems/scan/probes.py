"""What the exercises of the flat scan are checked on."""

from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import COUNTED, LARGE, RAGGED, Probes, empty, ones, usual_probes

from ..families.scan.probes import OTHER_TYPES, ScanCause, first_probes

PROBES = Probes(
    [
        *first_probes(RAGGED),
        ones((32,), ScanCause.WRONG_STEPS),
        ones((20_001,), ScanCause.LOST_CARRY),
        *usual_probes(Input("f32", RAGGED), LARGE, *OTHER_TYPES),
        *empty((0,)),
    ],
    counted=Input("f32", COUNTED),
    crowded=[[Input("f32", (count,)) for count in (20_000, 80_000, 310_000)]],
)
