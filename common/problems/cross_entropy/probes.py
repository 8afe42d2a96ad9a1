"""What the exercise of the cross-entropy is checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import ENDS, Probe, Probes, all_of, empty, usual_probes

RAGGED = (4, 1101)


class Own(Cause):
    WRONG_SUM = (
        "Equal scores must give log(columns), with the natural logarithm. Check that each score "
        "adds to its row's sum once, and that places past the row's end add nothing. If the result "
        "is NaN, start each maximum from -FLT_MAX: minus infinity less itself is NaN."
    )
    WRONG_LOSS = (
        "Equal scores are right and rising ones are not. The loss is max - score + log(sum), with "
        "the score of this row's class. When the maximum grows, multiply the sum by exp(old - new)."
    )
    UNDERFLOW = (
        "A share below about exp(-104) is 0 in a float, and its logarithm is infinite. Never work "
        "out the share: the loss is max - score + log(sum)."
    )
    LARGE_SCORES = (
        "Near 10,000 a float has steps of 0.001, so max + log(sum) loses the loss's last digits: "
        "subtract the class's score from the maximum first. If the result is far off, subtract the "
        "row's own maximum before exp, and do not start that maximum from 0."
    )
    MASKED = (
        "Minus infinity must add nothing to the sum. While a thread has seen nothing else, x - max "
        "is NaN: start the maximum from -FLT_MAX."
    )
    UNDEFINED_ROW = "A row of only minus infinity, or with a NaN, must have a loss of NaN."
    IGNORED_CLASS = "A row whose class is ladder::kIgnoredClass must be given a loss of 0."
    CLASS_OUT_OF_RANGE = (
        "A class below 0, or of `columns` or more, must give NaN unless it is the ignored one. "
        "Compare all its 64 bits, before it is used as an index."
    )


def special(name: str, about: str, cause: Cause) -> Probe:
    return Probe(Input("f32", RAGGED, about, special=name), cause)


def at_the_ends(element_type: str) -> Probe:
    highest, lowest = ENDS[element_type][:2]
    rows = [[lowest] * 3, [highest, lowest, 0], [highest] * 3]
    about = f"rows of {lowest:.9g}, of both ends, and of {highest:.9g}"
    given = Input(element_type, (3, 3), about, [value for row in rows for value in row])
    return Probe(given, Usual.RANGE_ENDS, conclusive=True)


rising = Input("f32", RAGGED, "rising values", lambda count: [at / 512 for at in range(count)])
unlikely = Input("f32", (1, 2), "120 and 0, where the class is the second", (120, 0))
PROBES = Probes(
    [
        Probe(Input("f32", RAGGED, "all zeros", all_of(0)), Own.WRONG_SUM, shows_tail=True),
        Probe(Input("f32", (2, 5), "all zeros", all_of(0)), Own.WRONG_SUM),
        Probe(rising, Own.WRONG_LOSS),
        *usual_probes(Input("f32", RAGGED), (1, 132_001), "bf16"),
        Probe(Input("f32", (70, 5)), Usual.LARGE_INPUT),
        Probe(unlikely, Own.UNDERFLOW),
        special("far", "rows near 10,000 and near -10,000", Own.LARGE_SCORES),
        special("masked", "rows that are mostly minus infinity", Own.MASKED),
        special("undefined", "a row of minus infinity, then one with NaN", Own.UNDEFINED_ROW),
        special("ignored", "most classes are the ignored one", Own.IGNORED_CLASS),
        special("out_of_range", "most classes are out of range", Own.CLASS_OUT_OF_RANGE),
        *map(at_the_ends, ("f32", "bf16")),
        *empty((0, 5), (5, 0)),
    ],
    Input("f32", (16, 4096)),
)
