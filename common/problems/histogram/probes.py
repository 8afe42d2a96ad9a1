"""What the exercises of the histogram are checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import LARGE, RAGGED, Probe, Probes, all_of, empty, usual_probes


class Own(Cause):
    HIGH_BINS = (
        "Zeros are counted and 255 is not. Read each byte as unsigned, and clear and add up all "
        "256 bins, however many threads a block has."
    )


PROBES = Probes(
    [
        Probe(
            Input("u8", RAGGED, "all zeros", all_of(0)),
            Usual.DROPPED_ELEMENTS,
            if_high=Usual.COUNTED_TWICE,
            shows_tail=True,
        ),
        Probe(Input("u8", RAGGED, "all 255", all_of(255)), Own.HIGH_BINS),
        *usual_probes(Input("u8", RAGGED), LARGE),
        *empty((0,), element_type="u8"),
    ],
    counted=Input("u8", (1 << 17,)),
)
