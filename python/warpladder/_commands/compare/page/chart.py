"""The report's charts. Each is an SVG file in base 64, small enough to read on a phone."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from warpladder._commands.compare.cards import Card
from warpladder._views.charts import page, portrait
from warpladder._views.portrait import CURVES

_SIZE = (4.8, 3.3)


class Panel(NamedTuple):
    subject: str
    finding: str
    image: str


def _encoded(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return base64.b64encode(image.getvalue()).decode()


def portrait_panels(cards: Sequence[portrait.Card]) -> list[Panel]:
    panels = []
    with page.house_style():
        for curve in CURVES.values() if cards else ():
            figure = Figure(figsize=_SIZE)
            portrait.draw_curve(figure.add_axes((0.18, 0.15, 0.77, 0.78)), curve, cards)
            panels.append(Panel(curve.subject, portrait.finding(curve, cards), _encoded(figure)))
    return panels


def limits_chart(cards: Sequence[Card]) -> str | None:
    """Each card's limit against the size of the input. None if there is no curve."""
    if all(len(card.curve) < 2 for card in cards):
        return None
    with page.house_style():
        figure = Figure(figsize=_SIZE)
        axes = figure.add_axes((0.15, 0.15, 0.8, 0.83), xscale="log")
        few = len(cards) <= len(page.RUN_COLOURS)
        for index, card in enumerate(cards):
            colour, alpha, width, _ = page.pen_of(index, len(cards))
            sizes = [timing.bytes for timing in card.curve]
            speeds = [timing.gigabytes_per_s for timing in card.curve]
            axes.plot(sizes, speeds, color=colour, alpha=alpha, linewidth=width)
            if card.half_limit_bytes and card.gigabytes_per_s:
                half = card.half_limit_bytes, card.gigabytes_per_s / 2
                axes.plot(*half, "o", color=colour, alpha=alpha, markersize=7 if few else 4)
        axes.set(xlabel="Bytes moved (logarithmic)", ylabel="Limit (GB/s)", ylim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter("B"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.locator_params("x", numticks=5)
        axes.grid(axis="y")
        return _encoded(figure)
