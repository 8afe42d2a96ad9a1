"""What the exercises of any scan are checked on."""

from collections.abc import Sequence
from dataclasses import replace

from warpladder._catalog.causes import Cause
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import (
    Probe,
    Probes,
    all_of,
    empty,
    ones,
    range_ends,
    usual_probes,
    zeros,
)


class ScanCause(Cause):
    EXCLUSIVE_SCAN = "A running sum must include its own element: add first, then write."
    WRONG_DIRECTION = (
        "The sums do not run the right way. Check that rows and columns are not swapped, and that "
        "each sum starts afresh where it should."
    )
    WRONG_STEPS = (
        "A few elements already go wrong, so the fault lies in the scan of one tile or warp. Check "
        "each step's indices, and the first and last distance, against the lesson's picture."
    )
    LOST_DIAGONAL = (
        "A thin matrix is right and one that is both tall and wide is not. A row's carry must "
        "cover all the tile's rows down to it, and the totals that a tile publishes downwards must "
        "include what lies to its left."
    )
    LOST_CARRY = (
        "A short running sum is right and a long one is not: the total of the earlier lanes, "
        "stretches or tiles is not carried forward."
    )


OTHER_TYPES = ("i32", "f64", "u8")


def first_probes(shape: tuple[int, ...]) -> list[Probe]:
    return [
        replace(zeros(shape), shows_tail=True),
        ones((1,) * len(shape), ScanCause.EXCLUSIVE_SCAN),
    ]


# Over 36 tiles in one chain, for small tiles and then for those of the stages.
TALL = (Input("f32", (1300, 5)), Input("f32", (6100, 5)))
WIDE = (Input("f32", (5, 1300)), Input("f32", (5, 4900)))
# Too thin for three chains to lie side by side, even if each tile has just one column or row.
DOWN = Input("f32", (1300, 2))
ACROSS = Input("f32", (2, 1300))


def matrix_probes(
    *hard: Probe, crowded: Sequence[Sequence[Input]] = (), lines: Sequence[Input] = ()
) -> Probes:
    ragged = (67, 69)
    probes = [
        *first_probes(ragged),
        Probe(Input("f32", (2, 3), "all ones", all_of(1)), ScanCause.WRONG_DIRECTION),
        *(ones(shape, ScanCause.LOST_CARRY) for shape in ((3, 1100), (600, 3))),
        *hard,
        *usual_probes(Input("f32", ragged), (131, 261), *OTHER_TYPES),
        *range_ends((170, 2), "f32", "i32"),
        *range_ends((2, 170), "f32", "i32"),
        *empty((0, 5), (5, 0)),
    ]
    return Probes(probes, Input("f32", (256, 256)), crowded=crowded, lines=lines)
