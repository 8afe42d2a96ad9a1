"""The picture of something going wrong: one possible order of events, as a lesson tells it."""

import re
import textwrap

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._system.errors import UnusableError

_EVENT = re.compile(r"(?P<column>[1-9])(?P<wrong>!?) (?P<words>.+)")
_LETTER_WIDTH = 6.3


def story(page: Page, actors: str, *events: str, title: str) -> str:
    """`actors` is such as "Warp 0|Warp 1". An event is "2 reads" or, if wrong, "2! reads"."""
    names = actors.split("|")
    width = SPAN / len(names)
    canvas = Canvas(title)
    canvas.y += 18
    for column, name in enumerate(names):
        canvas.text(LEFT + (column + 0.5) * width, canvas.y, name, anchor="middle", bold=True)
    canvas.y += 6
    canvas.line((LEFT, canvas.y), (LEFT + SPAN, canvas.y))
    for event in events:
        parts = _EVENT.fullmatch(event)
        if not parts or int(parts["column"]) > len(names):
            raise UnusableError(f"{event!r} does not start with a column from 1 to {len(names)}")
        lines = textwrap.wrap(parts["words"], int((width - 16) / _LETTER_WIDTH))
        x = LEFT + (int(parts["column"]) - 1) * width
        fill, edge = (svg.PALE_ORANGE, svg.RED) if parts["wrong"] else (svg.PALE_BLUE, None)
        canvas.box(x + 2, canvas.y + 5, width - 4, 15 * len(lines) + 9, fill, edge)
        canvas.y += 6
        for line in lines:
            canvas.y += 15
            canvas.text(x + 9, canvas.y, line)
        canvas.y += 8
    canvas.y += 4
    canvas.note("One order that things can happen in, from the top down.")
    path = page.stage().kernel.with_name("story.svg")
    page.pictures[path] = canvas.document("the events that the lesson lists")
    return f"![{title}]({path.name})"
