"""Regions that show the portraits of the recorded cards, side by side."""

from collections.abc import Mapping

from warpladder._commands.lessons.cards import NOT_RECORDED
from warpladder._commands.lessons.page import Page, table
from warpladder._results.portrait import Portrait, portrait_of
from warpladder._system.errors import UnusableError
from warpladder._system.paths import PLOTS
from warpladder._views.charts.portrait import SIDE_BY_SIDE
from warpladder._views.portrait import CURVES, TABLES

NO_PORTRAIT = "*No recorded file has a portrait. `./run_all.sh` takes one of your GPU.*"


def _portraits(page: Page, name: str, known: Mapping[str, object]) -> list[Portrait]:
    if name not in known:
        raise UnusableError(f"a portrait has no {name!r} to show; it has {', '.join(known)}")
    return [portrait for results in page.recorded if (portrait := portrait_of(results))]


def portrait_chart(page: Page, name: str) -> str:
    """A chart that `plot` drew."""
    if not _portraits(page, name, CURVES):
        return NO_PORTRAIT
    path = PLOTS / f"{SIDE_BY_SIDE}_{name}.svg"
    return f"![{CURVES[name].subject}]({page.link(path)})" if path.is_file() else NOT_RECORDED


def portrait_table(page: Page, name: str) -> str:
    if not (portraits := _portraits(page, name, TABLES)):
        return NO_PORTRAIT
    shown = TABLES[name]
    rows = [
        [cells[0][0], *(f"{value} ({by_clock})" for _, value, by_clock in cells)]
        for cells in zip(*map(shown.cells, portraits), strict=True)
    ]
    header = [shown.title, *(portrait.gpu for portrait in portraits)]
    caption = f"Recorded, in {shown.unit}. In brackets: {shown.unit_by_clock}, at the rated clock"
    return f"{table(header, rows)}\n\n*{caption}.*"
