"""Bandwidth across aspect ratios, for matrices of about one size."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from warpladder._catalog.variants import LIMIT
from warpladder._results import elements_in, sides_of
from warpladder._results.ladder import Ladder
from warpladder._views.charts import page
from warpladder._views.charts.lines import Line, draw_lines, line_page
from warpladder._views.charts.page import Source, size_label, subject_of
from warpladder._views.wording import number_text

_SIZE_TOLERANCE = 1.1


def _shapes(ladder: Ladder) -> dict[float, str]:
    """By the logarithm of columns over rows. Of two nearly equal shapes, the headline one stays."""
    size = elements_in(ladder.shape)
    sides = len(sides_of(ladder.shape))  # a batch differs from a matrix in more than its shape
    timed = {
        one for curve in ladder.curves.values() for one in curve if len(sides_of(one)) == sides
    }
    shapes: dict[float, str] = {}
    for shape in sorted(timed, key=lambda shape: (shape != ladder.shape, shape)):
        if size / _SIZE_TOLERANCE < elements_in(shape) < size * _SIZE_TOLERANCE:
            rows, columns = sides_of(shape)[-2:]
            shapes.setdefault(round(math.log2(columns / rows)), shape)
    return dict(sorted(shapes.items()))


def finding(ladder: Ladder, shapes: list[str]) -> str:
    subject = ladder.top or next(iter(ladder.curves))
    name = subject_of(subject, ladder.problem)
    limits = (ladder.compare(subject, LIMIT, shape) for shape in shapes)
    if shares := [limit.gain for limit in limits if limit]:
        least = int(round(100 * min(shares), 6))  # a lower bound is rounded down
        return f"{name} keeps {least}% of the limit or more at every shape"
    peak = max(timing.gigabytes_per_s for timing in ladder.curves[subject].values())
    return f"{name} peaks at {number_text(peak)} GB/s"


def _number_peaks(axes: Axes, ladder: Ladder, lines: list[Line]) -> None:
    """The early stages all end near zero, where their names cannot be told apart."""
    early = {rung.variant for rung in ladder.stages} - {ladder.top}
    numbers: dict[tuple[float, int], list[str]] = {}
    band = axes.get_ylim()[1] / 30
    for line in lines:
        if line.variant in early:
            peak, power = max(zip(line.bandwidths, line.powers, strict=True))
            numbers.setdefault((power, round(peak / band)), []).append(
                line.variant.partition("_")[0]
            )
    for (power, level), names in numbers.items():
        label = axes.text(power, level * band, "\n".join(names), ha="center", va="center", size=9)
        label.set(zorder=9, bbox={"boxstyle": "round,pad=0.15", "fc": "white", "ec": page.BLUE})


def aspects_chart(ladder: Ladder, source: Source) -> Figure | None:
    shapes = _shapes(ladder) if ladder.is_matrix else {}
    lines = []
    for variant, curve in ladder.curves.items():
        timed = {power: curve[shape] for power, shape in shapes.items() if shape in curve}
        if speeds := {power: one.gigabytes_per_s for power, one in timed.items() if one.bytes}:
            lines.append(Line(variant, list(speeds), list(speeds.values())))
    if len(shapes) < 2 or not lines:
        return None
    subtitle = (
        f"Bandwidth of {ladder.problem} over about {elements_in(ladder.shape):,} "
        f"{ladder.element_type} elements, by shape; higher is faster"
    )
    title = finding(ladder, list(shapes.values()))
    sheet, axes, height = line_page(title, subtitle, source, lines, footer=1.2)
    labels = [size_label(shape) for shape in shapes.values()]
    axes.set_xticks(list(shapes), labels, rotation=30, ha="right", size=9.5)
    axes.set_xlim(min(shapes) - 1, max(shapes) + 1)
    axes.set_xlabel("Rows by columns, from tall to wide (aspect ratio, logarithmic)")
    draw_lines(axes, ladder, lines, height)
    _number_peaks(axes, ladder, lines)
    return sheet.figure
