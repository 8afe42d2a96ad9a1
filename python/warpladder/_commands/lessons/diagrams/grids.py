"""Pictures of whole launches: how blocks share the input, and how much each launch moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.counts import check_name, tally
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Gpu, Step
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._results import elements_in
from warpladder._sim.stages import Outcome
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural


def _element_bytes(outcome: Outcome) -> int:
    return int(outcome.element_type[1:]) // 8


def _stretches(trace: Sequence[Step]) -> list[tuple[int, int]]:
    """The runs of input bytes that a block reads, in the order that its first warp meets them."""
    loads = [step for step in trace if step.operation == "global_load"]
    # The input is what it reads most of.
    most_read = Counter(step.memory for step in loads).most_common(1)
    loads = [step for step in loads if step.memory == most_read[0][0]]
    runs: list[tuple[int, int]] = []
    for start, end in sorted({(at, at + step.width) for step in loads for at in step.offsets}):
        if runs and start <= runs[-1][1]:
            start = runs.pop()[0]
        runs.append((start, end))
    visits = [step.offsets[0] for step in sorted(loads, key=lambda step: step.warp)]
    return sorted(runs, key=lambda run: [run[0] <= at < run[1] for at in visits].index(True))


def walk(
    canvas: Canvas, page: Page, *, elements: str = "", sms: str = "1", order: str = "forward"
) -> None:
    """What each block reads of the input, on a GPU with few multiprocessors."""
    stage, gpu = page.stage(), Gpu(int(sms), order)
    outcome = page.simulation.outcome(stage, 0, gpu)
    count = int(elements) if elements else elements_in(outcome.shape)
    size = count * _element_bytes(outcome)
    left, span = LEFT + 52, SPAN - 52
    canvas.y += 16
    canvas.text(left, canvas.y, "element 0", svg.GREY)
    canvas.text(left + span, canvas.y, f"{count - 1:,}", svg.GREY, anchor="end")
    canvas.y += 6
    every = []
    for block in range(page.simulation.blocks(stage, gpu)):
        canvas.text(LEFT, canvas.y + 12, f"block {block}", svg.GREY)
        canvas.box(left, canvas.y, span, 16, svg.IDLE)
        trace = page.simulation.steps(stage, block, gpu)
        for trip, (start, end) in enumerate(_stretches(trace), start=1):
            if end <= size:
                x, width = left + span * start / size, span * (end - start) / size
                every.append((x, width))
                canvas.box(x, canvas.y, width, 16, svg.BLUE)
                if width > 9:
                    middle = x + width / 2
                    canvas.text(middle, canvas.y + 12, trip, svg.PAPER, size=11, anchor="middle")
        canvas.y += 19
    canvas.y += 4
    canvas.text(LEFT, canvas.y + 12, "all", bold=True)
    canvas.box(left, canvas.y, span, 16, svg.IDLE)
    for x, width in every:
        canvas.box(x, canvas.y, width, 16, svg.BLUE, svg.PAPER if width > 9 else svg.BLUE)
    canvas.y += 20
    canvas.note(f"Blue is what a block reads, on a simulated GPU of {plural(int(sms), 'SM')}.")


@dataclass(frozen=True)
class _Tile:
    corner: tuple[int, int]
    end: tuple[int, int]
    slots: frozenset[int]
    """The published totals that it touches, its own among them."""


def _tile(trace: Sequence[Step], columns: int, element_bytes: int) -> _Tile:
    ticket = next(step for step in trace if step.operation == "atomic")
    stores = [s for s in trace if s.operation == "global_store" and s.memory != ticket.memory]
    first = min(min(step.offsets) for step in stores) // element_bytes
    last = max(max(step.offsets) + step.width for step in stores) // element_bytes - 1
    row, column = divmod(last, columns)
    # The totals are published in the same allocation as the ticket counter.
    published = (step for step in trace if step.memory == ticket.memory and step != ticket)
    slots = frozenset(offset for step in published for offset in step.offsets)
    return _Tile(divmod(first, columns), (row + 1, column + 1), slots)


def tiles(canvas: Canvas, page: Page, *, tile: str = "-1") -> None:
    """The tiles of a look-back scan, and those whose totals one of them reads."""
    stage = page.stage()
    outcome = page.simulation.outcome(stage)
    rows, columns = map(int, f"1x{outcome.shape}".split("x")[-2:])
    traces = (page.simulation.steps(stage, block) for block in range(page.simulation.blocks(stage)))
    # The simulator starts blocks in order here, so a block's number is its ticket.
    found = [_tile(trace, columns, _element_bytes(outcome)) for trace in traces]
    if not -len(found) <= int(tile) < len(found):
        raise UnusableError(f"there are only {len(found)} tiles")
    target = found[int(tile)]
    # Only later tiles read a total, so the first tile to touch it is the one that published it.
    owners = {slot: one for one in reversed(found) for slot in one.slots}
    publishers = {owners[slot] for slot in target.slots}
    sources = [one for one in found if one in publishers and one != target]

    top = canvas.y + (64 if rows == 1 else 8)
    across, down = SPAN / columns, 34 if rows == 1 else SPAN / columns

    def centre(one: _Tile) -> svg.Point:
        y = top + (one.corner[0] + one.end[0]) / 2 * down * (rows > 1)
        return LEFT + (one.corner[1] + one.end[1]) / 2 * across, y

    for number, one in enumerate(found):
        (row, column), (end_row, end_column) = one.corner, one.end
        fill = svg.ORANGE if one == target else svg.PALE_BLUE if one in sources else svg.IDLE
        x, y = LEFT + column * across, top + row * down
        canvas.box(x, y, (end_column - column) * across, (end_row - row) * down, fill, svg.GREY)
        canvas.text(x + 13, y + 21, number, size=13, anchor="middle")
    end = centre(target)
    for one in sources:
        x, y = centre(one)
        canvas.dot(x, y, 2.5, svg.BLUE)
        if rows == 1:
            bend = (x + end[0]) / 2, y - 14 - (end[0] - x) / 4
        else:
            bend = (x + end[0]) / 2 + (end[1] - y) / 5, (y + end[1]) / 2 + (end[0] - x) / 5
        canvas.arrow((x, y), end, svg.BLUE, bend)
    canvas.y = top + rows * down + 4
    canvas.legend({"tile that looks back": svg.ORANGE, "tile whose totals it reads": svg.PALE_BLUE})
    canvas.note("Each tile is one block's work, numbered by its ticket.")


def traffic(canvas: Canvas, page: Page, *stages: str) -> None:
    """The sectors that each launch reads and writes, end to end."""
    colours = {"global_load_sectors": svg.BLUE, "global_store_sectors": svg.GREEN}
    bars = {
        stage: [tally([launch]) for launch in page.simulation.outcome(stage).launches]
        for stage in page.stages(stages)
    }
    sums = {stage: sum(one[name] for one in bar for name in colours) for stage, bar in bars.items()}
    gaps = max(3, *(len(bar) - 1 for bar in bars.values()))
    scale = (SPAN - 4 * gaps) / max(sums.values())
    for stage, bar in bars.items():
        canvas.heading(f"{stage.number} {stage.title}", f"{sums[stage] * 32 / 1024:,.0f} KiB")
        x: float = LEFT
        for number, counted in enumerate(bar, start=1):
            start = x
            for name, colour in colours.items():
                canvas.box(x, canvas.y, counted[name] * scale, 22, colour)
                x += counted[name] * scale
            if x - start > 50:
                canvas.text(start, canvas.y + 35, f"launch {number}", svg.GREY, size=11)
            x += 4
        canvas.y += 38
    canvas.legend({"read": svg.BLUE, "written": svg.GREEN})
    canvas.note("Sectors that the warps ask for, before any cache.")


def rounds(canvas: Canvas, page: Page, *stages: str, kernel: str, count: str) -> None:
    """One count for each launch of a kernel, all on one scale."""
    check_name(count)
    series = {
        stage: [
            tally([launch])[count]
            for launch in page.simulation.outcome(stage).launches
            if kernel in launch.name
        ]
        for stage in page.stages(stages)
    }
    highest = max((value for values in series.values() for value in values), default=0)
    if not highest:
        raise UnusableError(f"no launch of {kernel} has any {count}")
    for stage, values in series.items():
        width = min(60, SPAN / max(1, len(values)))
        canvas.heading(f"{stage.number} {stage.title}", plural(len(values), "round"))
        floor = canvas.y + 16 + 80 * max(values, default=0) / highest
        for number, value in enumerate(values):
            x, height = LEFT + number * width, 80 * value / highest
            canvas.box(x, floor - height, width * 0.8, height, svg.BLUE)
            if width > 40:
                canvas.text(x + width * 0.4, floor - height - 4, f"{value:,}", anchor="middle")
            elif number == 0:
                canvas.text(x, floor - height - 4, f"{value:,}")
        canvas.line((LEFT, floor), (LEFT + SPAN, floor), svg.GREY)
        canvas.y = floor + 4
    canvas.note(f"A bar is one round's {count.replace('_', ' ')}, in {kernel}.")
