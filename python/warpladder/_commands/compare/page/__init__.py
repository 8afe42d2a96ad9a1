"""report.html: one file, with no script and nothing to fetch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from warpladder._catalog.variants import is_ours
from warpladder._commands.compare import bandwidth
from warpladder._commands.compare.cards import card_of
from warpladder._commands.compare.cautions import Caution, names_of
from warpladder._commands.compare.changes import Changes
from warpladder._commands.compare.figures import ratio
from warpladder._commands.compare.page import wording
from warpladder._commands.compare.page.chart import limits_chart, portrait_panels
from warpladder._commands.compare.reasons import cards_in, reasons_for
from warpladder._commands.compare.runs import Reading, Run
from warpladder._commands.compare.sheets import Line, Sheet, sheets_by_problem
from warpladder._results import plain
from warpladder._sim.stages import ProblemCounts
from warpladder._views.charts.page import RUN_COLOURS, raised
from warpladder._views.charts.portrait import cards_of
from warpladder._views.counts_table import CONTROL_COUNTS, MEMORY_COUNTS, count_text
from warpladder._views.estimate import rough_time
from warpladder._views.portrait import RATED_CLOCK, TABLES
from warpladder._views.wording import flags, number_text, plural, size_text, time_text


def _trends(sheet: Sheet, runs: Sequence[Run]) -> dict[str, list[bandwidth.Trend]]:
    found = [bandwidth.trend(line, runs) for line in sheet.ladder if is_ours(line.variant)]
    by_kind = {
        kind.value: [trend for trend in found if trend and trend.kind is kind]
        for kind in bandwidth.Kind
    }
    return {kind: trends for kind, trends in by_kind.items() if trends}


def _column(lines: Sequence[Line], name: str) -> list[object]:
    """The values that the runs have for one of the figures."""
    values = (getattr(entry, name) for line in lines for entry in line.entries if entry)
    return [value for value in values if value is not None]


def _fastest(lines: Sequence[Line]) -> float:
    """The GB/s of a bar that fills its cell."""
    entries = (entry for line in lines for entry in line.entries if entry)
    timings = (timing for entry in entries for timing in (entry.row.timing, entry.limit) if timing)
    return max((timing.gigabytes_per_s for timing in timings), default=0) or 1


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        bytes=wording.bytes_text,
        column=_column,
        fastest=_fastest,
        flags=flags,
        gain=wording.short_gain_text,
        input=wording.input_name,
        middle=median,
        name=wording.variant_name,
        number=number_text,
        percent=wording.percent_text,
        plural=plural,
        problem=wording.problem_name,
        rough=rough_time,
        size=lambda shape: raised(size_text(shape)),
        tally=wording.tally,
        time=time_text,
    )
    environment.globals.update(
        count=count_text, finding=wording.finding, ratio=ratio, trends=_trends
    )
    return environment


def render(
    reading: Reading,
    cautions: Sequence[Caution],
    changes: Changes | None,
    counted: Sequence[ProblemCounts] = (),
) -> str:
    runs = reading.runs
    cards = [card_of(run) for run in runs]
    problems = sheets_by_problem(runs)
    portraits = cards_of([(run.label, run.results) for run in runs])
    with_portrait = cards_in(runs) if len(runs) <= len(RUN_COLOURS) else {}
    without_portrait = [run for index, run in enumerate(runs) if index not in portraits]
    return (
        _environment()
        .get_template("report.html")
        .render(
            runs=runs,
            # Past the colours that can be told apart, runs are shown as a crowd.
            few=len(runs) <= len(RUN_COLOURS),
            colours=RUN_COLOURS,
            models=len({run.results.gpu for run in runs}),
            cards=cards,
            chart=limits_chart(cards),
            portraits=portraits,
            without_portrait=names_of(without_portrait),
            panels=portrait_panels(list(portraits.values())),
            portrait_tables=TABLES.values(),
            rated_clock=RATED_CLOCK,
            cautions=cautions,
            refusals=[
                (plain("/".join(path.parts[-2:])), cause) for path, cause in reading.refusals
            ],
            changes=changes,
            problems=problems,
            reasons={problem: list(reasons_for(problem, with_portrait)) for problem in problems},
            counted=counted,
            count_labels=(MEMORY_COUNTS, CONTROL_COUNTS),
            tops=[sheets[0].top for sheets in problems.values() if sheets[0].top],
            least_spread=bandwidth.LEAST_SPREAD,
        )
    )
