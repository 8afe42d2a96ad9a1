"""Reads the report that a simulated program writes: its launches, their counts, and findings."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

COUNTS = (
    *(
        f"global_{direction}_{count}"
        for direction in ("load", "store")
        for count in ("requests", "lanes", "sectors", "wasted_sectors")
    ),
    *(
        f"shared_{direction}_{count}"
        for direction in ("load", "store")
        for count in ("requests", "lanes", "wavefronts", "bank_conflicts")
    ),
    *("constant_load_requests", "atomic_requests", "atomics", "atomic_collisions"),
    *("shared_atomic_requests", "shared_atomics", "shared_atomic_wavefronts"),
    *("shuffles", "votes", "warp_barriers", "barriers", "branches", "divergent_branches"),
    *("work", "global_load_repeated_lanes"),
)
"""As common/sim/runtime/report.cpp names them. The report leaves out those that are zero."""

DEPTHS = ("depth", "depth_in_a_block", "block_depth", "hand_overs")
"""The part of a launch's `flow` that is shown. The rest only serves the exercises' goals."""

_MOST_LISTED_APART = 8
"""A small launch that is made no more often than this has an entry for each time."""


@dataclass(frozen=True, order=True)
class Place:
    file: Path
    line: int


@dataclass(frozen=True)
class Finding:
    kind: str
    place: Place
    message: str
    cure: str
    threads: tuple[Mapping[str, list[int]], ...] = ()
    """Each has a "block" and a "thread", as x, y and z."""
    other: Place | None = None
    """The second line of a race, or of a split barrier."""
    accesses: tuple[Mapping[str, Any], ...] = ()
    """The one that is at fault, or the two that collide."""

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}: {self.kind}: {self.message}"


@dataclass(frozen=True)
class Coverage:
    """How much of a launch was run. docs/reference/sampling.md has the rules."""

    counted_blocks: int | None = None
    sampled: bool = False
    incomplete: bool = False
    """Blocks or repeats were not run at all, so what they would have written is missing."""
    abandoned: bool = False
    """The blocks of the sample waited for those that were left out."""
    read_incomplete: bool = False
    steered: bool = False
    """An incomplete value decided a branch or an address."""
    withheld: int = 0
    """Findings that may be due to that."""
    races_cut_short: bool = False


@dataclass(frozen=True)
class Launch:
    name: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    finished: bool
    lines: Mapping[Place, Counter[str]]
    traces: Sequence[Mapping[str, Any]] = ()
    """Of the block that was asked for, and in a replay of blocks with findings."""
    flow: Mapping[str, int] = field(default_factory=Counter)
    """Depth, and the other measures that belong to no one line."""
    cluster: tuple[int, ...] = (1, 1, 1)
    coverage: Coverage = Coverage()
    repeats: int = 1
    """How often it was made. The counts are those of one time."""
    demand: Mapping[str, Any] | None = None
    """What an estimate of its time needs, if that was asked for."""
    messages: Mapping[str, Any] | None = None
    """In a replay, what its blocks told each other, if any waited for another."""
    flow_places: Mapping[str, Place] = field(default_factory=dict)
    """For each figure of the hand-overs, the line that raised it last."""
    dynamic_shared_bytes: int = 0
    static_shared_bytes: int = 0
    """Of the variables that its blocks got as far as using."""
    steps: int = 0
    """What it cost to simulate, in a measure that is the same on every machine."""

    @property
    def blocks(self) -> int:
        return math.prod(self.grid)

    @property
    def trace(self) -> Mapping[str, Any] | None:
        return next((one for one in self.traces if one["asked_for"]), None)


def by_line(launches: Iterable[Launch]) -> dict[Place, Counter[str]]:
    lines: dict[Place, Counter[str]] = {}
    for launch in launches:
        for place, counts in launch.lines.items():
            lines.setdefault(place, Counter()).update(counts)
    return dict(sorted(lines.items()))


def totals(launches: Iterable[Launch]) -> Counter[str]:
    return sum(by_line(launches).values(), Counter())


def flow(launches: Iterable[Launch]) -> Counter[str]:
    """Launches run one after another, so their depths add up like the rest."""
    return sum((Counter(launch.flow) for launch in launches), Counter())


def both(counts: Counter[str], name: str) -> int:
    """Loads and stores together: `name` is such as "shared_requests"."""
    space, _, count = name.partition("_")
    return counts[f"{space}_load_{count}"] + counts[f"{space}_store_{count}"]


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """The first of each kind on each line."""
    first: dict[tuple[str, Place], Finding] = {}
    for finding in findings:
        first.setdefault((finding.kind, finding.place), finding)
    return list(first.values())


_path = cache(Path)


def _place(record: Mapping[str, Any]) -> Place:
    return Place(_path(record["file"]), record["line"])


def _finding(record: Mapping[str, Any]) -> Finding:
    return Finding(
        kind=record["kind"],
        place=_place(record),
        message=record["message"],
        cure=record["cure"],
        threads=tuple(record["threads"]),
        other=_place(record["other"]) if "other" in record else None,
        accesses=tuple(record.get("accesses", ())),
    )


def _launch(record: Mapping[str, Any]) -> Launch:
    return Launch(
        name=record["name"],
        grid=tuple(record["grid"]),
        block=tuple(record["block"]),
        finished=record["finished"],
        lines={_place(line): Counter(line["counts"]) for line in record["lines"]},
        traces=record.get("traces", ()),
        messages=record.get("messages"),
        flow=record["flow"],
        cluster=tuple(record["cluster"]),
        demand=record.get("demand"),
        coverage=Coverage(**record.get("coverage", {})),
        flow_places={name: _place(one) for name, one in record.get("flow_places", {}).items()},
        dynamic_shared_bytes=record["shared_bytes"]["dynamic"],
        static_shared_bytes=record["shared_bytes"]["static"],
        steps=record["steps"],
    )


@dataclass(frozen=True)
class Report:
    events: Sequence[Launch | Finding]
    """In the order that they happened. A launch's findings follow it."""
    host_was_misled: bool = False
    """Incomplete values reached the host code."""
    unreached: Sequence[Place] = ()
    """If they did, the launches in the source that were never made."""


def read_report(path: Path) -> Report:
    *whole_lines, _cut_short = path.read_text("utf-8").split("\n")
    records = [json.loads(line) for line in whole_lines]
    repeats: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for record in records:
        if "repeat" in record:
            repeats[record["repeat"]][record.get("uncounted", "counted")] += record["times"]
    folded = {
        number
        for number, kinds in repeats.items()
        if kinds.total() > kinds["counted"] or kinds.total() >= _MOST_LISTED_APART
    }

    events: list[Launch | Finding] = []
    launches: list[Launch] = []
    for record in records:
        if "launch" in record:
            launch = _launch(record["launch"])
            if (number := len(launches)) in folded:
                incomplete = launch.coverage.incomplete or repeats[number]["in_part"] > 0
                coverage = replace(launch.coverage, incomplete=incomplete)
                launch = replace(launch, repeats=1 + repeats[number].total(), coverage=coverage)
            launches.append(launch)
            events.append(launch)
        elif "repeat" in record and record["repeat"] not in folded:
            events.append(replace(launches[record["repeat"]], traces=(), messages=None))
        events += map(_finding, record.get("findings", ()))
    misled = [record for record in records if "host_is_misled" in record]
    unreached = sorted(map(_place, misled[-1]["unreached"])) if misled else []
    return Report(events, bool(misled), unreached)
