"""An exercise's targets, whether a kernel meets them, and the line to blame if it does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.inputs import Input
from warpladder._commands.exercises.measures import MEASURES, CountedRun, Measure
from warpladder._sim.report import Launch, Place, by_line, totals

_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")


@dataclass(frozen=True)
class Target:
    measure: str
    at_least: float | None = None
    at_most: float | None = None
    word: str = ""
    """For the measure "mentions"."""

    @property
    def label(self) -> str:
        return MEASURES[self.measure].label.format(word=self.word)

    @property
    def advice(self) -> str:
        return MEASURES[self.measure].advice

    @property
    def needs_counts(self) -> bool:
        return self.measure != "mentions"

    @property
    def order(self) -> str:
        return MEASURES[self.measure].order

    @property
    def limits_library(self) -> bool:
        return self.measure.startswith("library")

    @property
    def wanted(self) -> str:
        if self.at_most == 0:
            return "none"
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        return " and ".join(f"{words} {bound:,g}" for words, bound in bounds if bound is not None)

    def allows(self, value: float) -> bool:
        return value >= (self.at_least or 0) and (self.at_most is None or value <= self.at_most)


@dataclass(frozen=True)
class Evidence:
    source: Path
    text: str
    input: Input
    launches: Sequence[Launch] | None
    """None where there is no simulator to count them."""

    def lines_with(self, pattern: str) -> list[int]:
        code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), self.text)
        lines = enumerate(code.split("\n"), start=1)
        return [number for number, line in lines if re.search(pattern, line)]


@dataclass(frozen=True)
class Reading:
    target: Target
    value: float | None
    """None if it could not be measured."""
    line: int | None = None
    """For a missed target, the line of the learner's file that has most to do with it."""

    @property
    def missed(self) -> bool:
        return self.value is not None and not self.target.allows(self.value)


MANY_BLOCKS = Target("busiest_block_percent", at_most=50)
"""Of every exercise that sets no other bound: one block uses only one multiprocessor."""

LIBRARY_RULES = {
    "nothing": (Target("library_lines", at_most=0),),
    "helpers": (Target("library_kernel_lines", at_most=0),),
    "kernels": (),
}
"""By `may_call`. Calling the library's answer is no answer."""


def _line_to_blame(measure: Measure, evidence: Evidence) -> int | None:
    lines = by_line(evidence.launches or ())
    own: dict[Place, float] = {
        place: measure.blame(counts)
        for place, counts in lines.items()
        if place.file == evidence.source
    }
    if any(own.values()):
        return max(own, key=own.__getitem__).line
    # Of several launches, the last is the one most likely to be spare.
    found = evidence.lines_with(measure.else_look_for) or evidence.lines_with(r"\blaunch\(")
    return found[-1] if found else None


def read(target: Target, evidence: Evidence) -> Reading:
    if not target.needs_counts:
        lines = evidence.lines_with(rf"\b{re.escape(target.word)}\b")
        if target.allows(len(lines)):
            return Reading(target, len(lines))
        line = lines[0] if lines else _line_to_blame(MEASURES["bytes_per_load"], evidence)
        return Reading(target, len(lines), line)
    if evidence.launches is None:
        return Reading(target, None)
    measure = MEASURES[target.measure]
    value = measure.value(CountedRun(evidence.launches, totals(evidence.launches), evidence.input))
    line = None if target.allows(value) else _line_to_blame(measure, evidence)
    return Reading(target, value, line)
