"""Pictures of asynchronous copies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Gpu, Step, steps_of
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._system.errors import UnusableError


@dataclass
class _Stay:
    """A tile in a slot. Times are the barriers that the block has passed."""

    memory: str
    start: int
    end: int
    copied_at: int
    used_at: set[int] = field(default_factory=set)


def _stays(trace: Sequence[Step]) -> list[_Stay]:
    stays: list[_Stay] = []
    time = 0
    for step in (one for one in trace if one.warp == 0):
        time += step.operation == "barrier"
        if not step.operation.startswith("shared"):
            continue
        first, end = step.offsets[0], step.offsets[-1] + step.width
        if not step.in_bulk_copy:
            homes = [s for s in stays if s.memory == step.memory and s.start <= first < s.end]
            if homes:
                homes[-1].used_at.add(time)
        elif stays and (stays[-1].copied_at, stays[-1].end) == (time, first):
            stays[-1].end = end
        else:
            stays.append(_Stay(step.memory, first, end, time))
    return stays


def ring(canvas: Canvas, page: Page) -> None:
    """What each slot of block 0 holds as time goes by, for as long as the trace lasts."""
    stage = page.stage()
    launch = page.simulation.main_launch(stage, 0, Gpu(1, stage.order or "forward"))
    stays = _stays(steps_of(launch, whole=False))
    times = 1 + max((at for stay in stays for at in stay.used_at), default=-1)
    if not times:
        raise UnusableError(f"block 0 of {stage.name} uses no bulk copy")
    left = LEFT + 44
    unit = (SPAN - 44) / times
    canvas.y += 8
    for number, start in enumerate(sorted({stay.start for stay in stays})):
        canvas.text(LEFT, canvas.y + 13, f"slot {number}", svg.GREY)
        canvas.box(left, canvas.y, SPAN - 44, 18, svg.IDLE)
        own = [one for one in stays if one.start == start and one.copied_at < times]
        for stay in own:
            first = min(stay.used_at, default=times)
            last = times if stay is own[-1] else max(stay.used_at, default=times)
            spans = [(stay.copied_at, first, svg.ORANGE), (first, last, svg.PALE_BLUE)]
            for begin, end, fill in spans + [(at, at + 1, svg.BLUE) for at in sorted(stay.used_at)]:
                canvas.box(left + begin * unit, canvas.y, (end - begin) * unit, 18, fill)
        canvas.y += 22
    canvas.legend(
        {"empty": svg.IDLE, "filling": svg.ORANGE, "in use": svg.BLUE, "waiting": svg.PALE_BLUE}
    )
    canvas.note("Time runs to the right, by one step at each barrier of block 0.")
