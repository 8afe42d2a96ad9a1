"""What every chart shares: colours, names, the text above and below it, and how it is saved."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from warpladder._catalog.problems import described
from warpladder._catalog.stages import all_stages
from warpladder._catalog.variants import LIBRARY, LIMIT, common_peer_label
from warpladder._results import Results
from warpladder._results.ladder import Ladder
from warpladder._system.output import replacing
from warpladder._views.wording import plural, recorded_text, setup_text, size_text

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
VERMILION = "#D55E00"
INK = "#1A1A1A"
MUTED = "#595959"
GREY = "#A6A6A6"
FAINT = "#E6E6E6"
# One for each run: the same hues, darkened where a white letter has to be read on them.
RUN_COLOURS = (BLUE, "#B84E00", "#00795A", "#A8497F", "#8A6500", "#4D4D4D")

# Layout is in inches and fixed, which is several times quicker than matplotlib's layout engines.
WIDTH = 10.0
MARGIN = 0.25
NAMES_WIDTH = 2.65

_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10.5,
    "grid.color": FAINT,
    "savefig.dpi": 110,
    "svg.fonttype": "none",
    "svg.hashsalt": "warpladder",
    "text.color": INK,
    "text.parse_math": False,
}
_NAMES = {LIBRARY: "Library", LIMIT: "Measured limit"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Source:
    """Where a chart's figures come from."""

    gpu: str
    setup: str
    warnings: tuple[str, ...]
    l2_bytes: float


@dataclass(frozen=True)
class Page:
    figure: Figure
    bottom: float
    """Inches from the lower edge to the space left free for axes."""

    def axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        across, up = self.figure.get_size_inches()
        return self.figure.add_axes(
            (left / across, (self.bottom + bottom) / up, width / across, height / up)
        )


class Pen(NamedTuple):
    colour: str
    alpha: float
    width: float
    dot: float
    """The size of a point's mark. Zero in a crowd."""


def pen_of(index: int, runs: int) -> Pen:
    """For the curve of one run among several. Past the colours, they are a pale crowd."""
    if runs > len(RUN_COLOURS):
        return Pen(BLUE, 0.25, 1, 0)
    # Thinner as they are laid on top, so that equal curves all stay in sight.
    above = runs - 1 - index
    return Pen(RUN_COLOURS[index], 1, 1.7 + 0.5 * above, 4 + 3.5 * above**0.5)


def source_of(results: Results, ladder: Ladder, *, recorded: bool) -> Source:
    warnings = [recorded_text(results)] if recorded else []
    if not results.complete:
        warnings.append("The run did not finish.")
    case = (ladder.problem, ladder.element_type)
    if failed := sum(row.failed for row in results.rows if (row.problem, row.element_type) == case):
        warnings.append(f"No figure is shown for {plural(failed, 'failed case')}.")
    return Source(
        results.gpu, setup_text(results, ladder.problem), tuple(warnings), results.l2_bytes
    )


@contextmanager
def house_style() -> Iterator[None]:
    """Starts from the defaults, so that a user's matplotlibrc cannot change the output."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def name_of(variant: str, problem: str = "") -> str:
    """The problem is needed only for a peer that is its own."""
    if stage := all_stages().get(variant):
        return clipped(f"{stage.number} {stage.title}", 28)
    label = described(problem).peers.get(variant) or common_peer_label(variant)
    return clipped(label or _NAMES.get(variant, variant), 24)


def subject_of(variant: str, problem: str = "") -> str:
    """The name as a sentence would have it."""
    stage = all_stages().get(variant)
    return f"Stage {stage.number}" if stage else name_of(variant, problem)


def raised(text: str) -> str:
    """Writes 2^28 with a raised exponent."""
    return re.sub(r"\^([0-9]+)", lambda power: power[1].translate(_SUPERSCRIPTS), text)


def size_label(shape: str) -> str:
    return raised(size_text(shape)).replace("x", "\N{MULTIPLICATION SIGN}")


def new_page(
    title: str, subtitle: str, warnings: Sequence[str], footnotes: Sequence[str], height: float
) -> Page:
    """A figure with its text in place and `height` inches free between header and footnotes."""

    def lines(text: str, columns: int) -> list[str]:
        return textwrap.wrap(text, columns, max_lines=4, placeholder="…")

    header = [
        *((line, 14.0, "bold", INK) for line in lines(title, 76)),
        *((line, 10.5, "normal", MUTED) for line in lines(subtitle, 112)),
        *((line, 10.5, "bold", VERMILION) for line in lines(" ".join(warnings), 100)),
    ]
    footer = [(line, 8.5, "normal", MUTED) for note in footnotes for line in lines(note, 142)]
    leading = 1.5 / 72
    header_height, footer_height = (
        sum(size * leading for _, size, _, _ in block) for block in (header, footer)
    )
    bottom = MARGIN / 2 + footer_height
    total = bottom + height + header_height + MARGIN
    figure = Figure(figsize=(WIDTH, total))
    for block, top in ((header, total - MARGIN / 2), (footer, bottom)):
        for line, size, weight, colour in block:
            top -= size * leading
            figure.text(MARGIN / WIDTH, top / total, line, size=size, weight=weight, color=colour)
    return Page(figure, bottom)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Row 0 is at the top."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def label_bar(axes: Axes, text: str, end: float, row: float, size: float = 10) -> None:
    axes.annotate(text, (end, row), (4, 0), textcoords="offset points", va="center", size=size)


def write(figure: Figure, out: Path, name: str) -> list[Path]:
    """With no date or version inside, so that the same results give the same bytes."""
    svg, png = out / f"{name}.svg", out / f"{name}.png"
    with replacing(svg) as draft:
        figure.savefig(draft, format="svg", metadata={"Date": None, "Creator": None})
    with replacing(png) as draft:
        figure.savefig(draft, format="png", metadata={"Software": None})
    return [svg, png]
