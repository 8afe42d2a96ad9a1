"""A counted run, and how a measure is taken from one."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from warpladder._catalog.inputs import Input
from warpladder._sim.report import Launch, by_line, flow, totals


class Runs(Enum):
    """On which a measure is taken. Of several, the worst counts."""

    COUNTED = auto()
    """One, on the exercise's counted input."""
    IN_EACH_ORDER = auto()
    """On the same input, with a different block ahead of the others each time."""
    ALONG_LINES = auto()
    """On each of the problem's lines of tiles, with the blocks side by side."""


@dataclass(frozen=True)
class CountedRun:
    launches: Sequence[Launch]
    input: Input

    @cached_property
    def counts(self) -> Counter[str]:
        return totals(self.launches)

    @property
    def threads(self) -> list[int]:
        return [math.prod((*launch.grid, *launch.block)) for launch in self.launches]

    @property
    def blocks(self) -> int:
        return sum(launch.blocks for launch in self.launches)

    @property
    def flow(self) -> Counter[str]:
        return flow(self.launches)

    def lines_under(self, folder: Path) -> int:
        return sum(place.file.is_relative_to(folder) for place in by_line(self.launches))


@dataclass(frozen=True)
class Measure:
    label: str
    meaning: str
    """What is counted, as a sentence for one who has not met the label."""
    value: Callable[[CountedRun], float]
    blame: Callable[[Counter[str]], float] = lambda _: 0
    """A line's share in missing the target."""
    figure: str = ""
    """Of the hand-overs. Its line is to blame."""
    else_look_for: str = "<<<"
    runs: Runs = Runs.COUNTED
    floor_shows: str = ""
    """The `shows` of a target that has only a lower bound."""
    advice: str = ""
    """For one who misses it, where the meaning does not say what to do."""
