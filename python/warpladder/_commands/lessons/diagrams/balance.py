"""The picture of load balance: how many elements each lane has to take."""

from collections import Counter
from math import prod

from warpladder._catalog.stages import Stage
from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import steps_of
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas

_WARPS = 4
_HEIGHT = 76
_GAP = 8


def _loads(page: Page, stage: Stage) -> list[list[int]]:
    """By warp and lane, in the first block of the widest launch. It reads most of the input."""
    launches = page.simulation.outcome(stage).launches
    trace = steps_of(max(launches, key=lambda one: prod(one.grid)))
    loads = [step for step in trace if step.operation == "global_load"]
    words = Counter(memory for memory, _ in {(s.memory, at) for s in loads for at in s.offsets})
    ((elements, _),) = words.most_common(1)
    taken = Counter((s.warp, lane) for s in loads if s.memory == elements for lane in s.lanes)
    return [[taken[warp, lane] for lane in range(32)] for warp in range(_WARPS)]


def balance(canvas: Canvas, page: Page, *stages: str) -> None:
    """A bar for each lane. A warp runs for as long as its tallest bar."""
    width = (SPAN - _GAP * (_WARPS - 1)) / _WARPS
    for stage in page.stages(stages):
        warps = _loads(page, stage)
        most = max(map(max, warps))
        busy = sum(map(sum, warps)) / (32 * sum(map(max, warps)))
        canvas.heading(f"Stage {stage.number}: up to {most} elements a lane", f"{busy:.0%} at work")
        floor, step = canvas.y + _HEIGHT, _HEIGHT / most
        for warp, lanes in enumerate(warps):
            left = LEFT + warp * (width + _GAP)
            canvas.box(left, canvas.y, width, _HEIGHT, svg.IDLE)
            canvas.box(left, floor - max(lanes) * step, width, max(lanes) * step, svg.PALE_ORANGE)
            for lane, count in enumerate(lanes):
                x, height = left + lane * width / 32, count * step
                canvas.box(x, floor - height, width / 32 - 0.6, height, svg.BLUE)
            canvas.text(left + width / 2, floor + 13, f"warp {warp}", svg.GREY, anchor="middle")
        canvas.y = floor + 16
    canvas.legend(
        {"lane at work": svg.BLUE, "idle lane, busy warp": svg.PALE_ORANGE, "warp done": svg.IDLE}
    )
    canvas.note("Each bar is a lane, and its height is the elements that it loads.")
