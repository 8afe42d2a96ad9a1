"""The simulator's account of each load, store and other step of a launch's source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from math import prod
from pathlib import Path
from typing import Any

from warpladder._sim.report import Launch, Place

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

    def sums(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self) if one.type is float}

    def times(self, factor: float) -> "Step":
        return replace(self, **{name: value * factor for name, value in self.sums().items()})


@dataclass(frozen=True)
class Demand:
    """One launch."""

    name: str
    declaration: str
    blocks: float
    threads: int
    dynamic_shared_bytes: int
    steps: Sequence[Step]
    hand_overs: float = 0
    """From block to block, if they form one chain."""
    hand_over_place: Place | None = None

    @property
    def requests(self) -> float:
        return sum(step.needed for step in self.steps)


def _step(file: str, line: int, **sums: Any) -> Step:
    return Step(Place(Path(file), line), **sums)


def demand_of(launch: Launch, *, started_together: bool) -> Demand | None:
    """None if the launch was not counted to its end.

    Only blocks that start together show a chain: one after another, even a look-back makes one.
    """
    record: Mapping[str, Any] | None = launch.demand
    if not (record and launch.finished):
        return None
    links = launch.flow["block_depth"] if launch.flow["waits"] else 0
    is_chain = started_together and links >= max(3, 0.75 * launch.blocks)
    return Demand(
        name=launch.name,
        declaration=record["declaration"],
        blocks=launch.blocks,
        threads=prod(launch.block),
        dynamic_shared_bytes=launch.dynamic_shared_bytes,
        steps=[_step(**one) for one in record["steps"] if one.get("requests")],
        hand_overs=min(links + 1, launch.blocks) if is_chain else 0,
        hand_over_place=launch.flow_places.get("block_depth") if is_chain else None,
    )
