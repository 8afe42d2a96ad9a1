"""What the exercises of the recurrence are checked on."""

from warpladder._catalog.causes import Cause
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probe, Probes, all_of, empty, range_ends, usual_probes


class Own(Cause):
    WRONG_STEPS = (
        "A few steps already go wrong. Each row starts afresh, and h[i] includes step i. Maps do "
        "not commute: the later one's a multiplies the earlier one's b."
    )
    LOST_CARRY = (
        "A short row is right and a long one is not. The h at the end of one stretch must go "
        "through the composed map of the next."
    )
    RESTART = "Where a is 0, h is just b. Dividing by a product of a's breaks there."
    IGNORED_START = "If job.starts is not null, it holds each row's h before its first step."


RAGGED = (67, 69)
LONG = Input("f32", (2, 5001), "steps that forget nothing", special="long_memory")
PROBES = Probes(
    [
        Probe(Input("f32", RAGGED, "every b zero", all_of(0)), Own.WRONG_STEPS, shows_tail=True),
        Probe(Input("f32", (2, 7)), Own.WRONG_STEPS),
        Probe(LONG, Own.LOST_CARRY),
        *usual_probes(Input("f32", RAGGED), (131, 261)),
        Probe(
            Input("f32", RAGGED, "some a zero", special="restarts"),
            Own.RESTART,
        ),
        Probe(
            Input("f32", RAGGED, "a start for each row", special="given_start"), Own.IGNORED_START
        ),
        *range_ends((2, 35), "f32")[:2],  # the smallest b would fade into the subnormals
        *empty((0, 5), (5, 0)),
    ],
    counted=Input("f32", (128, 512)),
)
