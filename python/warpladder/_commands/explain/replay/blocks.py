"""Packs one block's steps and their values for the page."""

import base64
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from warpladder._commands.explain.listing import heading
from warpladder._commands.explain.replay.tables import Json, Sources, Table
from warpladder._sim.report import Launch
from warpladder._sim.values import fields_of

_WORD = 4


def fields_for_page(layout: str) -> tuple[tuple[int, str], ...]:
    return tuple((field.offset, field.type) for field in fields_of(layout))


def _by_planes(data: bytes) -> bytes:
    """The first byte of every word, then every second, and so on. Floats compress better so."""
    words = data + bytes(-len(data) % _WORD)
    return b"".join(words[plane::_WORD] for plane in range(_WORD))


@dataclass(frozen=True, eq=False)
class Block:
    launch_index: int
    launch: Launch
    trace: Mapping[str, Any]

    @cached_property
    def steps(self) -> list[Json]:
        """Warps need not keep in step, so each is shown up to the barrier in its turn."""
        in_turn = sorted(self.trace["steps"], key=lambda one: (one["phase"], one["warp"]))
        return [
            one for one in in_turn if one["operation"] != "branch" or len(set(one["outcomes"])) > 1
        ]

    @property
    def stores_followed(self) -> bool:
        return any("followed" in step for step in self.steps)

    @property
    def variety(self) -> int:
        """How much of the kernel it runs. A ragged edge adds branches, but shows nothing new."""
        steps = (one for one in self.steps if one["operation"] != "branch")
        return len({(one["operation"], one["file"], one["line"]) for one in steps})

    def _values(self, room: int) -> tuple[list[bool], str]:
        """Which steps have their values, and those.

        Where not all fit, the lines that move most give way: between two barriers, each line keeps
        the values of its first steps. So a line that runs once, such as a look-back's, keeps all.
        """
        taken: Counter[tuple[object, ...]] = Counter()
        turns = []
        for step in self.steps:
            line = (step["file"], step["line"], step["operation"], step["phase"])
            taken[line] += len(step.get("data", ""))
            turns.append(0 if "followed" in step else taken[line])
        most = max(turns)
        while True:
            kept = [
                "data" in one and turn <= most for one, turn in zip(self.steps, turns, strict=True)
            ]
            steps = (one for one, is_kept in zip(self.steps, kept, strict=True) if is_kept)
            data = bytes.fromhex("".join(one["data"] + one.get("data_before", "") for one in steps))
            text = base64.b64encode(zlib.compress(_by_planes(data))).decode()
            if len(text) <= room or most == 0:
                return kept, text
            most = most * max(room, 0) * 19 // (20 * len(text))

    def packed(self, sources: Sources, room_for_values: int) -> Json:
        """A step is told by how it differs from earlier ones, which a loop repeats."""
        kinds, patterns, moves, steps = Table(), Table(), Table(), []
        have_values, values = self._values(room_for_values)
        warp, phase, bases = 0, 0, Counter[int]()
        for step, has_values in zip(self.steps, have_values, strict=True):
            space = "shared" if "wavefronts" in step else "global"
            place = sources.place(step["file"], step["line"])
            layout = (len(step["layout"]), fields_for_page(step["layout"])) if has_values else None
            width = step.get("bytes")
            in_bulk = step.get("bulk_copy", False)
            kind = kinds.number(
                (step["operation"], *place, step.get("memory"), space, width, layout, in_bulk)
            )
            targets = step.get("offsets") or step.get("sources") or step.get("outcomes") or []
            base = targets[0] if "offsets" in step else 0
            pattern = (
                sum(1 << lane for lane in step["lanes"]),
                tuple((target - base) // (width or 1) for target in targets),
                tuple(step.get("ranks", ())),
                step.get("sectors") or step.get("wavefronts", 0),
            )
            onward = (step["warp"] - warp, step["phase"] - phase, base - bases[kind])
            steps.append(moves.number((kind, patterns.number(pattern), *onward)))
            warp, phase, bases[kind] = step["warp"], step["phase"], base
        numbered = list(enumerate(self.steps))
        return {
            "launch": self.launch_index,
            "heading": heading(self.launch),
            "index": self.trace["block"],
            "size": self.launch.block,
            "truncated": self.trace["truncated"],
            "finished": self.launch.finished,
            "memories": self.trace["memories"],
            "kinds": kinds.values(),
            "patterns": patterns.values(),
            "moves": moves.values(),
            "steps": steps,
            "values": values,
            "followed": {at: one["followed"] for at, one in numbered if "followed" in one},
            "moments": self._moments(),
        }

    def _moments(self) -> dict[int, int]:
        """When each step that may be about a tile's state happened, among the launch's messages."""
        messages = self.launch.messages or {"log": (), "sites": {}}
        block = self.trace["block"]
        sites = {one["site"] for one in messages["log"] if one["block"] == block}
        ends = (call for site in sites for call in messages["sites"][site][-1:])
        lines = {(call["file"], call["line"]) for call in ends}
        return {
            at: one["moment"]
            for at, one in enumerate(self.steps)
            if "moment" in one and (one["file"], one["line"]) in lines
        }
