"""The picture of a kernel that reduces a matrix along its rows and down its columns at once."""

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Gpu
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._results import sides_of
from warpladder._system.errors import UnusableError

_COLOURS = (svg.BLUE, svg.ORANGE, svg.GREEN, svg.PINK)
_GPU = Gpu(multiprocessors=1)
_ROWS_SHOWN = 10
_PITCH = 17
_LEFT, _WIDTH = LEFT + 56, SPAN - 56 - 96


def _block_of_each_row(page: Page, blocks: int, rows: int) -> dict[int, int]:
    """The input is what a block reads first."""
    reads: dict[int, int] = {}
    for block in range(blocks):
        steps = page.simulation.steps(page.stage(), block, _GPU)
        loads = [one for one in steps if one.operation == "global_load"]
        for load in (one for one in loads if one.memory == loads[0].memory):
            reads |= {at + load.width: block for at in load.offsets}
    row_bytes = max(reads) // rows
    return {(end - 1) // row_bytes: block for end, block in reads.items()}


def _bar(canvas: Canvas, name: str, colour: str, on_right: str = "") -> None:
    canvas.text(LEFT, canvas.y + 11, name, svg.GREY)
    canvas.box(_LEFT, canvas.y, _WIDTH, _PITCH - 3, colour)
    if on_right:
        right, middle = _LEFT + _WIDTH, canvas.y + 7
        canvas.arrow((right + 4, middle), (right + 28, middle), colour)
        canvas.text(right + 33, canvas.y + 11, on_right, svg.GREY)
    canvas.y += _PITCH


def _downwards(canvas: Canvas, words: str) -> None:
    for place in range(4):
        x = _LEFT + _WIDTH * (place + 0.5) / 4
        canvas.arrow((x, canvas.y + 2), (x, canvas.y + 22), svg.INK)
    canvas.y += 22
    canvas.heading(words)


def directions(canvas: Canvas, page: Page) -> None:
    """Which block takes each row, and what becomes of the sums down the columns."""
    rows, _ = sides_of(page.simulation.outcome(page.stage(), 0, _GPU).shape)
    blocks = page.simulation.blocks(page.stage(), _GPU)
    if blocks > len(_COLOURS):
        raise UnusableError(f"this picture has room for {len(_COLOURS)} blocks, not {blocks}")
    owners = _block_of_each_row(page, blocks, rows)

    canvas.heading("Along: a block adds up each row that it takes")
    for row in range(min(rows, _ROWS_SHOWN)):
        _bar(canvas, f"row {row}", _COLOURS[owners[row]], "two means")
    _downwards(canvas, "Down: it keeps two sums for each column, and stores them last")
    for block in range(blocks):
        _bar(canvas, f"block {block}", _COLOURS[block])
    _downwards(canvas, "A second launch adds up the blocks' sums")
    _bar(canvas, "total", svg.GREY)
    canvas.note(
        f"The first {min(rows, _ROWS_SHOWN)} of {rows} rows, on a GPU that holds {blocks} blocks. "
        "A row has the colour of its block."
    )
