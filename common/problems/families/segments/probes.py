"""What the exercises on segments are checked on. lengths.hpp describes the special inputs."""

from dataclasses import replace
from math import nan

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import (
    FLOAT_MAX,
    LARGE,
    RAGGED,
    Probe,
    all_of,
    empty,
    listed,
    usual_probes,
)


class Own(Cause):
    WRONG_BOUNDS = (
        "Segment s runs from offsets[s] to just before offsets[s + 1], and its sum starts again "
        "from 0. There is one more offset than there are segments."
    )
    EMPTY_SEGMENT = (
        "It is right until a segment is empty. Then two offsets are equal, and the element at that "
        "offset belongs to a later segment, or lies past the end. An empty segment's total is 0, "
        "and must be written too."
    )
    LONG_SEGMENT = (
        "Short segments are right and long ones are not. A segment can be longer than a warp, a "
        "tile or many tiles, and each of its parts must count exactly once."
    )
    MANY_SEGMENTS = (
        "It is right only while the segments are few. A tile can hold as many as it has elements, "
        "and any number of empty ones besides."
    )
    AT_AN_EDGE = (
        "It goes wrong where a segment starts or ends at the very edge of a thread's, a warp's or "
        "a tile's elements. Work that case by hand."
    )
    LEAK = (
        "One segment's values reach another's result. Start each sum afresh. Subtracting an "
        "earlier running sum, or multiplying it by 0, removes neither a NaN nor a rounding error."
    )


def mix(special: str, count: int, about: str) -> Input:
    return Input("f32", (count,), about, special=special)


def _cut(given: Input, *lengths: int) -> Input:
    about = f"{given.about}, in segments of {', '.join(map(str, lengths))}"
    return replace(given, about=about, special="_".join(map(str, ("lengths", *lengths))))


def _ones(count: int) -> Input:
    return Input("f32", (count,), "all ones", all_of(1))


def _nan_first(count: int) -> list[float]:
    return [nan] + [1] * (count - 1)


IN_ORDER = [
    Probe(_cut(listed(1, 2, 4, 8, 16, 32), 2, 1, 3), Own.WRONG_BOUNDS),
    Probe(_cut(listed(1, 2, 3), 0, 2, 0, 1, 0), Own.EMPTY_SEGMENT, conclusive=True),
    Probe(_cut(_ones(*RAGGED), 7, 20), Usual.DROPPED_ELEMENTS, shows_tail=True),
    Probe(_cut(_ones(35_011), 9000, 26_000), Own.LONG_SEGMENT),
    *usual_probes(Input("f32", RAGGED), LARGE),
    Probe(_cut(Input("f32", (9001,)), 1), Own.MANY_SEGMENTS),
    Probe(mix("crowd", 2, "9,000 empty segments between two elements"), Own.MANY_SEGMENTS),
    Probe(_cut(Input("f32", (16_384,)), 7680, 512, 0, 7168, 0, 0, 1024, 0), Own.AT_AN_EDGE),
    Probe(_cut(listed(FLOAT_MAX, 1, 2, -FLOAT_MAX), 1, 2, 1), Own.LEAK, conclusive=True),
    Probe(
        _cut(Input("f32", (17_000,), "a NaN and then ones", _nan_first), 1, 2, 9000),
        Own.LEAK,
        conclusive=True,
    ),
    *empty((0,)),
    Probe(mix("lengths_0_1", 0, "two empty segments"), Usual.EMPTY_INPUT, conclusive=True),
]
