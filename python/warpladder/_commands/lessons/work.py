"""Finds what a marker names, such as sum/f32/2^28 or cub, in a results file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from warpladder._catalog.stages import all_stages, find_stage
from warpladder._catalog.variants import LIMIT, common_peer_label, is_ours
from warpladder._commands.lessons.page import Page
from warpladder._results import Results, Row, Timing
from warpladder._system.errors import UnusableError
from warpladder._views.wording import flags, size_text, time_text


@dataclass(frozen=True)
class Work:
    """What was timed, whichever variant did it."""

    problem: str
    element_type: str
    shape: str
    special: str | None

    @staticmethod
    def parse(text: str) -> "Work":
        """Takes problem/type/shape and perhaps /input, where a shape may be such as 2^28."""
        parts = expand_powers(text).split("/")
        if len(parts) not in (3, 4):
            raise UnusableError(f"{text!r} is not problem/type/shape, such as sum/f32/2^28")
        return Work(parts[0], parts[1], parts[2], parts[3] if parts[3:] else None)

    @staticmethod
    def of(row: Row) -> "Work":
        return Work(row.problem, row.element_type, row.shape, row.special)

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.problem, self.element_type, self.shape, self.special)))

    @property
    def size(self) -> str:
        return size_text(self.shape) + (f", `{self.special}`" if self.special else "")

    @property
    def title(self) -> str:
        return f"{self.problem.replace('_', ' ')}, {self.element_type}, {self.size}"

    def rows(self, results: Results) -> dict[str, Row]:
        return {row.variant: row for row in results.rows if Work.of(row) == self}

    def row(self, results: Results, variant: str) -> Row | None:
        """A stage is looked up under its own problem, so that neighbouring problems compare."""
        stage = all_stages().get(variant)
        return (
            replace(self, problem=stage.problem if stage else self.problem)
            .rows(results)
            .get(variant)
        )

    def timing(self, results: Results, variant: str) -> Timing | None:
        row = self.row(results, variant)
        return row.timing if row else None


def expand_powers(text: str) -> str:
    return re.sub(r"2\^(\d{1,2})", lambda power: str(2 ** int(power[1])), text)


def label_of(variant: str) -> str:
    if stage := all_stages().get(variant):
        return f"{stage.number} {stage.title}"
    if variant == "cpu":
        return "one CPU core"
    return common_peer_label(variant) or variant.replace("_", " ")


def time_cell(row: Row | None) -> str:
    """A unit stays on its number's line, however narrow the table."""
    if row is None or row.timing is None:
        return row.status if row else "-"
    notes = "".join(f" ({flag})" for flag in flags(row.timing))
    return time_text(row.timing.median_s).replace(" ", "\u00a0") + notes


def peers_of(work: Work, results: Results) -> list[str]:
    return [name for name in work.rows(results) if name != LIMIT and not is_ours(name)]


def variants_named(page: Page, names: Sequence[str], work: Work, results: Results) -> list[str]:
    if not names:
        return [*(stage.name for stage in page.stages([])), LIMIT]
    variants = []
    for name in names:
        if name == "peers":
            variants += peers_of(work, results)
        else:
            variants.append(find_stage(name).name if name[0].isdigit() else name)
    return variants
