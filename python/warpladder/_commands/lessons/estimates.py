"""Regions that show how near the estimates come to the recorded times."""

from collections.abc import Sequence

from warpladder._commands.lessons.cards import NOT_RECORDED
from warpladder._commands.lessons.page import Page, table
from warpladder._estimate import accuracy
from warpladder._estimate.accuracy import Point
from warpladder._estimate.cards import Card
from warpladder._results.portrait import portrait_of
from warpladder._system.paths import PLOTS
from warpladder._views.charts.estimates import NAME
from warpladder._views.charts.portrait import SIDE_BY_SIDE


def _cell(points: Sequence[Point]) -> str:
    if not points:
        return "not timed"
    near = sum(not one.is_miss for one in points)
    return f"{accuracy.median_error(points):.0%}; {near} of {len(points)}"


def _column(card: Card) -> list[str]:
    stages, everyday = accuracy.of_stages(card), accuracy.of_everyday(card)
    steps = dict(accuracy.large_steps(stages))
    wrong = ", ".join(f"`{name}`" for name, is_right in steps.items() if not is_right)
    return [
        _cell(stages),
        _cell(everyday),
        _cell([one for one in everyday if one.name.startswith("held_out/")]),
        f"{sum(steps.values())} of {len(steps)}" + (f"; not {wrong}" if wrong else ""),
    ]


def estimate_errors(page: Page) -> str:
    cards = [Card(one, portrait) for one in page.recorded if (portrait := portrait_of(one))]
    if not cards:
        return NOT_RECORDED
    labels = [
        "the stages: median error; within a factor of 2",
        "the everyday programs: the same",
        "of those, the ones in `held_out/`",
        f"steps of {accuracy.LARGE_STEP}x or more that go the right way",
    ]
    rows = [list(row) for row in zip(labels, *map(_column, cards), strict=True)]
    picture = f"![Estimate against measurement]({page.link(PLOTS / f'{SIDE_BY_SIDE}_{NAME}.svg')})"
    return f"{picture}\n\n{table(['', *(card.name for card in cards)], rows)}"
