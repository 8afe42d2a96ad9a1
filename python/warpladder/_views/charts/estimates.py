"""Estimate against measurement, with the misses named."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from warpladder._estimate import accuracy
from warpladder._estimate.accuracy import Point
from warpladder._estimate.cards import Card
from warpladder._views.charts import page
from warpladder._views.estimate import rough_time
from warpladder._views.wording import setup_text

NAME = "estimates"
_SIDE = 3.85


def _name_misses(axes: Axes, points: Sequence[Point]) -> None:
    """In a column in each of the two empty corners, so that no names overlap."""
    for is_over, (x, top) in ((True, (0.03, 0.95)), (False, (0.56, 0.3))):
        misses = [one for one in points if one.is_miss and (one.ratio > 1) == is_over]
        for row, one in enumerate(sorted(misses, key=lambda one: -one.estimated)):
            axes.annotate(
                f"{one.name.rpartition('/')[2]}, {one.ratio:.2g}x",
                (one.measured, one.estimated),
                (x, top - 0.055 * row),
                textcoords="axes fraction",
                size=8.5,
                va="center",
                arrowprops={
                    "arrowstyle": "-",
                    "color": page.GREY,
                    "linewidth": 0.6,
                    "relpos": (is_over, 0.5),
                },
            )


def _draw(axes: Axes, card: Card, stages: Sequence[Point], everyday: Sequence[Point]) -> None:
    times = [time for one in (*stages, *everyday) for time in (one.measured, one.estimated)]
    ends = [min(times) / 2, max(times) * 2]
    axes.fill_between(ends, [one / 2 for one in ends], [one * 2 for one in ends], color=page.FAINT)
    axes.plot(ends, ends, color=page.GREY, linewidth=0.8)
    for label, points, colour, marker in (
        ("stages", stages, page.BLUE, "o"),
        ("everyday programs", everyday, page.VERMILION, "^"),
    ):
        measured, estimated = [one.measured for one in points], [one.estimated for one in points]
        axes.scatter(measured, estimated, s=16, color=colour, marker=marker, label=label, zorder=3)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, xlabel="measured")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda seconds, _: rough_time(seconds)))
        axis.set_minor_locator(NullLocator())
    axes.set_title(page.clipped(card.name, 40), loc="left", size=11, weight="bold")
    _name_misses(axes, [*stages, *everyday])


def estimates_chart(cards: Sequence[Card]) -> Figure | None:
    """Of the first two cards on which the everyday programs were timed."""
    found = [(card, accuracy.of_stages(card), accuracy.of_everyday(card)) for card in cards]
    if not (panels := [one for one in found if one[2]][:2]):
        return None
    points = [one for _, stages, everyday in panels for one in (*stages, *everyday)]
    near = sum(not one.is_miss for one in points) / len(points)
    sheet = page.new_page(
        f"Half of the estimates are within {accuracy.median_error(points):.0%} of the measured "
        f"time, and {near:.0%} are within a factor of 2",
        "The grey band is that factor of 2. Both axes are logarithmic",
        [],
        [setup_text(card.results) for card, _, _ in panels],
        _SIDE + 1.4,
    )
    for number, panel in enumerate(panels):
        axes = sheet.axes(1.0 + number * (page.WIDTH / 2 - 0.2), 1.0, _SIDE, _SIDE)
        _draw(axes, *panel)
        if number == 0:
            axes.set_ylabel("estimated")
            axes.legend(loc="upper left", bbox_to_anchor=(0, -0.13), ncols=2, frameon=False)
    return sheet.figure
