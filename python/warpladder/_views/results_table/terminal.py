"""Every table of a run."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from warpladder._catalog.problems import described
from warpladder._results import Results
from warpladder._results.ladder import Ladder, ladder_for, ladders, special_ladders
from warpladder._results.portrait import Portrait, portrait_of
from warpladder._views.portrait import RATED_CLOCK, TABLES
from warpladder._views.results_table import content
from warpladder._views.wording import plain_table, setup_text

_VERDICT_STYLES = {"faster": "green", "slower": "yellow", "FAILED": "bold red"}


def _rich_ladder(ladder: Ladder, console: Console) -> Table:
    micro = "u" if console.options.ascii_only else "µ"
    first, *figures, last = content.HEADER
    columns = [
        Column(first, overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in figures),
        Column(last, overflow="fold", max_width=17),
    ]
    table = plain_table(content.heading(ladder), columns)
    last_of_ours = next((rung for rung in reversed(ladder.rungs) if rung.is_ours), None)
    for rung in ladder.rungs:
        # Text, unlike str, is never read as markup.
        cells = [Text(cell.replace("µ", micro)) for cell in content.cells(ladder, rung)]
        for word, style in _VERDICT_STYLES.items():
            cells[-1].highlight_words([word], style)
        table.add_row(*cells, end_section=rung is last_of_ours)
    return table


def print_ladder(results: Results, problem: str, console: Console) -> None:
    if ladder := ladder_for(results, problem, described(problem).main_type):
        console.print(_rich_ladder(ladder, console))


def _print_portrait(portrait: Portrait, console: Console) -> None:
    console.print(Text(RATED_CLOCK))
    for shown in TABLES.values():
        units = (unit.replace("10⁹", "10^9") for unit in (shown.unit, shown.unit_by_clock))
        columns = (Column(unit, justify="right", max_width=18) for unit in units)
        table = plain_table(shown.title, [Column(), *columns])
        for cells in shown.cells(portrait):
            table.add_row(*cells)
        console.print(table)
        console.print()


def print_results(results: Results, console: Console) -> None:
    """Ends on what matters most: the f32 ladder or, if there are any, the failures."""
    console.print(Text(setup_text(results), style="bold"))
    if portrait := portrait_of(results):
        _print_portrait(portrait, console)
    all_ladders = ladders(results)
    if all_ladders:
        console.print(Text(content.LEGEND))
    for line in content.skips(results):
        console.print(Text(line))
    for ladder in all_ladders:
        for shown in (*special_ladders(results, ladder), ladder):
            console.print()
            console.print(_rich_ladder(shown, console))
    for line in content.warnings(results):
        console.print(Text(line, style="yellow"))
    for line in content.failures(results):
        console.print(Text(line, style="red"))
