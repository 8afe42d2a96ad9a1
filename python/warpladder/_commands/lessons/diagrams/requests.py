"""Pictures of single requests: one instruction of one warp, against the memory that it touches."""

import re
from collections import Counter
from itertools import pairwise

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Step, steps_of
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural

_SECTOR = 32
_LANE_PITCH = SPAN / 32
_PICK = re.compile(r"((?P<stage>\d+):)?(?P<operation>[a-z_]+)(:(?P<nth>\d+))?(\s+(?P<label>.+))?")


def _request(page: Page, pick: str, block: str = "0", launch: str = "first") -> tuple[str, Step]:
    """A pick is [STAGE:]OPERATION[:N], then perhaps a label: the block's Nth such request."""
    parts = _PICK.fullmatch(pick)
    if not parts:
        raise UnusableError(f"{pick!r} is not [STAGE:]OPERATION[:N], such as 02:shared_store:1")
    stage = page.stage(parts["stage"] or "")
    if launch == "last":
        trace = steps_of(page.simulation.outcome(stage, int(block)).launches[-1])
    elif launch == "first":
        trace = page.simulation.steps(stage, int(block))
    else:
        raise UnusableError(f"the launch must be first or last, not {launch!r}")
    matching = [step for step in trace if step.operation == parts["operation"] and step.offsets]
    nth = int(parts["nth"] or 0)
    if nth >= len(matching):
        raise UnusableError(f"the block makes only {len(matching)} requests such as {pick!r}")
    step = sorted(matching, key=lambda step: step.warp)[nth]
    return parts["label"] or step.operation.replace("_", " "), step


def _cost(step: Step) -> str:
    if step.operation == "atomic" and not step.cost:
        addresses = len(set(step.offsets))
        return f"{plural(len(step.lanes), 'lane')}, {addresses} address{'es' * (addresses > 1)}"
    return plural(step.cost, "sector" if step.operation.startswith("global") else "wavefront")


def _sector_places(step: Step) -> dict[int, float]:
    """Where each touched sector starts, in sector widths. A gap stands for any distance."""
    touched = sorted({offset // _SECTOR for offset in step.offsets})
    places = {touched[0]: 0.0}
    for before, sector in pairwise(touched):
        places[sector] = places[before] + (1 if sector == before + 1 else 1.3)
    return places


def sectors(
    canvas: Canvas, page: Page, *picks: str, block: str = "0", launch: str = "first"
) -> None:
    """Lanes above, and below them the 32-byte sectors that their request touches, to one scale."""
    requests = [_request(page, pick, block, launch) for pick in picks]
    width = SPAN / max([4, *(max(_sector_places(step).values()) + 1 for _, step in requests)])
    byte = width / _SECTOR
    for label, step in requests:
        canvas.heading(label, _cost(step))
        places = _sector_places(step)
        left = LEFT + (SPAN - width * (max(places.values()) + 1)) / 2
        top, bottom = canvas.y + 6, canvas.y + 52
        colour = svg.RED if step.operation == "atomic" else svg.BLUE
        for place in places.values():
            canvas.box(left + place * width, bottom, width, 24, svg.PALE_ORANGE, svg.INK)
        for lane, offset in zip(step.lanes, step.offsets, strict=True):
            x = left + places[offset // _SECTOR] * width + offset % _SECTOR * byte
            used = step.width * byte
            start = LEFT + (lane + 0.5) * _LANE_PITCH, top
            canvas.line(start, (x + used / 2, bottom + 4), colour)
            canvas.box(x + 0.5, bottom + 4, max(1.5, used - 1), 16, colour)
        for lane in range(32):
            fill = colour if lane in step.lanes else svg.RULE
            canvas.dot(LEFT + (lane + 0.5) * _LANE_PITCH, top, 4, fill)
        canvas.y = bottom + 30
    wanted = svg.RED if all(step.operation == "atomic" for _, step in requests) else svg.BLUE
    canvas.legend({"32-byte sector": svg.PALE_ORANGE, "bytes that a lane wants": wanted})
    canvas.note("The dots are the 32 lanes of one warp.")


def banks(canvas: Canvas, page: Page, *picks: str) -> None:
    """Each lane stacked on the bank that it needs. A row is one wavefront."""
    for label, step in (_request(page, pick) for pick in picks):
        canvas.heading(f"{label}: {plural(len(step.lanes), 'lane')}", _cost(step))
        lanes_at = dict(zip((offset // 4 for offset in step.offsets), step.lanes, strict=True))
        rows = max(Counter(word % 32 for word in lanes_at).values())
        floor = canvas.y + rows * 14
        heights: Counter[int] = Counter()
        for bank in range(32):
            canvas.box(
                LEFT + bank * _LANE_PITCH, canvas.y, _LANE_PITCH - 1, rows * 14 - 1, svg.IDLE
            )
        for word, lane in lanes_at.items():
            bank = word % 32
            heights[bank] += 1
            x, y = LEFT + bank * _LANE_PITCH, floor - heights[bank] * 14
            canvas.box(x, y, _LANE_PITCH - 1, 13, svg.BLUE if heights[bank] == 1 else svg.RED)
            canvas.text(x + 6, y + 10, lane, svg.PAPER, size=9, anchor="middle")
        for bank in (*range(0, 32, 4), 31):
            x = LEFT + bank * _LANE_PITCH + 6
            canvas.text(x, floor + 11, bank, svg.GREY, size=11, anchor="middle")
        canvas.y = floor + 14
    canvas.legend({"lane served at once": svg.BLUE, "lane that waits": svg.RED})
    canvas.note("Each column is one of the 32 banks.")


def _window(canvas: Canvas, x: float, step: Step, pitch: int, rows: int) -> float:
    """The top left corner of a matrix with `pitch` elements to a row. Returns its lower edge."""
    cell = 6.25
    top = canvas.y + 40
    canvas.box(x, top, 32 * cell, rows * cell, svg.IDLE)
    cells = [divmod(offset // step.width, pitch) for offset in step.offsets]
    if any(row >= rows or column >= 32 for row, column in cells):
        raise UnusableError("that request lies outside the corner that is drawn")
    if step.operation.startswith("global"):
        per_sector = _SECTOR // step.width
        for row, sector in sorted({(row, column // per_sector) for row, column in cells}):
            at = x + sector * per_sector * cell
            canvas.box(at, top + row * cell, per_sector * cell, cell, svg.ORANGE)
    for row, column in cells:
        canvas.box(x + column * cell, top + row * cell, cell, cell, svg.BLUE)
    for row in range(rows + 1):
        canvas.line((x, top + row * cell), (x + 32 * cell, top + row * cell), svg.PAPER, 0.7)
    for column in range(33):
        at = x + column * cell
        canvas.line((at, top), (at, top + rows * cell), svg.PAPER, 0.7)
    return top + rows * cell


def matrix(canvas: Canvas, page: Page, *picks: str, pitch: str = "32", rows: str = "32") -> None:
    """Requests two abreast, each on a corner of its matrix. `pitch` is for shared memory."""
    columns = int(page.simulation.outcome(page.stage()).shape.split("x")[-1])
    requests = [_request(page, pick) for pick in picks]
    for index, (label, step) in enumerate(requests):
        x = LEFT + index % 2 * (SPAN - 200)
        canvas.text(x, canvas.y + 18, label, size=13)
        canvas.text(x, canvas.y + 34, _cost(step), size=13, bold=True)
        in_shared = step.operation.startswith("shared")
        bottom = _window(canvas, x, step, int(pitch) if in_shared else columns, int(rows))
        if index % 2 or index + 1 == len(requests):
            canvas.y = bottom + 4
    legend = {"element that a lane wants": svg.BLUE}
    if any(s.operation.startswith("global") and s.cost > s.width for _, s in requests):
        legend["rest of its sector"] = svg.ORANGE
    canvas.legend(legend)
    canvas.note("Each picture is one instruction of one warp.")
