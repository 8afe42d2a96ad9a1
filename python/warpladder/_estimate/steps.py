"""The simulator's account of each load, store and other step of a launch's source."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpladder._sim.report import Place

SECTOR_BYTES, LINE_BYTES = 32, 128


@dataclass(frozen=True)
class Step:
    """Sums over the whole grid. common/sim/demand/demand.hpp says what each one counts."""

    place: Place
    operation: str
    width: int = 0
    array: int = 0
    array_bytes: int = 0
    requests: float = 0
    repeats: float = 0
    busiest: float = 0
    lanes: float = 0
    passes: float = 0
    turns: float = 0
    lines: float = 0
    sectors: float = 0
    new_sectors: float = 0
    new_lines: float = 0
    new_requests: float = 0
    reuse_gaps: float = 0
    random_sectors: float = 0
    random_spreads: float = 0
    pairs_in_block: float = 0
    clashes_in_block: float = 0
    pairs_of_blocks: float = 0
    clashes_of_blocks: float = 0

    @property
    def new_bytes(self) -> float:
        return self.new_sectors * SECTOR_BYTES

    @property
    def needed(self) -> float:
        """The requests that no compiler could drop."""
        return self.requests - self.repeats


def steps_in(demand: Mapping[str, Any]) -> list[Step]:
    def step(file: str, line: int, **sums: Any) -> Step:
        return Step(Place(Path(file), line), **sums)

    return [step(**record) for record in demand["steps"] if record.get("requests")]
