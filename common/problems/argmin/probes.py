"""What the exercises of argmin are checked on."""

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
    listed,
    usual_probes,
)


class Own(Cause):
    WRONG_INDEX = "The index is not that of the element found, counted from the start of the input."
    TIE_ORDER = (
        "Among equal values the lowest index must win. Pairs meet in no fixed order, so compare "
        "their indices."
    )
    NAN_ORDER = "The first NaN must win. Every comparison with NaN is false, so test for it apart."


def marked(about: str, plain: float, mark: float) -> Input:
    def values(count: int) -> list[float]:
        return [mark if at % 33 == 1 else plain for at in range(count)]

    return Input("f32", RAGGED, f"{about} at 1, 34, 67 and so on", values)


def nan_in_the_middle(count: int) -> list[float]:
    return [nan if at in (count // 2, count - 9) else -at for at in range(count)]


falling = Input("f32", RAGGED, "-1, -2, -3 and so on", lambda count: range(-1, -count - 1, -1))
rising = Input("f32", (33,), "1, 2, 3 and so on", lambda count: range(1, count + 1))
PROBES = Probes(
    [
        Probe(falling, Usual.DROPPED_ELEMENTS, if_equal=Own.WRONG_INDEX, shows_tail=True),
        Probe(rising, Usual.WRONG_IDENTITY),
        Probe(Input("f32", RAGGED, "all -1", all_of(-1)), Own.TIE_ORDER),
        Probe(marked("ones, with zeros", 1, 0), Own.TIE_ORDER),
        Probe(Input("f32", (33,), "all infinity", all_of(inf)), Usual.WRONG_IDENTITY),
        Probe(listed(3, nan, 1, 5), Own.NAN_ORDER, conclusive=True),
        Probe(marked("ones, with NaN", 1, nan), Own.NAN_ORDER, conclusive=True),
        *usual_probes(Input("f32", RAGGED), LARGE),
        # Only in a long input does one thread meet several of them.
        Probe(Input("f32", LARGE, "all -1", all_of(-1)), Own.TIE_ORDER),
        Probe(
            Input("f32", LARGE, "falling values, with NaN halfway and late", nan_in_the_middle),
            Own.NAN_ORDER,
            conclusive=True,
        ),
        *(
            Probe(listed(*values), Usual.RANGE_ENDS, conclusive=True)
            for values in (
                (inf, FLOAT_MAX, inf),
                (FLOAT_MAX, -FLOAT_MAX, -inf, -inf),
                (2**-148, 2**-149, 2**-126),
            )
        ),
    ],
    counted=Input("f32", COUNTED),
    for_a_large_grid=Input("f32", LARGE, "the least at the end", special="least_at_end"),
)
