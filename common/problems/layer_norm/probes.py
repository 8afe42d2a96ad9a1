"""What the exercise of the layer norm is checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import ENDS, Probe, all_of

from ..families.row_map.probes import RAGGED, normalising_probes, special


class Own(Cause):
    WRONG_MOMENTS = (
        "The mean or the variance is off. Both divide by the number of columns. When two parts "
        "merge, weigh each mean by its count, and add the squares that their distance makes. "
        "If the result is NaN, see whether two empty parts divide 0 by 0."
    )
    EMPTY_PART = (
        "A long row is right and a short one is not. Threads with no element have a count of 0, "
        "and merging two of those must not divide 0 by 0."
    )
    NO_EPSILON = "A row of equal values has no variance. Add job.epsilon before you take the root."
    WEIGHT_AND_BIAS = (
        "It is right with no weight and bias. Each has one value for every column: multiply by "
        "the weight, and then add the bias."
    )
    CANCELLATION = (
        "Values near 0 are right and those near 10,000 are not. mean(x * x) - mean(x) * mean(x) "
        "subtracts two large numbers, and their small difference is lost. Add up squares of "
        "distances from the mean."
    )


def far_apart(element_type: str, size: float) -> Probe:
    def values(count: int) -> list[float]:
        return [size if at % 3 == 0 else -size for at in range(count)]

    given = Input(element_type, RAGGED, f"{size:g} and {-size:g}", values, special="plain")
    return Probe(given, Usual.RANGE_ENDS, conclusive=True)


PROBES = normalising_probes(
    [
        Probe(Input("f32", RAGGED, special="plain"), Own.WRONG_MOMENTS, shows_tail=True),
        Probe(Input("f32", (3, 5), special="plain"), Own.EMPTY_PART),
        Probe(
            Input("f32", RAGGED, "all ones", all_of(1), special="plain"),
            Own.NO_EPSILON,
        ),
        Probe(Input("f32", RAGGED, "seeded values, weights and biases"), Own.WEIGHT_AND_BIAS),
    ],
    [
        special("offset", "values within 1 of 10,000", Own.CANCELLATION),
        far_apart("f16", ENDS["f16"][0]),
        # Any larger, and a square times two counts would no longer fit a float.
        far_apart("f32", 1e15),
    ],
    longest=70_001,
)
