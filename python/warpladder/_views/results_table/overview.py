"""A whole run on one screen: a line for each problem."""

import textwrap
from collections.abc import Collection, Sequence

from rich.console import Console
from rich.table import Column
from rich.text import Text

from warpladder._catalog.problems import all_problems, described
from warpladder._catalog.variants import LIBRARY, common_peer_label
from warpladder._results import Results
from warpladder._results.ladder import Ladder, Rung, ladder_for
from warpladder._results.peers import best_peer, is_composed
from warpladder._views.results_table import content
from warpladder._views.wording import number_text, plain_table, plural, setup_text, size_text

_MOST_FAILURES = 4
_MOST_SKIPS = 3
_MOST_ROWS_OF_A_LINE = 2
_LEAST_SPEED = 0.01  # any less would widen its column
_FIGURES = ("first stage", "last stage", "ours", "of limit", "best peer")
_SHORTER = {"PyTorch compiled": "compiled", "CUB segmented": "CUB seg."}
_LEGEND = (
    "Figures are GB/s; ours is the library's. The limit is the fastest plain read or\n"
    "copy. * At a smaller size, being slow. + We composed it from that peer's calls."
)


def _speed(rung: Rung | None, ladder: Ladder) -> str:
    if rung is None:
        return "-"
    if rung.timing is None:
        return "FAILED" if rung.failed else "skipped"
    speed = rung.timing.gigabytes_per_s
    return (number_text(speed) if speed >= _LEAST_SPEED else f"<{_LEAST_SPEED}") + "*" * (
        rung.shape != ladder.shape
    )


def _cells(ladder: Ladder) -> list[str]:
    rungs = {rung.variant: rung for rung in ladder.rungs}
    first, last = (ladder.stages[0], ladder.stages[-1]) if ladder.stages else (None, None)
    library = rungs.get(LIBRARY)
    share = library.share_of_limit if library else None
    peer = best_peer({name: ladder.timing(name, ladder.shape) for name in rungs})
    mark = "+" * bool(peer and is_composed(ladder.problem, peer))
    label = common_peer_label(peer or "") or ""
    return [
        ladder.problem,
        size_text(ladder.shape),
        *(_speed(rung, ladder) for rung in (first, last, library)),
        "-" if share is None else f"{share:.0%}",
        _speed(rungs.get(peer or ""), ladder),
        _SHORTER.get(label, label) + mark,
    ]


def print_ladders(results: Results, console: Console, problems: Collection[str] = ()) -> None:
    """Those of the named problems, or else of all."""
    columns = [Column("problem"), Column("size", justify="right")]
    columns += [Column(name.replace(" ", "\n"), justify="right") for name in _FIGURES]
    table = plain_table(setup_text(results), [*columns, Column("")])
    table.padding = 0
    types = {row.problem: row.element_type for row in results.rows}
    in_order = dict.fromkeys([*(one for one in all_problems() if one in types), *types])
    for problem in (one for one in in_order if not problems or one in problems):
        usual = ladder_for(results, problem, described(problem).main_type)
        if ladder := usual or ladder_for(results, problem, types[problem]):
            table.add_row(*map(Text, _cells(ladder)))
    if table.row_count:
        console.print(table)
        console.print(_LEGEND)


def print_some(lines: Sequence[str], most: int, console: Console, style: str = "") -> None:
    for line in lines[:most]:
        text = " ".join(line.split())
        rows = textwrap.wrap(
            text,
            console.width,
            max_lines=_MOST_ROWS_OF_A_LINE,
            placeholder="...",
            break_on_hyphens=False,
        )
        console.print(Text("\n".join(rows), style))
    if lines[most:]:
        console.print(f"And {plural(len(lines) - most, 'more line')}, which --tables shows.")


def print_overview(results: Results, console: Console) -> None:
    print_ladders(results, console)
    print_some(content.skips(results), _MOST_SKIPS, console)
    for line in content.warnings(results):
        console.print(Text(line, style="yellow"))
    print_some(content.failures(results), _MOST_FAILURES, console, "red")
