"""An exercise's targets, whether a kernel meets them, and the line to blame if it does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._commands.exercises.counted_run import CountedRun, Measure, Runs
from warpladder._commands.exercises.measures import MEASURES
from warpladder._sim.report import Place, by_line

_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")


@dataclass(frozen=True)
class Target:
    measure: str
    at_least: float | None = None
    at_most: float | None = None
    word: str = ""
    """For the measure "mentions"."""
    shows: str = ""
    """For a bound that is no matter of better or worse: what it shows, to follow "that"."""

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
    def runs(self) -> Runs:
        return MEASURES[self.measure].runs

    @property
    def _only_shows(self) -> str:
        return self.shows or (MEASURES[self.measure].floor_shows if self.at_most is None else "")

    @property
    def better(self) -> str:
        """ "lower", "higher" or "neither"."""
        if self._only_shows or None not in (self.at_least, self.at_most):
            return "neither"
        return "higher" if self.at_most is None else "lower"

    @property
    def asks(self) -> str:
        """In words: what is counted, and which way is better."""
        meaning = MEASURES[self.measure].meaning.format(word=self.word)
        if shows := self._only_shows:
            return f"{meaning} More is not better: the bound only shows that {shows}."
        if self.better == "neither":
            return f"{meaning} Anything between the two bounds is as good."
        return f"{meaning} {self.better.capitalize()} is better."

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
    runs: Sequence[CountedRun] | None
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

LOOK_BACK = (Target("hand_overs_side_by_side", at_least=3), Target("readers_percent", at_most=75))
"""Its two halves: own totals break the chain, and running totals end the search."""

LIBRARY_RULES = {
    "nothing": (Target("library_lines", at_most=0),),
    "helpers": (Target("library_kernel_lines", at_most=0),),
    "kernels": (),
}
"""By `may_call`. Calling the library's answer is no answer."""


def _line_to_blame(measure: Measure, evidence: Evidence, run: CountedRun | None) -> int | None:
    launches = run.launches if run else ()
    for launch in launches:
        if (
            found_at := launch.flow_places.get(measure.figure)
        ) and found_at.file == evidence.source:
            return found_at.line
    lines = by_line(launches)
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
        run = evidence.runs[0] if evidence.runs else None
        line = lines[0] if lines else _line_to_blame(MEASURES["bytes_per_load"], evidence, run)
        return Reading(target, len(lines), line)
    if evidence.runs is None:
        return Reading(target, None)
    measure = MEASURES[target.measure]
    run = (min if target.at_most is None else max)(evidence.runs, key=measure.value)
    value = measure.value(run)
    line = None if target.allows(value) else _line_to_blame(measure, evidence, run)
    return Reading(target, value, line)
