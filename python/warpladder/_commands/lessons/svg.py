"""A small SVG writer. Nothing is measured, so no font or library can change the bytes."""

import math
import textwrap
from collections.abc import Mapping
from html import escape

SIGNATURE = "<!-- Drawn by `warpladder lessons`"
# Narrow, so that the text can still be read at the width of a phone.
WIDTH = 440
LEFT = 12
SPAN = WIDTH - 2 * LEFT
_SCALE = 1.3

# Okabe and Ito's colours, which survive colour blindness.
BLUE, ORANGE, GREEN, RED, PINK = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
PALE_BLUE, PALE_ORANGE = "#cfe5f3", "#fbe3b8"
INK, GREY, RULE, IDLE, PAPER = "#1f2328", "#59636e", "#c3cad1", "#eceff2", "#ffffff"

Point = tuple[float, float]


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _pairs(*points: Point) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


class Canvas:
    """Grows downwards: `y` is where the next part starts. Its own paper suits any page colour."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.y = 8.0
        self._parts: list[str] = []
        for line in textwrap.wrap(title, 48):
            self.y += 18
            self.text(LEFT, self.y, line, size=14, bold=True)
        self.y += 6

    def _add(self, tag: str, content: str = "", **attributes: float | str | None) -> None:
        listed = "".join(
            f' {name.replace("_", "-")}="{value if isinstance(value, str) else _number(value)}"'
            for name, value in attributes.items()
            if value is not None
        )
        self._parts.append(f"<{tag}{listed}>{content}</{tag}>" if content else f"<{tag}{listed}/>")

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, edge: str | None = None
    ) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, fill=fill, stroke=edge)

    def dot(self, x: float, y: float, radius: float, fill: str) -> None:
        self._add("circle", cx=x, cy=y, r=radius, fill=fill)

    def line(self, start: Point, end: Point, colour: str = RULE, weight: float = 1) -> None:
        self._add("path", d=f"M{_pairs(start, end)}", stroke=colour, stroke_width=weight)

    def arrow(self, start: Point, end: Point, colour: str, bend: Point | None = None) -> None:
        """Straight, or curved towards `bend`."""
        via = bend or start
        length = math.dist(via, end)
        along = (end[0] - via[0]) / length, (end[1] - via[1]) / length
        x, y = end[0] - 6 * along[0], end[1] - 6 * along[1]
        path = f"M{_pairs(start)} Q{_pairs(via, (x, y))}"
        self._add("path", d=path, stroke=colour, stroke_width=1.3, fill="none")
        wings = [(x + side * along[1], y - side * along[0]) for side in (-3, 3)]
        self._add("polygon", points=_pairs(end, *wings), fill=colour)

    def text(
        self,
        x: float,
        y: float,
        words: object,
        colour: str = INK,
        *,
        size: float = 12,
        anchor: str | None = None,
        bold: bool = False,
    ) -> None:
        weight = "bold" if bold else None
        safe = escape(str(words), quote=False)
        self._add(
            "text",
            safe,
            x=x,
            y=y,
            fill=colour,
            font_size=size,
            font_weight=weight,
            text_anchor=anchor,
        )

    def heading(self, words: str, on_right: str = "") -> None:
        self.y += 18
        self.text(LEFT, self.y, words, size=13)
        if on_right:
            self.text(LEFT + SPAN, self.y, on_right, size=13, anchor="end", bold=True)
        self.y += 8

    def note(self, words: str) -> None:
        for line in textwrap.wrap(words, 64):
            self.y += 15
            self.text(LEFT, self.y, line, GREY)

    def legend(self, colours: Mapping[str, str]) -> None:
        x = math.inf
        for label, colour in colours.items():
            width = 30 + 6.8 * len(label)
            if x + width > WIDTH + 8:
                x, self.y = LEFT, self.y + 18
            self.box(x, self.y - 10, 11, 11, colour, RULE)
            self.text(x + 15, self.y, label, GREY)
            x += width
        self.y += 2

    def document(self, source: str = "the simulator's trace") -> str:
        height = math.ceil(self.y) + 12
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
                f'width="{WIDTH * _SCALE:.0f}" height="{height * _SCALE:.0f}" role="img" '
                'font-family="Helvetica, Arial, sans-serif">',
                f"{SIGNATURE} from {source}. -->",
                f"<title>{escape(self.title)}</title>",
                f'<rect x=".5" y=".5" width="{WIDTH - 1}" height="{height - 1}" rx="6" '
                f'fill="{PAPER}" stroke="{RULE}"/>',
                *self._parts,
                "</svg>\n",
            ]
        )
