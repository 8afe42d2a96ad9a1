"""The curves of a portrait: all of one card's on a page, or one of them for several cards."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from warpladder._results import Results
from warpladder._results.model import PORTRAIT
from warpladder._results.portrait import Portrait, portrait_of
from warpladder._views.charts import page
from warpladder._views.portrait import CURVES, Curve
from warpladder._views.wording import gain_text, plural, recorded_text, setup_text, span_text

SIDE_BY_SIDE = "portraits"
"""Starts the file name of a chart of several cards."""

# Several times what any probe has, yet few enough to keep a picture small.
_MOST_POINTS = 64
# The share of a logarithmic axis that is added below the lines, for their key.
_FOR_THE_KEY = 0.13
_LEFT = 1.0
_PANEL_WIDTH, _PANEL_HEIGHT = 3.75, 2.3
_ROW_HEIGHT = 3.35
_NAME_HEIGHT = 0.24


@dataclass(frozen=True)
class Card:
    label: str
    results: Results
    portrait: Portrait
    pen: page.Pen


def cards_of(runs: Collection[tuple[str, Results]]) -> dict[int, Card]:
    """Takes each run with its label. Gives those with a portrait, by their place among all."""
    return {
        index: Card(label, results, portrait, page.pen_of(index, len(runs)))
        for index, (label, results) in enumerate(runs)
        if (portrait := portrait_of(results))
    }


def _points(curve: Curve, costs: Mapping[int, float]) -> tuple[list[float], list[float]]:
    settings = list(costs)[:: math.ceil(len(costs) / _MOST_POINTS)]
    return [math.log2(one) for one in settings], [curve.value(costs[one]) for one in settings]


def _dashes(line: int, width: float) -> tuple[float, tuple[float, ...]]:
    """matplotlib scales dashes by the width, and those of equal curves should coincide."""
    return 0, (4 / width, 3 / width) if line else ()


def _label_axes(axes: Axes, curve: Curve, powers: Sequence[float], columns: int) -> None:
    low, high = math.floor(min(powers)), math.ceil(max(powers))
    labels = {power: page.raised(curve.setting_text(2**power)) for power in range(low, high + 1)}
    gaps = max(1, columns // (max(map(len, labels.values())) + 5))
    ticks = range(low, high + 1, max(1, math.ceil((high - low) / gaps)))
    axes.set_xticks(ticks, [labels[power] for power in ticks])
    margin = max(0.04 * (high - low), 0.1)
    axes.set(xlim=(low - margin, high + margin), xlabel=curve.x_label, ylabel=curve.y_label)
    if curve.logarithmic:
        axes.set_yscale("log")
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom=bottom * (bottom / top) ** _FOR_THE_KEY)
        steps = (1, 2, 5) if top < 1000 * bottom else (1,)
        axes.yaxis.set_major_locator(LogLocator(subs=steps, numticks=12))
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.grid(axis="y")


def _mark_l2(axes: Axes, cards: Sequence[Card]) -> None:
    left, right = axes.get_xlim()
    sizes = {math.log2(card.portrait.l2_bytes): card.pen for card in cards}
    if shown := {power: pen for power, pen in sizes.items() if left <= power <= right}:
        for power, pen in shown.items():
            axes.axvline(power, color=pen.colour, alpha=0.6 * pen.alpha, linestyle=":", zorder=1)
        middle, place = (min(shown) + max(shown)) / 2, axes.get_xaxis_transform()
        label = axes.annotate("L2 size", (middle, 1), (0, 3), place, "offset points")
        label.set(ha="center", va="bottom", color=page.MUTED)


def draw_curve(axes: Axes, curve: Curve, cards: Sequence[Card], columns: int = 40) -> None:
    """The settings are on a logarithmic axis, along which `columns` characters fit."""
    every_power = []
    for card in cards:
        colour, alpha, width, dot = card.pen
        for line, probe in enumerate(curve.probes):
            powers, values = _points(curve, card.portrait.curves[probe])
            (drawn,) = axes.plot(powers, values, color=colour, alpha=alpha, linewidth=width)
            drawn.set(linestyle=_dashes(line, width), marker="o" if dot else "", markersize=dot)
            every_power += powers
    _label_axes(axes, curve, every_power, columns)
    if curve.marks_l2:
        _mark_l2(axes, cards)
    if len(curve.probes) > 1:
        keys = [
            Line2D([], [], color=page.MUTED, linewidth=1.5, linestyle=_dashes(line, 1.5))
            for line in range(len(curve.probes))
        ]
        axes.legend(
            keys,
            curve.probes.values(),
            loc="lower left",
            ncols=2,
            edgecolor="none",
            framealpha=1,
            borderaxespad=0.2,
            borderpad=0.2,
        )


def finding(curve: Curve, cards: Sequence[Card]) -> str:
    """Only the subject, if a card lacks one of the two settings that it compares."""
    costs = [card.portrait.curves[next(iter(curve.probes))] for card in cards]
    if not all(curve.slow in one and curve.fast in one for one in costs):
        return curve.subject
    return curve.finding.format(
        ratio=span_text([one[curve.slow] / one[curve.fast] for one in costs], gain_text),
        slow=page.raised(curve.setting_text(curve.slow)),
        fast=page.raised(curve.setting_text(curve.fast)),
    )


def _setup(card: Card) -> str:
    return setup_text(card.results, PORTRAIT, without=("cache", "cub_version"))


def portrait_chart(results: Results, portrait: Portrait, *, recorded: bool) -> Figure:
    cards = [Card(results.gpu, results, portrait, page.pen_of(0, 1))]
    rows = math.ceil(len(CURVES) / 2)
    sheet = page.new_page(
        finding(CURVES["latency"], cards),
        f"A portrait of {page.clipped(results.gpu, 60)}. Every horizontal axis is logarithmic",
        [recorded_text(results)] * recorded,
        [_setup(cards[0])],
        rows * _ROW_HEIGHT + 0.1,
    )
    for index, curve in enumerate(CURVES.values()):
        row, column = divmod(index, 2)
        left, bottom = _LEFT + column * (page.WIDTH / 2 - 0.1), (rows - 1 - row) * _ROW_HEIGHT + 0.6
        axes = sheet.axes(left, bottom, _PANEL_WIDTH, _PANEL_HEIGHT)
        axes.set_title(curve.subject, loc="left", size=11, weight="bold", pad=19)
        draw_curve(axes, curve, cards)
    return sheet.figure


def side_by_side_chart(curve: Curve, cards: Sequence[Card], warnings: Sequence[str]) -> Figure:
    named = [card for card in cards if card.pen.dot]
    scales = "Both axes are" if curve.logarithmic else "The horizontal axis is"
    height, names_height = 3.2, _NAME_HEIGHT * math.ceil(len(named) / 2)
    sheet = page.new_page(
        finding(curve, cards),
        f"{curve.subject}. {scales} logarithmic",
        warnings,
        [_setup(card) for card in named]
        or [f"The lines are those of {plural(len(cards), 'run')}."],
        height + names_height + 1,
    )
    axes = sheet.axes(_LEFT, 0.6, page.WIDTH - _LEFT - 0.5, height)
    draw_curve(axes, curve, cards, columns=100)
    if named:
        sheet.figure.legend(
            [Line2D([], [], color=card.pen.colour, linewidth=3) for card in named],
            [page.clipped(card.label, 40) for card in named],
            loc="lower left",
            bbox_to_anchor=(0, 1.06),
            bbox_transform=axes.transAxes,
            borderaxespad=0,
            ncols=2,
            frameon=False,
        )
    return sheet.figure
