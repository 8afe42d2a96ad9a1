"""Charts of results and of simulated counts, each written as SVG and PNG."""

import multiprocessing
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path

from warpladder._catalog.problems import all_problems, described
from warpladder._estimate.cards import Card
from warpladder._results import Results
from warpladder._results.ladder import Ladder, ladder_for, ladders, special_ladders
from warpladder._results.model import PORTRAIT
from warpladder._results.portrait import portrait_of
from warpladder._system.machine import cores
from warpladder._system.output import write_whole, writing_to
from warpladder._system.processes import end_with_parent
from warpladder._views.charts import estimates
from warpladder._views.charts.accuracy import accuracy_chart, accuracy_of
from warpladder._views.charts.aspects import aspects_chart
from warpladder._views.charts.coalescing import coalescing_chart
from warpladder._views.charts.counts import counts_chart
from warpladder._views.charts.gains import gains_chart
from warpladder._views.charts.inputs import inputs_chart
from warpladder._views.charts.ladder import ladder_chart
from warpladder._views.charts.mixes import mixes_chart
from warpladder._views.charts.page import Source, house_style, source_of, write
from warpladder._views.charts.portrait import (
    SIDE_BY_SIDE,
    cards_of,
    portrait_chart,
    side_by_side_chart,
)
from warpladder._views.charts.sizes import sizes_chart
from warpladder._views.counts_table import Counts
from warpladder._views.portrait import CURVES
from warpladder._views.results_table import markdown
from warpladder._views.wording import plural

__all__ = ["draw", "draw_coalescing", "draw_counts", "draw_ladders", "draw_portraits"]

_CHARTS = {
    "ladder": ladder_chart,
    "sizes": sizes_chart,
    "aspects": aspects_chart,
    "gains": gains_chart,
}
# Below this, starting the processes takes longer than they save.
_LADDERS_WORTH_PROCESSES = 4


def _file_safe(name: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9_]+", name))[:100] or "results"


@contextmanager
def _drawing_into(out: Path) -> Iterator[None]:
    with writing_to(out), house_style():
        out.mkdir(parents=True, exist_ok=True)
        yield


def _draw_ladder(ladder: Ladder, source: Source, out: Path, stem: str) -> list[Path]:
    written = []
    with house_style():
        for kind, chart in _CHARTS.items():
            if figure := chart(ladder, source):
                name = f"{stem}_{ladder.problem}_{ladder.element_type}_{kind}"
                written += write(figure, out, name)
    return written


def draw(
    results: Results, out: Path, *, recorded: bool = False, stem: str | None = None
) -> list[Path]:
    """Every chart that has something to show, then the Markdown page.

    File names start with `stem`, by default the GPU's slug.
    """
    stem = results.slug if stem is None else _file_safe(stem)
    with _drawing_into(out):
        all_ladders = ladders(results)
        sources = [source_of(results, ladder, recorded=recorded) for ladder in all_ladders]
        work = (all_ladders, sources, repeat(out), repeat(stem))
        if len(all_ladders) < _LADDERS_WORTH_PROCESSES:
            written = list(chain(*map(_draw_ladder, *work)))
        else:
            starter = multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(
                min(cores(), len(all_ladders)), starter, end_with_parent
            ) as pool:
                written = list(chain(*pool.map(_draw_ladder, *work)))
        for ladder, source in zip(all_ladders, sources, strict=True):
            name = f"{stem}_{ladder.problem}_{ladder.element_type}"
            if accuracy := accuracy_of(results, ladder):
                written += write(accuracy_chart(accuracy, source), out, f"{name}_accuracy")
            by_input = mixes_chart if described(ladder.problem).inputs_vary else inputs_chart
            if figure := by_input(ladder, special_ladders(results, ladder), source):
                written += write(figure, out, f"{name}_inputs")
        if portrait := portrait_of(results):
            figure = portrait_chart(results, portrait, recorded=recorded)
            written += write(figure, out, f"{stem}_{PORTRAIT}")
        page = out / f"{stem}.md"
        write_whole(page, markdown(results, recorded=recorded))
    return [*written, page]


def draw_ladders(results: Results, problems: Sequence[str], out: Path, *, recorded: bool) -> None:
    """Only the main chart of each of these problems."""
    with _drawing_into(out):
        for problem in problems:
            ladder = ladder_for(results, problem, described(problem).main_type)
            if ladder and (
                figure := ladder_chart(ladder, source_of(results, ladder, recorded=recorded))
            ):
                write(figure, out, f"{results.slug}_{problem}_{ladder.element_type}_ladder")


def draw_portraits(by_label: Mapping[str, Results], out: Path, *, recorded: bool) -> list[Path]:
    """Each curve for all the cards that have a portrait, side by side, and their estimates."""
    cards = cards_of(by_label.items())
    warnings = ["Recorded results, not measured on this machine."] * recorded
    if lacking := len(by_label) - len(cards):
        warnings.append(f"Left out, for having no portrait: {plural(lacking, 'file')}.")
    written = []
    with _drawing_into(out):
        for name, curve in CURVES.items() if cards else ():
            figure = side_by_side_chart(curve, list(cards.values()), warnings)
            written += write(figure, out, f"{SIDE_BY_SIDE}_{name}")
        if chart := estimates.estimates_chart(
            [Card(one.results, one.portrait) for one in cards.values()]
        ):
            written += write(chart, out, f"{SIDE_BY_SIDE}_{estimates.NAME}")
    return written


def draw_counts(
    counts: Counts,
    results: Results | None,
    out: Path,
    *,
    problem: str,
    element_type: str,
    elements: int,
) -> list[Path]:
    if not counts:
        return []
    with _drawing_into(out):
        figure = counts_chart(counts, results, problem, element_type, elements)
        return write(figure, out, f"{_file_safe(problem)}_counts")


def draw_coalescing(
    counts: Counts, results: Results, out: Path, stem: str | None = None
) -> list[Path]:
    """`counts` may hold the stages of any problems."""
    by_chart: dict[str, list[Ladder]] = {}
    for problem in all_problems().values():
        ladder = ladder_for(results, problem.name, problem.main_type)
        if ladder and problem.coalescing_chart:
            by_chart.setdefault(problem.coalescing_chart, []).append(ladder)
    written = []
    with _drawing_into(out):
        for name, found in by_chart.items():
            if figure := coalescing_chart(counts, found, results):
                written += write(
                    figure, out, f"{_file_safe(stem or results.slug)}_{name}_coalescing"
                )
    return written
