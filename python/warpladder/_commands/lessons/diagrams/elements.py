"""Pictures of what becomes of single elements: how often they are read, and where they go."""

from collections import defaultdict
from itertools import groupby

from warpladder._catalog.stages import Stage
from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import steps_of
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._results import sides_of
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural

_BLOCK_COLOURS = (svg.BLUE, svg.ORANGE, svg.GREEN, svg.PINK)
_ORDINALS = ("first", "second", "third")


def _readers(page: Page, stage: Stage, columns: int) -> dict[int, list[int]]:
    """For each column of the first row, the block behind each read of it."""
    readers = defaultdict(list)
    for block in range(page.simulation.blocks(stage)):
        loads = [
            one for one in page.simulation.steps(stage, block) if one.operation == "global_load"
        ]
        # The input is what a block reads first.
        read = [
            at // one.width for one in loads if one.memory == loads[0].memory for at in one.offsets
        ]
        if not read or min(read) >= columns:
            break
        for column in read:
            readers[column].append(block)
    return readers


def passes(canvas: Canvas, page: Page, *stages: str) -> None:
    """The first row of the input, once for each time that a part of it is read."""
    left, span, blocks = LEFT + 78, SPAN - 78, 1
    for stage in page.stages(stages):
        columns = sides_of(page.simulation.outcome(stage).shape)[-1]
        readers = _readers(page, stage, columns)
        reads = sum(map(len, readers.values())) / columns
        canvas.heading(
            f"{stage.number} {stage.title}", f"{reads:g} read{'s' * (reads != 1)} of each"
        )
        for time in range(max(map(len, readers.values()))):
            name = f"{_ORDINALS[time]} read" if time < len(_ORDINALS) else f"read {time + 1}"
            canvas.text(LEFT, canvas.y + 12, name, svg.GREY)
            canvas.box(left, canvas.y, span, 16, svg.IDLE)
            start = 0
            for reader, run in groupby(readers[column][time:][:1] for column in range(columns)):
                length = len(list(run))
                for block in reader:
                    colour, blocks = (
                        _BLOCK_COLOURS[block % len(_BLOCK_COLOURS)],
                        max(blocks, block + 1),
                    )
                    canvas.box(
                        left + span * start / columns, canvas.y, span * length / columns, 16, colour
                    )
                start += length
            canvas.y += 19
    canvas.legend(
        {f"block {block}": colour for block, colour in enumerate(_BLOCK_COLOURS[:blocks])}
    )
    canvas.note(f"Each bar is the same row of {plural(columns, 'element')}.")


def ranks(canvas: Canvas, page: Page) -> None:
    """The last launch's first scatter: which lanes keep their element, and where each goes."""
    trace = steps_of(page.simulation.outcome(page.stage()).launches[-1])
    stores = (one for one in trace if one.operation == "global_store" and len(one.lanes) > 1)
    if not (step := min(stores, key=lambda one: one.warp, default=None)):
        raise UnusableError("this stage's last launch scatters nothing")
    pitch = SPAN / 32

    def cell(place: int, y: float, words: object, *, used: bool) -> None:
        canvas.box(LEFT + place * pitch, y, pitch - 1, 16, svg.BLUE if used else svg.IDLE)
        colour = svg.PAPER if used else svg.GREY
        canvas.text(LEFT + place * pitch + 6, y + 12, words, colour, size=9, anchor="middle")

    canvas.heading("Each lane's flag, from lane 0", f"{len(step.lanes)} of 32 kept")
    top, bottom = canvas.y, canvas.y + 72
    places = [offset // step.width for offset in step.offsets]
    for lane in range(32):
        cell(lane, top, int(lane in step.lanes), used=lane in step.lanes)
        cell(lane, bottom, lane if lane in places else "", used=lane in places)
    for lane, place in zip(step.lanes, places, strict=True):
        canvas.line(
            (LEFT + lane * pitch + 6, top + 16), (LEFT + place * pitch + 6, bottom), svg.BLUE
        )
    canvas.y = bottom + 20
    canvas.note("Below is the output. An element's place is the number of ones to its left.")
