"""Three figures that describe a card, all from its run's `limit` rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from warpladder._catalog.variants import LIMIT
from warpladder._commands.compare.figures import timing_of
from warpladder._commands.compare.runs import Run
from warpladder._results import Timing

# Any card moves this much in a small part of the time that a launch takes.
_NEXT_TO_NOTHING = 2**16
# From here on the launch is a small part of the time, and no L2 cache holds the input.
_LARGE = 2**28


@dataclass(frozen=True)
class Card:
    run: Run
    curve: Sequence[Timing]
    """The limit at each size, smallest first."""
    launch_s: float | None
    gigabytes_per_s: float | None
    half_limit_bytes: float | None


def _curve(run: Run) -> list[Timing]:
    """The flat task with the most sizes: in a whole run, the sum."""
    curves = [
        (
            [t for rows in by_shape.values() if (t := timing_of(rows, LIMIT)) and t.bytes],
            task.element_type == "f32",
        )
        for task, by_shape in run.rows_by_task.items()
        if not any("x" in shape for shape in by_shape)
    ]
    longest, _ = max(curves, key=lambda one: (len(one[0]), one[1]), default=([], False))
    return sorted(longest, key=lambda timing: timing.bytes)


def _half_limit_bytes(curve: Sequence[Timing]) -> float | None:
    """Between two measured sizes, time is taken to grow in a straight line with the bytes."""
    half = curve[-1].bytes / curve[-1].median_s / 2
    for small, large in pairwise(curve):
        short, over = half * small.median_s - small.bytes, large.bytes - half * large.median_s
        if short > 0 and over >= 0:
            return small.bytes + (large.bytes - small.bytes) * short / (short + over)
    return None


def card_of(run: Run) -> Card:
    curve = _curve(run)
    launch_s = curve[0].median_s if curve and curve[0].bytes <= _NEXT_TO_NOTHING else None
    if not curve or curve[-1].bytes < _LARGE:
        return Card(run, curve, launch_s, None, None)
    return Card(run, curve, launch_s, curve[-1].gigabytes_per_s, _half_limit_bytes(curve))
