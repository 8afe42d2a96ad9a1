"""What the replay's script is given. steps.js unpacks it."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from warpladder._commands.explain.listing import printable, source_lines
from warpladder._commands.explain.subject import Explanation
from warpladder._commands.explain.view import heading
from warpladder._sim.report import Finding, Launch
from warpladder._system.paths import published

Json = dict[str, Any]

_SHOWN_WHOLE = 400  # lines
_CONTEXT = 10
_LONGEST_LINE = 300
_MOST_BYTES_OF_STEPS = 1_500_000


class _Table:
    """Numbers each different value, since a kernel takes the same few steps over and over."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def number(self, value: Hashable) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def values(self) -> list[Any]:
        return list(self._numbers)


class _Sources:
    def __init__(self, first: Path) -> None:
        self._files = _Table()
        self._wanted: defaultdict[int, set[int]] = defaultdict(set)
        self._files.number(str(first))

    def place(self, file: Path | str, line: int) -> tuple[int, int]:
        number = self._files.number(str(file))
        self._wanted[number].add(line)
        return number, line

    def listings(self) -> Iterable[Json]:
        for number, path in enumerate(map(Path, self._files.values())):
            lines = source_lines(path)
            near = {at + by for at in self._wanted[number] for by in range(-_CONTEXT, _CONTEXT + 1)}
            kept = [
                (at, text[:_LONGEST_LINE])
                for at, text in enumerate(lines, start=1)
                if len(lines) <= _SHOWN_WHOLE or at in near
            ]
            yield {"name": printable(published(path)), "lines": kept}


def _block(launch: Launch, index: int, trace: Mapping[str, Any], sources: _Sources) -> Json:
    kinds, patterns, steps = _Table(), _Table(), []
    # Warps need not keep in step, so each is shown up to the barrier in its turn.
    for step in sorted(trace["steps"], key=lambda one: (one["phase"], one["warp"])):
        if step["operation"] == "branch" and len(set(step["outcomes"])) == 1:
            continue
        space = "shared" if "wavefronts" in step else "global"
        place = sources.place(step["file"], step["line"])
        kind = (step["operation"], *place, step.get("memory"), space, step.get("bytes"))
        values = step.get("offsets") or step.get("sources") or step.get("outcomes") or []
        base = values[0] if "offsets" in step else 0
        pattern = (
            sum(1 << lane for lane in step["lanes"]),
            tuple(value - base for value in values),
            tuple(step.get("ranks", ())),
            step.get("sectors") or step.get("wavefronts", 0),
        )
        steps += [step["warp"], step["phase"], kinds.number(kind), patterns.number(pattern), base]
    return {
        "launch": index,
        "heading": heading(launch),
        "index": trace["block"],
        "size": launch.block,
        "truncated": trace["truncated"],
        "finished": launch.finished,
        "memories": trace["memories"],
        "kinds": kinds.values(),
        "patterns": patterns.values(),
        "steps": steps,
    }


def _finding(finding: Finding, sources: _Sources) -> Json:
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


def content(explanation: Explanation) -> Json:
    sources = _Sources(explanation.source)
    with_findings = [name["block"] for one in explanation.findings for name in one.threads]
    blocks: list[Json] = []
    size = 0
    for index, launch in enumerate(explanation.launches):
        for trace in launch.traces:
            is_needed = not blocks or trace["block"] in with_findings
            if size > _MOST_BYTES_OF_STEPS and not is_needed:
                continue
            block = _block(launch, index, trace, sources)
            size += len(json.dumps(block, separators=(",", ":")))
            if block["steps"] and (is_needed or size <= _MOST_BYTES_OF_STEPS):
                blocks.append(block)
    findings = [_finding(one, sources) for one in explanation.findings]
    return {
        "blocks": blocks,
        "findings": findings,
        "failure": explanation.failure,
        "files": list(sources.listings()),
    }
