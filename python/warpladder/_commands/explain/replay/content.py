"""What the replay's script is given. steps.js unpacks it."""

import json
from collections import defaultdict
from collections.abc import Sequence, Set

from warpladder._commands.explain.listing import printable
from warpladder._commands.explain.replay.blocks import Block
from warpladder._commands.explain.replay.tables import Json, Sources, Table
from warpladder._commands.explain.replay.tiles import tiles_of
from warpladder._commands.explain.subject import Explanation
from warpladder._machine_code.kernels import declared_as
from warpladder._sim.report import Finding
from warpladder._views.values import first_wrong, legend, place_text, tables_of

_MOST_BYTES_OF_STEPS = 1_500_000
# Values fill what the steps leave of this, but they always get some room.
_USUAL_BYTES = 200_000
_LEAST_BYTES_OF_VALUES = 40_000
_MOST_LAUNCHES_WITH_TILES = 2
_WIDTH_OF_VALUES = 120
_MOST_INSTRUCTIONS = 4000


def _finding(finding: Finding, sources: Sources) -> Json:
    places = [finding.place, *filter(None, [finding.other])]
    return {
        "kind": finding.kind.replace("_", " "),
        "places": [sources.place(one.file, one.line) for one in places],
        "message": printable(finding.message[0].upper() + finding.message[1:]) + ".",
        "cure": finding.cure,
        "threads": finding.threads,
        "accesses": [
            {**one, "file": sources.place(one["file"], one["line"])[0]} for one in finding.accesses
        ],
    }


def _opening(blocks: Sequence[Block], block_was_chosen: bool) -> Block:
    """Where no finding has a step. The last store to a wrong value is the one that left it so."""
    chosen = [one for one in blocks if block_was_chosen and one.trace["asked_for"]]
    storing = [one for one in reversed(blocks) if one.stores_followed]
    return next(iter([*chosen, *storing]), None) or max(blocks, key=lambda one: one.variety)


def _packed(
    explanation: Explanation, blocks: Sequence[Block], opening: Block, sources: Sources
) -> dict[Block, Json]:
    """Those that the page has room for. The ones that it must have get their values first."""
    with_findings = [name["block"] for one in explanation.findings for name in one.threads]
    needed = [opening, *(one for one in blocks if one.trace["block"] in with_findings)]
    queue = list(dict.fromkeys([*needed, *blocks]))
    kept, size = [], 0
    for block in queue:
        if size > _MOST_BYTES_OF_STEPS and block not in needed:
            break
        size += len(json.dumps(block.packed(sources, 0), separators=(",", ":")))
        kept.append(block)
    packed, room = {}, max(_USUAL_BYTES - size, _LEAST_BYTES_OF_VALUES)
    for block in kept:
        packed[block] = block.packed(sources, room if block is kept[-1] else room * 5 // 6)
        room -= len(packed[block]["values"])
    return {block: packed[block] for block in blocks if block in packed}


def _machine_code(explanation: Explanation, launches: Set[int], sources: Sources) -> Json:
    """Each kernel's instructions by file and line, and the kernel of each of these launches."""
    kernels, chosen = Table(), {}
    for index in sorted(launches):
        demand, speed = explanation.launches[index].demand, explanation.speed
        if demand and speed and (kernel := declared_as(demand["declaration"], speed.kernels)):
            chosen[index] = kernels.number(kernel)
    listings: list[defaultdict[str, list[str]]] = []
    for kernel in kernels.values():
        lines: defaultdict[str, list[str]] = defaultdict(list)
        listings.append(lines)
        for one in kernel.instructions[:_MOST_INSTRUCTIONS]:
            for place in dict.fromkeys(filter(None, (one.place, kernel.own_line(one)))):
                if (file := sources.known(place.file)) is not None:
                    lines[f"{file}:{place.line}"].append(
                        printable(f"{one.address:04x}  {kernel.text_of(one)}")
                    )
    return {"kernels": listings, "of_launch": chosen}


def content(explanation: Explanation, block_was_chosen: bool) -> Json:
    sources, launches = Sources(explanation.source), list(enumerate(explanation.launches))
    traced = [Block(index, launch, trace) for index, launch in launches for trace in launch.traces]
    packed, opens_at = {}, 0
    if blocks := [one for one in traced if one.steps]:
        opening = _opening(blocks, block_was_chosen)
        packed = _packed(explanation, blocks, opening, sources)
        opens_at = list(packed).index(opening)
    talking = [(index, launch) for index, launch in launches if launch.messages]
    tiles = {index: tiles_of(one) for index, one in talking[:_MOST_LAUNCHES_WITH_TILES]}
    findings = [_finding(one, sources) for one in explanation.findings]
    values = explanation.values
    return {
        "blocks": list(packed.values()),
        "opens_at": opens_at,
        "tiles": tiles,
        "findings": findings,
        "failure": explanation.failure or explanation.cut_short,
        "notes": [printable(note) for note in explanation.notes],
        "result": values and "\n".join(tables_of(values, _WIDTH_OF_VALUES)),
        "legend": values and legend(values),
        "first_wrong": values and place_text(first_wrong(values)),
        "machine_code": _machine_code(explanation, {one.launch_index for one in packed}, sources),
        "files": list(sources.listings()),
    }
