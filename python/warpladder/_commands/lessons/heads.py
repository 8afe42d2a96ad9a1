"""The picture of a scan with head flags, worked out step by step for the given lengths."""

from itertools import accumulate

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._system.errors import UnusableError

_MOST_ELEMENTS = 16
_ROW, _DROP = 18, 34


def _row(canvas: Canvas, sums: list[int], has_head: list[bool]) -> None:
    cell = SPAN / len(sums)
    for place, (value, flag) in enumerate(zip(sums, has_head, strict=True)):
        x = LEFT + place * cell
        canvas.box(x, canvas.y, cell, _ROW, svg.ORANGE if flag else svg.PALE_BLUE, svg.PAPER)
        canvas.text(x + cell / 2, canvas.y + 13, value, anchor="middle")
    canvas.y += _ROW


def heads(page: Page, *lengths: str, title: str) -> str:
    if not all(one.isdigit() for one in lengths):
        raise UnusableError("heads takes the segments' lengths, as in `heads 3 1 7`")
    offsets = list(accumulate(map(int, lengths), initial=0))
    count = offsets[-1]
    if not 0 < count <= _MOST_ELEMENTS:
        raise UnusableError(f"this picture has room for 1 to {_MOST_ELEMENTS} elements")
    sums, has_head = [1] * count, [place in offsets for place in range(count)]
    middles = [LEFT + (place + 0.5) * SPAN / count for place in range(count)]

    canvas = Canvas(title)
    canvas.y += 8
    _row(canvas, sums, has_head)
    for distance in (1 << step for step in range((count - 1).bit_length())):
        # From the right, so that each place still finds its neighbour as the last step left it.
        for place in reversed(range(distance, count)):
            start, end = (middles[place - distance], canvas.y), (middles[place], canvas.y + 26)
            canvas.line(start, end, svg.IDLE if has_head[place] else svg.BLUE, 1.3)
            if not has_head[place]:
                canvas.line((end[0], canvas.y), (end[0], canvas.y + _DROP), svg.BLUE, 1.3)
                canvas.dot(*end, 4, svg.BLUE)
                sums[place] += sums[place - distance]
                has_head[place] = has_head[place - distance]
        canvas.y += _DROP
        _row(canvas, sums, has_head)
    canvas.y += 4
    canvas.legend({"has a head": svg.ORANGE, "has none yet": svg.PALE_BLUE, "addition": svg.BLUE})
    canvas.note(
        f"Every element is 1, and the lengths are {', '.join(lengths)}. "
        "A pale line is a sum that a head turns away."
    )
    path = page.stage().kernel.with_name("heads.svg")
    page.pictures[path] = canvas.document("the lengths in its lesson")
    return f"![{title}]({path.name})"
