"""What the exercises of the sort are checked on.

Keys that differ only in their top bit are ordered by the last pass alone, so they show whether a
pass gives each key a place. Keys that differ only in their lowest bit must then keep their order
through every later pass. The large inputs have keys of one byte, which take fewer passes.
"""

from collections.abc import Callable
from dataclasses import replace

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probe, Probes, usual_probes

TOP_BIT = 1 << 31
LARGEST = (1 << 32) - 1
FEW, SEVERAL_WARPS, SEVERAL_TILES = (300,), (2100,), (8200,)


class Own(Cause):
    WRONG_PLACES = (
        "A key's place is the number of keys with a smaller digit, plus the number of earlier keys "
        "with its own. The last pass must take the top bits, and write to job.output."
    )
    LOST_CARRY = (
        "A few keys are right and many are not. Add the keys with the same digit in the earlier "
        "loads, warps and tiles, and the keys with a smaller digit in all of them."
    )
    UNSTABLE_PASS = (
        "Keys that differ only in their top bit are sorted, and keys that differ only in their "
        "lowest are not. So a later pass undoes the first: it must be stable, and keep keys with "
        "equal digits in the order in which it read them. Atomics hand out places in any order."
    )
    WRONG_DIGITS = (
        "Keys that differ in one bit are sorted, and others are not. Check that the passes take "
        "every bit from the lowest up, that each is stable, and that lanes count as equal only if "
        "their whole digits are."
    )
    FEWER_BITS = (
        "It is right for keys of 32 bits, and wrong when job.bits is 8. The number of passes may "
        "be odd, and the last must still write to job.output."
    )
    LARGEST_KEY = (
        "The largest key goes wrong. Whatever fills the last tile must stay behind every real key, "
        "and be told from them by its place, not by its value."
    )


def either(low: int, high: int) -> Callable[[int], list[int]]:
    """In an order that has no period of a warp or a tile, and starts with the higher."""
    return lambda count: [low if index.bit_count() % 2 else high for index in range(count)]


def sparse(count: int) -> list[int]:
    return [1 << (31 - 7 * index) % 32 | 1 << index % 23 for index in range(count)]


def one_byte(count: int) -> Input:
    return Input("u32", (count,), "seeded keys of one byte", special="one_byte")


def only_in(bit: int, name: str, shape: tuple[int, ...]) -> Input:
    """The top bit is set unless it differs, so that both sides of a split have to be stable."""
    keys = either(TOP_BIT & ~bit, TOP_BIT | bit)
    return Input("u32", shape, f"keys that differ only in their {name} bit", keys)


_SEEDED, _TWICE, _SHIFTED, _LARGE = usual_probes(one_byte(*FEW), (17_001,))

PROBES = Probes(
    [
        Probe(only_in(TOP_BIT, "top", (5,)), Own.WRONG_PLACES),
        Probe(only_in(TOP_BIT, "top", SEVERAL_WARPS), Own.LOST_CARRY),
        Probe(only_in(1, "lowest", SEVERAL_WARPS), Own.UNSTABLE_PASS),
        Probe(Input("u32", FEW, "keys with two bits set at most", sparse), Own.WRONG_DIGITS),
        Probe(Input("u32", FEW), Usual.MIXED_UP_VALUES),
        Probe(_SEEDED.input, Own.FEWER_BITS, conclusive=True),
        Probe(one_byte(*SEVERAL_TILES), Own.LOST_CARRY),
        _TWICE,
        _SHIFTED,
        _LARGE,
        Probe(
            Input("u32", (3,), "the largest key, 0 and 65535", (LARGEST, 0, 65535)),
            Own.LARGEST_KEY,
            conclusive=True,
        ),
        Probe(replace(one_byte(0), about="empty"), Usual.EMPTY_INPUT, conclusive=True),
    ],
    counted=Input("u32", (1 << 15,)),
    telltales={rf"^{0x80808080}\b": Usual.UNWRITTEN_RESULT},
    crowded=[[one_byte(count) for count in (20_000, 160_000, 310_000)]],
    lines=[one_byte(20_000)],
    takes_many_passes=True,
)
