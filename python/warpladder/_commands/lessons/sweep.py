"""Regions drawn from the output of docs/programs/memory_sweep.cu."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.measured import measured
from warpladder._commands.lessons.page import Page, table
from warpladder._commands.lessons.svg import Canvas, Point

_FLOAT_BYTES = 4
_LEFT, _RIGHT, _HEIGHT = 52, svg.WIDTH - 20, 220
_COLOURS = (svg.BLUE, svg.ORANGE, svg.GREEN, svg.PINK)


@dataclass(frozen=True)
class Row:
    multiprocessors: float
    warps: float
    loads: float
    multiply_adds: float
    bytes: float
    seconds: float

    @property
    def gigabytes_per_s(self) -> float:
        return self.bytes / self.seconds / 1e9

    @property
    def bytes_in_flight(self) -> float:
        """On one multiprocessor, at most."""
        return self.warps * 32 * self.loads * _FLOAT_BYTES

    @property
    def operations_per_byte(self) -> float:
        return 2 * self.multiply_adds / _FLOAT_BYTES

    @property
    def teraoperations_per_s(self) -> float:
        return self.operations_per_byte * self.gigabytes_per_s / 1e3


def _rows(test: str) -> list[Row]:
    rows = csv.DictReader(measured().outputs["memory_sweep"])
    chosen = (row for row in rows if row.pop("test") == test)
    return [Row(**{name: float(text) for name, text in row.items()}) for row in chosen]


def _latency_s() -> float:
    (chase,) = _rows("latency")
    return chase.seconds / (chase.bytes / _FLOAT_BYTES)


def _best_gigabytes_per_s() -> float:
    return max(row.gigabytes_per_s for row in _rows("in_flight"))


def _bytes_needed() -> float:
    """On one multiprocessor, by Little's law."""
    return _best_gigabytes_per_s() * 1e9 * _latency_s() / _rows("latency")[0].multiprocessors


class _Chart:
    """Both axes are logarithmic, and span the powers of their base that hold the points."""

    def __init__(self, title: str, points: Sequence[Point], x_label: str, y_label: str) -> None:
        self.canvas = canvas = Canvas(title)
        canvas.heading(y_label)
        xs, ys = ([math.log2(point[axis]) for point in points] for axis in (0, 1))
        self._x = math.floor(min(xs)), math.ceil(max(xs))
        self._y = math.floor(min(ys)), math.ceil(max(ys) + 0.1)
        self._bottom = canvas.y + 6 + _HEIGHT
        for power in range(self._y[0], self._y[1] + 1):
            _, y = self.at((1, 2**power))
            canvas.line((_LEFT, y), (_RIGHT, y), svg.IDLE)
            canvas.text(_LEFT - 8, y + 4, f"{2**power:,g}", svg.GREY, anchor="end")
        for power in range(self._x[0], self._x[1] + 1):
            x, _ = self.at((2**power, 1))
            canvas.text(x, self._bottom + 16, f"{2**power:,g}", svg.GREY, anchor="middle")
        canvas.y = self._bottom + 34
        canvas.text((_LEFT + _RIGHT) / 2, canvas.y, x_label, size=13, anchor="middle")

    def at(self, point: Point) -> Point:
        across, up = (
            (math.log2(value) - low) / (high - low)
            for value, (low, high) in zip(point, (self._x, self._y), strict=True)
        )
        return _LEFT + across * (_RIGHT - _LEFT), self._bottom - up * _HEIGHT

    def roof(self, knee: Point, slope: str, flat: str) -> None:
        """A bound that grows in proportion to x up to `knee`, and is level after it."""
        first = max(2.0 ** self._x[0], 2.0 ** self._y[0] * knee[0] / knee[1])
        start, top = self.at((first, knee[1] * first / knee[0])), self.at(knee)
        self.canvas.line(start, top, svg.INK, 1.5)
        self.canvas.line(top, (_RIGHT, top[1]), svg.INK, 1.5)
        middle = [0.3 * low + 0.7 * high for low, high in zip(start, top, strict=True)]
        self.canvas.text(middle[0] - 10, middle[1] - 6, slope, anchor="end")
        self.canvas.text(_RIGHT, top[1] - 11, flat, anchor="end")

    def saved(self, page: Page, name: str) -> str:
        path = page.path.with_name(f"{name}.svg")
        page.pictures[path] = self.canvas.document("docs/course/measured.json")
        return f"![{self.canvas.title}]({page.link(path)})"


def in_flight(page: Page, *, title: str) -> str:
    rows = _rows("in_flight")
    points = {row: (row.bytes_in_flight / 1024, row.gigabytes_per_s) for row in rows}
    chart = _Chart(title, [*points.values()], "KiB in flight on each multiprocessor", "GB/s")
    knee = _bytes_needed() / 1024, _best_gigabytes_per_s()
    chart.roof(knee, "bound by latency", "bound by bandwidth")
    loads = sorted({row.loads for row in rows})
    colours = dict(zip(loads, _COLOURS, strict=True))
    for row in sorted(rows, key=lambda row: -row.loads):  # the dots nest, since many coincide
        radius = 2.2 + 1.4 * loads.index(row.loads)
        chart.canvas.dot(*chart.at(points[row]), radius, colours[row.loads])
    chart.canvas.y += 6
    chart.canvas.note("Loads in flight in each thread:")
    chart.canvas.legend({f"{count:g}": colour for count, colour in colours.items()})

    cells = [
        [f"{warps:g}", *(f"{row.gigabytes_per_s:,.0f}" for row in rows if row.warps == warps)]
        for warps in sorted({row.warps for row in rows})
    ]
    header = ["warps on a multiprocessor", "1 load", *(f"{count:g} loads" for count in loads[1:])]
    caption = measured().caption(": GB/s, reading 2^28 floats")
    return f"{table(header, cells)}{caption}\n\n{chart.saved(page, 'in_flight')}"


def littles_law(_: Page) -> str:
    multiprocessors, needed = _rows("latency")[0].multiprocessors, _bytes_needed()
    rows = [
        ["latency of one load, with memory idle", f"{_latency_s() * 1e9:.0f} ns"],
        ["best bandwidth in the sweep", f"{_best_gigabytes_per_s():,.0f} GB/s"],
        ["their product", f"{needed * multiprocessors / 1024:,.0f} KiB"],
        [f"on each of {multiprocessors:g} multiprocessors", f"{needed / 1024:.1f} KiB"],
    ]
    return table(["", "measured"], rows) + measured().caption()


def roofline(page: Page, *, title: str) -> str:
    rows = _rows("roofline")
    points = [(row.operations_per_byte, row.teraoperations_per_s) for row in rows]
    chart = _Chart(title, points, "operations for each byte read", "10^12 operations a second")
    peak, bandwidth = max(y for _, y in points), max(row.gigabytes_per_s for row in rows)
    ridge = peak * 1e3 / bandwidth
    chart.roof((ridge, peak), "bound by memory", "bound by arithmetic")
    for point in points:
        chart.canvas.dot(*chart.at(point), 3.5, svg.BLUE)
    facts = (
        f". The slope is {bandwidth:,.0f} GB/s, the flat roof is {peak:.0f} times 10^12 operations "
        f"a second in f32, and they meet at {ridge:.0f} operations a byte"
    )
    return chart.saved(page, "roofline") + measured().caption(facts)
