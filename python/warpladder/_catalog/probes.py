"""The inputs that an exercise is checked on, and those that most problems share.

They go from plain to awkward, and each adds one difficulty to those before it. So the first that
goes wrong points to a cause.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input

RAGGED = (4099,)
LARGE = (70_001,)
COUNTED = (1 << 16,)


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
    unwritten: str = ""
    """A pattern for a result that was never written, if the usual ones miss its wording."""
    crowded: Sequence[Sequence[Input]] = ()
    """For blocks that wait for each other. Each series grows until it has made a crowd of them."""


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
