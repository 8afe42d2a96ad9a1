"""What the exercise of the layer norm's backward pass is checked on."""

from warpladder._catalog.causes import Cause
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probe, Probes, empty, usual_probes


class Own(Cause):
    ONE_ROW = (
        "A single row already goes wrong. The input's gradient is (g - mean(g) - z * mean(g * z)) "
        "* inverse_deviation, where both means are of the whole row. For one row, the weight's "
        "gradient is dy * z, and the bias's is dy."
    )
    SEVERAL_ROWS = (
        "One row is right and three are not. Each row has its own mean and inverse deviation, and "
        "the weight's and the bias's gradients add up all the rows. Check that the sums of every "
        "block are added, and only once."
    )
    WEIGHT = (
        "It is right with no weight. Use g = dy * weight for the input's gradient, in both of its "
        "means too, but plain dy for the sums down the columns."
    )
    NEXT_ROW = (
        "A few rows are right and many are not. When a block takes its next row, the sums along "
        "the row start again from zero, and those down the columns go on."
    )
    LONG_ROW = (
        "Short rows are right and a long one is not. The means are of the whole row, also where "
        "that is more than one block holds, and every column needs its two sums."
    )
    NO_ROWS = (
        "With no rows, the weight's and the bias's gradients must still be written, as zeros. With "
        "no columns there is nothing to do, and a launch needs at least one block."
    )


RAGGED = (3, 301)
PROBES = Probes(
    [
        Probe(Input("f32", (1, 301), special="plain"), Own.ONE_ROW, shows_tail=True),
        Probe(Input("f32", RAGGED, special="plain"), Own.SEVERAL_ROWS),
        Probe(Input("f32", RAGGED, "seeded values and weights"), Own.WEIGHT),
        Probe(Input("f32", (601, 5)), Own.NEXT_ROW),
        *usual_probes(Input("f32", (3, 304)), (150, 264), "bf16"),
        Probe(Input("f32", (2, 4100)), Own.LONG_ROW),
        Probe(Input("bf16", (1, 16_408)), Own.LONG_ROW),
        *(Probe(one.input, Own.NO_ROWS, conclusive=True) for one in empty((0, 5), (5, 0))),
    ],
    counted=Input("f32", (512, 256), special="plain"),
)
