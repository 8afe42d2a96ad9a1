"""What the exercises of the matching are checked on."""

from dataclasses import replace

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probe, Probes, empty, usual_probes


class Own(Cause):
    SAME_ID_TWICE = "A pair of one id twice is never kept, and takes no id."
    LIST_ORDER = (
        "Of pairs that share an id, in either place, only the earliest open one may be kept."
    )
    TOO_FEW_ROUNDS = (
        "A pair that loses a round may win a later one. Clear the bids each round, and go on until "
        "no pair is open."
    )


def pairs(*given: tuple[int, int]) -> Input:
    ids = [one for pair in given for one in pair]
    return Input("i32", (len(given),), " ".join(map(str, given)), ids)


def bad_ids(*given: tuple[int, int]) -> Input:
    plain = pairs(*given)
    return replace(plain, about=f"{plain.about}, so that an id must be checked against id_count")


apart = Input("i32", (259,), "pairs that share no id", lambda count: range(2 * count))
path = Input("i32", (33,), "(0, 1) (1, 2) (2, 3) and so on", special="path")
PROBES = Probes(
    [
        Probe(pairs((0, 1)), Usual.DROPPED_ELEMENTS),
        Probe(pairs((1, 1), (0, 1)), Own.SAME_ID_TWICE),
        Probe(pairs((0, 1), (0, 2), (3, 1), (1, 4), (5, 0)), Own.LIST_ORDER),
        Probe(path, Own.TOO_FEW_ROUNDS),
        Probe(apart, Usual.DROPPED_ELEMENTS, shows_tail=True),
        *usual_probes(Input("i32", (259,)), (1100,)),
        *empty((0,), element_type="i32"),
    ],
    counted=Input("i32", (1 << 11,)),
    telltales={"^128 for": Usual.UNWRITTEN_RESULT},
    unanswerable=[bad_ids((0, 1), (2, 2**31 - 1)), bad_ids((-(2**31), 1), (2, 3))],
)
