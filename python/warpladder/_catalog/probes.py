"""The inputs that an exercise is checked on, and those that most problems share.

They go from plain to awkward, and each adds one difficulty to those before it. So the first that
goes wrong points to a cause.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input

RAGGED = (4099,)
LARGE = (70_001,)
COUNTED = (1 << 16,)

FLOAT_MAX = (2 - 2**-23) * 2.0**127
ENDS: dict[str, tuple[float, ...]] = {
    # Not the subnormal floats, which a GPU's atomicAdd turns into zero.
    "f32": (FLOAT_MAX, -FLOAT_MAX, 2.0**-126),
    "f64": (sys.float_info.max, -sys.float_info.max, sys.float_info.min),
    "f16": (65504, -65504),
    "bf16": ((2 - 2**-7) * 2.0**127, -(2 - 2**-7) * 2.0**127),
    "i32": (2**31 - 1, -(2**31)),
}


@dataclass(frozen=True)
class Probe:
    input: Input
    cause: Cause
    if_high: Cause | None = None
    """The cause if the result, or its first number, is too high."""
    if_equal: Cause | None = None
    """The cause if its first number is right."""
    shows_tail: bool = False
    """Whether it fails if the last few elements are left out."""
    conclusive: bool = False
    """Whether its cause holds even if the result reads as memory that was never written."""


@dataclass(frozen=True)
class Probes:
    in_order: Sequence[Probe]
    """Includes `usual_probes`, whose large input also serves to try another order of blocks."""
    counted: Input
    """Large enough for many blocks."""
    telltales: Mapping[str, Cause] = field(default_factory=dict)
    """Patterns for the wording of a wrong result, each with the cause that it gives away."""
    crowded: Sequence[Sequence[Input]] = ()
    """For blocks that wait for each other. Each series grows until it has made a crowd of them."""
    lines: Sequence[Input] = ()
    """For a look-back: each is so thin that its tiles form one line along its longest side."""
    overtaken: Sequence[Input] = ()
    """For blocks that take tickets: each goes wrong if a late block's tile is given up."""
    unanswerable: Sequence[Input] = ()
    """These break the problem's rules. Any result will do, but no access may stray."""
    for_a_large_grid: Input | None = None
    """In place of `large`, if that can come out right although the last blocks are left out."""
    takes_many_passes: bool = False
    """Each input then gets the whole time limit."""
    timed: Input | None = None
    """An assignment's. The problem of a stage has the benchmark's sizes."""
    hidden: Sequence[Input] = ()
    """Nothing of these is ever shown."""
    signature: Callable[[Sequence[str]], str | None] | None = None
    """From the kinds of the parameters of an assignment's `solve`, why it cannot be called."""

    @property
    def large(self) -> Input:
        found = (one.input for one in self.in_order if one.cause is Usual.LARGE_INPUT)
        return next(found, self.counted)


def all_of(value: float) -> Callable[[int], list[float]]:
    return lambda count: [value] * count


def listed(*values: float) -> Input:
    return Input("f32", (len(values),), ", ".join(f"{value:.9g}" for value in values), values)


def usual_probes(seeded: Input, large: tuple[int, ...], *other_types: str) -> list[Probe]:
    shifted = "seeded values, starting one element past a 16-byte boundary"
    return [
        Probe(seeded, Usual.MIXED_UP_VALUES),
        Probe(
            replace(seeded, runs=2, about="seeded values, called twice"),
            Usual.STALE_STATE,
            conclusive=True,
        ),
        Probe(replace(seeded, offset=1, about=shifted), Usual.MISALIGNED_START),
        *(Probe(replace(seeded, type=name), Usual.ELEMENT_TYPE) for name in other_types),
        Probe(replace(seeded, shape=large), Usual.LARGE_INPUT),
    ]


def range_ends(shape: tuple[int, ...], *element_types: str) -> list[Probe]:
    """For sums. With zeros beside it, an end of the range is the exact result in any order."""

    def probe(element_type: str, value: float) -> Probe:
        about = f"{value:.10g}, and then zeros"
        given = Input(element_type, shape, about, lambda count: [value] + [0] * (count - 1))
        return Probe(given, Usual.RANGE_ENDS, conclusive=True)

    return [probe(name, value) for name in element_types for value in ENDS[name]]


def empty(*shapes: tuple[int, ...], element_type: str = "f32") -> list[Probe]:
    return [
        Probe(Input(element_type, shape, "empty"), Usual.EMPTY_INPUT, conclusive=True)
        for shape in shapes
    ]


def ones(shape: tuple[int, ...], cause: Cause, *, shows_tail: bool = False) -> Probe:
    ones = Input("f32", shape, "all ones", all_of(1))
    return Probe(ones, cause, if_high=Usual.COUNTED_TWICE, shows_tail=shows_tail)


def zeros(shape: tuple[int, ...]) -> Probe:
    return Probe(Input("f32", shape, "all zeros", all_of(0)), Usual.WRONG_IDENTITY)
