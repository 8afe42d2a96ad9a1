"""What the exercises of PSNR are checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import COUNTED, LARGE, RAGGED, Probe, Probes, usual_probes


class Own(Cause):
    WRAP_AROUND = "It depends on which image is brighter. Widen the samples before subtracting."
    OVERFLOW = "A square or a total is too large for its type. Totals need 64 bits."
    DECIBELS = "The mean is right and the decibels are not: they are 10 log10(peak * peak / mse)."


def images(element_type: str, shape: tuple[int, ...], left: int, right: int) -> Input:
    about = f"all {left} against all {right}"
    return Input(element_type, shape, about, lambda count: [left] * count + [right] * count)


right_shifted = Input(
    "u8",
    RAGGED,
    "seeded values, with the second image starting one sample past a 16-byte boundary",
    offset=1,
    special="right_shifted",
)
PROBES = Probes(
    [
        Probe(
            images("u8", RAGGED, 3, 1),
            Usual.DROPPED_ELEMENTS,
            if_high=Usual.COUNTED_TWICE,
            if_equal=Own.DECIBELS,
            shows_tail=True,
        ),
        Probe(images("u8", (33,), 7, 7), Usual.WRONG_IDENTITY, if_equal=Own.DECIBELS),
        Probe(images("u8", (33,), 0, 16), Own.WRAP_AROUND),
        Probe(images("u8", LARGE, 255, 0), Own.OVERFLOW),
        *usual_probes(Input("u8", RAGGED), (20_001,), "f32"),
        Probe(images("u16", (33,), 65535, 0), Own.OVERFLOW),
        Probe(images("u16", (33,), 0, 65535), Own.WRAP_AROUND),
        Probe(Input("u16", RAGGED), Usual.ELEMENT_TYPE),
        Probe(right_shifted, Usual.MISALIGNED_START),
    ],
    counted=Input("u8", COUNTED),
)
