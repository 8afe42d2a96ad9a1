"""The JSON forms of an explanation. docs/reference/simulator.md describes them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, replace
from itertools import zip_longest
from math import prod
from pathlib import Path
from typing import Any

from warpladder._commands.explain.speed import Compiled
from warpladder._commands.explain.subject import Base, Explanation
from warpladder._commands.explain.waste import largest_waste
from warpladder._estimate.cards import Card
from warpladder._machine_code.kernels import Resources
from warpladder._machine_code.occupancy import occupancy_of
from warpladder._sim.report import COUNTS, DEPTHS, Finding, Launch, Place, flow, totals
from warpladder._sim.values import with_values
from warpladder._system.paths import shown
from warpladder._views import estimate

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


def _on_the_card(compiled: Compiled | None, launch: Launch, card: Card | None, home: Path) -> Json:
    if compiled is None or card is None:
        return dict.fromkeys((*(one.name for one in fields(Resources)), "occupancy", "estimate"))
    held = occupancy_of(compiled.resources, prod(launch.block), card.portrait.room)
    return asdict(compiled.resources) | {
        "occupancy": asdict(held),
        "estimate": compiled.estimate and estimate.document(compiled.estimate, card, home),
    }


def _machine_code(compiled: Compiled | None) -> list[Json] | None:
    if compiled is None:
        return None
    return [
        {"address": one.address, "text": compiled.kernel.text_of(one)}
        | (_place(place) if (place := compiled.kernel.own_line(one)) else {})
        for one in compiled.kernel.instructions
    ]


def _kernels(explanation: Explanation, *, sass: bool) -> Iterator[Json]:
    speed = explanation.speed
    for launch, compiled in zip_longest(explanation.launches, speed.launches if speed else ()):
        card = speed.card if speed else None
        code = {"sass": _machine_code(compiled)} if sass else {}
        yield _kernel(launch) | _on_the_card(compiled, launch, card, explanation.source) | code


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


def summary(explanation: Explanation, *, sass: bool = False) -> Json:
    launches, forecast = explanation.launches, explanation.speed and explanation.speed.forecast
    return {
        "kernels": list(_kernels(explanation, sass=sass)),
        "estimate": forecast and estimate.forecast_document(forecast, explanation.source),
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
