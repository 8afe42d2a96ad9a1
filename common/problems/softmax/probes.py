"""What the exercises of softmax are checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import ENDS, Probe, all_of

from ..families.row_map.probes import RAGGED, normalising_probes, special


class Own(Cause):
    WRONG_SUM = (
        "Equal values must each become 1 / columns. Check that every thread gets the whole row's "
        "sum, and that places past the row's end add nothing to it. If the result is NaN, "
        "start each maximum from -FLT_MAX: minus infinity less itself is NaN."
    )
    NOT_RESCALED = (
        "Equal values are right and rising ones are not. Every sum must be of exp(x - max) for one "
        "and the same maximum: when that grows, multiply the sum by exp(old - new)."
    )
    OVERFLOW = (
        "exp overflows a float above 88, and gives 0 below -104. Subtract the row's own maximum "
        "first, and do not start that maximum from 0."
    )
    MASKED = (
        "Minus infinity must become 0. While a thread has seen nothing else, x - max is NaN: "
        "start the maximum from -FLT_MAX."
    )
    UNDEFINED_ROW = "A row of only minus infinity, or with a NaN, must be NaN in every place."


def at_the_ends(element_type: str) -> Probe:
    highest, lowest = ENDS[element_type][:2]
    rows = [[lowest] * 3, [highest] * 3, [lowest, highest, 0]]
    about = f"rows of {lowest:.9g}, of {highest:.9g}, and of both"
    given = Input(element_type, (3, 3), about, [value for row in rows for value in row])
    return Probe(given, Usual.RANGE_ENDS, conclusive=True)


rising = Input("f32", RAGGED, "rising values", lambda count: [at / 512 for at in range(count)])
PROBES = normalising_probes(
    [
        Probe(Input("f32", RAGGED, "all zeros", all_of(0)), Own.WRONG_SUM, shows_tail=True),
        Probe(rising, Own.NOT_RESCALED),
    ],
    [
        special("far", "rows near 10,000 and near -10,000", Own.OVERFLOW),
        special("masked", "rows that are mostly minus infinity", Own.MASKED),
        special("undefined", "a row of minus infinity, then one with NaN", Own.UNDEFINED_ROW),
        *map(at_the_ends, ("f32", "f16", "bf16")),
    ],
    # More than the registers of a cluster of eight hold.
    longest=132_001,
)
