"""Reads the report that a simulated program writes: its launches, their counts, and findings."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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
    "work",
)
"""As common/sim/runtime/report.cpp names them. The report leaves out those that are zero."""

DEPTHS = ("depth", "depth_in_a_block", "block_depth", "hand_overs")
"""The part of a launch's `flow` that is shown. The rest only serves the exercises' goals."""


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

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}: {self.kind}: {self.message}"


@dataclass(frozen=True)
class Launch:
    name: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    finished: bool
    lines: Mapping[Place, Counter[str]]
    trace: Mapping[str, Any] | None
    flow: Mapping[str, int] = field(default_factory=Counter)
    """Depth, and the other measures that belong to no one line."""
    cluster: tuple[int, ...] = (1, 1, 1)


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
    )


def _launch(record: Mapping[str, Any]) -> Launch:
    return Launch(
        name=record["name"],
        grid=tuple(record["grid"]),
        block=tuple(record["block"]),
        finished=record["finished"],
        lines={_place(line): Counter(line["counts"]) for line in record["lines"]},
        trace=record.get("trace"),
        flow=record["flow"],
        cluster=tuple(record["cluster"]),
    )


def read_report(path: Path) -> list[Launch | Finding]:
    """In the order that they happened. A launch's findings follow it."""
    events: list[Launch | Finding] = []
    *whole_lines, _cut_short = path.read_text("utf-8").split("\n")
    for record in map(json.loads, whole_lines):
        if "launch" in record:
            events.append(_launch(record["launch"]))
        events += map(_finding, record["findings"])
    return events
