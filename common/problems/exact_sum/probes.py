"""What the exercises of the exact sum are checked on."""

from math import inf, nan

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import FLOAT_MAX, RAGGED, Probe, listed

from ..families.reduction.probes import sum_probes


class Own(Cause):
    ROUNDED_TOO_SOON = (
        "Small values are lost beside large ones, so something is rounded before the end. Even a "
        "double is too short to hold every sum of floats."
    )
    FINAL_ROUNDING = (
        "The last bit is wrong. Round once, to nearest, with ties to even; every lower bit has a "
        "say in whether it is a tie."
    )
    SPECIAL_VALUES = "A subnormal has no leading 1, and an infinity or a NaN is no integer at all."


wide = Input("f32", RAGGED, "seeded values of every magnitude", special="wide_range")
PROBES = sum_probes(
    Probe(listed(1e30, 1, 1e15, -1e30, -1e15), Own.ROUNDED_TOO_SOON),
    Probe(listed(2**24, 1), Own.FINAL_ROUNDING),
    Probe(listed(2**24 + 2, 1), Own.FINAL_ROUNDING),
    Probe(listed(-(2**24), -1, -(2**-100)), Own.FINAL_ROUNDING),
    Probe(listed(2**-149, 2**-130), Own.SPECIAL_VALUES),
    Probe(listed(-inf, 3e38), Own.SPECIAL_VALUES),
    Probe(listed(inf, 1, -inf), Own.SPECIAL_VALUES, conclusive=True),
    Probe(listed(1, nan), Own.SPECIAL_VALUES, conclusive=True),
    Probe(listed(FLOAT_MAX, FLOAT_MAX, -FLOAT_MAX), Usual.RANGE_ENDS, conclusive=True),
    Probe(listed(-FLOAT_MAX, -FLOAT_MAX), Usual.RANGE_ENDS, conclusive=True),
    Probe(wide, Own.ROUNDED_TOO_SOON),
)
