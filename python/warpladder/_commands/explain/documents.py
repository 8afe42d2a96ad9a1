"""The JSON forms of an explanation. docs/reference/simulator.md describes them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

from warpladder._commands.explain.subject import Base, Explanation
from warpladder._commands.explain.waste import largest_waste
from warpladder._sim.report import COUNTS, DEPTHS, Finding, Launch, Place, flow, totals
from warpladder._sim.values import with_values
from warpladder._system.paths import shown

Json = dict[str, Any]


def _place(place: Place) -> Json:
    return {"file": shown(place.file), "line": place.line}


def _shape(launch: Launch) -> Json:
    return {
        "name": launch.name,
        "grid": launch.grid,
        "block": launch.block,
        "cluster": launch.cluster,
    }


def _totals(launches: Sequence[Launch]) -> Json:
    counts: Counter[str] = Counter()
    for launch in launches:
        once = totals([launch]) + flow([launch])
        counts.update({name: count * launch.repeats for name, count in once.items()})
    return {name: counts[name] for name in (*COUNTS, *DEPTHS)}


def _kernel(launch: Launch) -> Json:
    lines = [_place(place) | counts for place, counts in launch.lines.items()]
    coverage = launch.coverage
    extent = {
        "finished": launch.finished,
        "repeats": launch.repeats,
        "sampled": coverage.sampled,
        "counted_blocks": coverage.counted_blocks or prod(launch.grid),
        "values_complete": not (coverage.incomplete or coverage.read_incomplete),
    }
    return _shape(launch) | extent | _totals([replace(launch, repeats=1)]) | {"lines": lines}


def finding_document(finding: Finding) -> Json:
    return {
        "kind": finding.kind,
        **_place(finding.place),
        "message": finding.message,
        "cure": finding.cure,
        "threads": finding.threads,
        "other": _place(finding.other) if finding.other else None,
    }


def _other_stage(other: Base) -> Json:
    counts = None if other.launches is None else _totals(other.launches)
    return {"stage": other.stage.name, "totals": counts}


def summary(explanation: Explanation) -> Json:
    launches = explanation.launches
    return {
        "kernels": [_kernel(launch) for launch in launches],
        "findings": [finding_document(finding) for finding in explanation.findings],
        "failure": explanation.failure,
        "cut_short": explanation.cut_short,
        "notes": explanation.notes,
        "nvcc_compiles": explanation.nvcc_compiles,
        "totals": _totals(launches),
        "largest_waste": largest_waste(launches, explanation.source) if launches else None,
        "builds_on": explanation.base and _other_stage(explanation.base),
        "own_stage": explanation.own_stage and _other_stage(explanation.own_stage),
        "values": explanation.values,
    }


def trace(explanation: Explanation, block: int) -> Json:
    launches = []
    for index, launch in enumerate(explanation.launches):
        if launch.trace:
            steps = launch.trace["steps"]
            names = {file: shown(Path(file)) for file in {step["file"] for step in steps}}
            steps = [with_values(step) | {"file": names[step["file"]]} for step in steps]
            whole = {"truncated": launch.trace["truncated"], "steps": steps}
            launches.append({"index": index, **_shape(launch), **whole})
    return {"format_version": 1, "traced_block": block, "launches": launches}
