"""Pictures of what the warps of one block do, step by step."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from warpladder._commands.lessons import svg
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Step
from warpladder._commands.lessons.svg import LEFT, SPAN, Canvas
from warpladder._system.errors import UnusableError

_TREE_WORDS = 16
_STEP_KINDS = {
    "global_load": ("global load", svg.BLUE),
    "global_store": ("global store", svg.GREEN),
    "shared_load": ("shared memory", svg.ORANGE),
    "shared_store": ("shared memory", svg.ORANGE),
    "shuffle": ("shuffle", svg.PINK),
    "atomic": ("atomic", svg.RED),
    "barrier": ("block barrier", svg.INK),
}

Phase = dict[int, list[Step]]
"""By warp, the steps up to and including a block barrier."""


def _phases(trace: Sequence[Step]) -> list[Phase]:
    phases: defaultdict[int, Phase] = defaultdict(dict)
    passed: defaultdict[int, int] = defaultdict(int)
    for step in trace:
        phases[passed[step.warp]].setdefault(step.warp, []).append(step)
        passed[step.warp] += step.operation == "barrier"
    return [phases[number] for number in sorted(phases)]


def _additions(phase: Phase) -> list[tuple[int, int, int]]:
    """Each is a thread, a word that it read, and the other word that it then wrote."""
    found = []
    for warp, own in phase.items():
        words: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        for step in own:
            for lane, offset in zip(step.lanes, step.offsets, strict=False):
                words[step.operation, lane].add(offset // step.width)
        for lane in range(32):
            for target in words["shared_store", lane]:
                sources = words["shared_load", lane] - {target}
                found += [(32 * warp + lane, source, target) for source in sources]
    return sorted(found)


def tree(canvas: Canvas, page: Page) -> None:
    """The additions among the first words of shared memory, a level at a time."""
    cell = SPAN / _TREE_WORDS

    def row(alive: set[int]) -> None:
        for word in range(_TREE_WORDS):
            fill, ink = (svg.PALE_ORANGE, svg.INK) if word in alive else (svg.IDLE, svg.GREY)
            canvas.box(LEFT + word * cell, canvas.y, cell, 20, fill, svg.PAPER)
            canvas.text(LEFT + (word + 0.5) * cell, canvas.y + 14, word, ink, anchor="middle")
        canvas.y += 20

    canvas.y += 8
    row(set(range(_TREE_WORDS)))
    for phase in _phases(page.simulation.steps(page.stage())):
        additions = [one for one in _additions(phase) if max(one[1:]) < _TREE_WORDS]
        if not additions:
            continue
        top = canvas.y
        for _, source, target in additions:
            x = LEFT + (target + 0.5) * cell
            canvas.line((x, top), (x, top + 52), svg.BLUE, 1.3)
            canvas.line((LEFT + (source + 0.5) * cell, top), (x, top + 32), svg.BLUE, 1.3)
        for thread, _, target in additions:
            x = LEFT + (target + 0.5) * cell
            canvas.dot(x, top + 36, 10, svg.BLUE)
            canvas.text(x, top + 40, thread, svg.PAPER, anchor="middle", bold=True)
        canvas.y += 52
        row({target for _, _, target in additions})
    canvas.y += 4
    canvas.legend({"word of shared memory": svg.PALE_ORANGE, "thread that adds": svg.BLUE})
    canvas.note(f"Only the first {_TREE_WORDS} words are drawn. A barrier ends each level.")


def network(canvas: Canvas, page: Page, *, row_words: str = "") -> None:
    """A scan's additions among its first words, and what they make of an input of all ones.

    If the kernel takes turns with rows of `row_words` words, those are laid over each other.
    """
    cell = SPAN / _TREE_WORDS
    sums = [1] * _TREE_WORDS

    def row() -> None:
        for word, value in enumerate(sums):
            fill = svg.PALE_BLUE if value == word + 1 else svg.PALE_ORANGE
            canvas.box(LEFT + word * cell, canvas.y, cell, 18, fill, svg.PAPER)
            canvas.text(LEFT + (word + 0.5) * cell, canvas.y + 13, value, anchor="middle")
        canvas.y += 18

    canvas.y += 16
    for word in range(_TREE_WORDS):
        canvas.text(LEFT + (word + 0.5) * cell, canvas.y, word, svg.GREY, size=10, anchor="middle")
    canvas.y += 5
    row()
    levels = []
    for phase in _phases(page.simulation.steps(page.stage())):
        pairs = [one[1:] for one in _additions(phase)]
        if row_words:
            pairs = [(source % int(row_words), target % int(row_words)) for source, target in pairs]
        if level := [pair for pair in pairs if max(pair) < _TREE_WORDS]:
            levels.append(level)
    for level in levels:
        before = sums.copy()
        for source, target in level:
            x = LEFT + (target + 0.5) * cell
            canvas.line((x, canvas.y), (x, canvas.y + 32), svg.BLUE, 1.3)
            canvas.line((LEFT + (source + 0.5) * cell, canvas.y), (x, canvas.y + 24), svg.BLUE, 1.3)
            canvas.dot(x, canvas.y + 24, 4, svg.BLUE)
            sums[target] += before[source]
        canvas.y += 32
        row()
    canvas.heading(f"{sum(map(len, levels))} additions in {len(levels)} steps")
    canvas.legend({"finished": svg.PALE_BLUE, "not yet": svg.PALE_ORANGE, "addition": svg.BLUE})
    canvas.note(f"Slots 0 to {_TREE_WORDS - 1} of a tile, when every element is 1.")


def _runs(lanes: Sequence[int]) -> list[tuple[int, int]]:
    """Neighbouring lanes, as the first of them and their number."""
    groups = (list(group) for _, group in groupby(enumerate(lanes), lambda at: at[1] - at[0]))
    return [(group[0][1], len(group)) for group in groups]


def lanes(canvas: Canvas, page: Page, *stages: str) -> None:
    """Which threads store to shared memory between one barrier and the next."""
    left, span = LEFT + 48, SPAN - 48
    for stage in page.stages(stages):
        phases = _phases(page.simulation.steps(stage))
        warps = len(phases[0])
        width = span / warps
        levels = [
            {w: s.lanes for w, own in phase.items() for s in own if s.operation == "shared_store"}
            for phase in phases
        ]
        levels = [level for level in levels if level]
        turns = sum(len(level) for level in levels[1:])
        canvas.heading(f"Stage {stage.number}", f"{turns} warp turns in the tree")
        for warp in range(warps):
            x = left + (warp + 0.5) * width
            canvas.text(x, canvas.y + 9, f"warp {warp}", svg.GREY, size=11, anchor="middle")
        canvas.y += 14
        for number, level in enumerate(levels):
            canvas.text(LEFT, canvas.y + 11, f"level {number}" if number else "load", svg.GREY)
            for warp in range(warps):
                x, lane = left + warp * width, (width - 3) / 32
                fill = svg.PALE_ORANGE if warp in level else svg.IDLE
                canvas.box(x, canvas.y, width - 3, 13, fill)
                for first, count in _runs(level.get(warp, ())):
                    canvas.box(x + first * lane, canvas.y, count * lane, 13, svg.BLUE)
            canvas.y += 16
    canvas.legend(
        {"lane at work": svg.BLUE, "idle lane, busy warp": svg.PALE_ORANGE, "idle warp": svg.IDLE}
    )


def _timeline(trace: Sequence[Step], warps: int) -> list[tuple[int, int, str]]:
    """Each step's warp, column and operation. A barrier lines the warps up."""
    placed, start = [], 0
    for phase in _phases([step for step in trace if step.operation in _STEP_KINDS]):
        length = max(map(len, phase.values()))
        for warp, own in phase.items():
            for index, step in enumerate(own):
                column = start + (length - 1 if step.operation == "barrier" else index)
                placed.append((warp, column, step.operation))
        start += length
    return sorted(one for one in placed if one[0] < warps)


def steps(canvas: Canvas, page: Page, *blocks: str, warps: str = "8", first: str = "200") -> None:
    """Each warp's instructions in order. A block is a stage, or such as 10:last."""
    panels = {}
    for name in blocks or [stage.number for stage in page.stages([])]:
        number, _, block = name.partition(":")
        stage = page.stage(number)
        index = page.simulation.blocks(stage) - 1 if block == "last" else int(block or 0)
        timeline = _timeline(page.simulation.steps(stage, index), int(warps))
        label = f"Stage {stage.number}" + (f", block {index}" if block else "")
        panels[label] = [one for one in timeline if one[1] < int(first)]

    left = LEFT + 46
    columns = 1 + max(column for panel in panels.values() for _, column, _ in panel)
    width = min(24, (SPAN - 46) / columns)
    for label, panel in panels.items():
        canvas.heading(label)
        for warp, own in groupby(panel, lambda one: one[0]):
            canvas.text(LEFT, canvas.y + 11, f"warp {warp}", svg.GREY)
            for _, column, operation in own:
                x, colour = left + column * width, _STEP_KINDS[operation][1]
                if operation == "barrier":
                    canvas.box(x + width / 2 - 2, canvas.y - 1, 3, 15, colour)
                else:
                    canvas.box(x, canvas.y, width - 1, 13, colour)
            canvas.y += 15
    seen = {operation for panel in panels.values() for _, _, operation in panel}
    canvas.y += 4
    canvas.legend(dict(kind for operation, kind in _STEP_KINDS.items() if operation in seen))
    canvas.note("Program order runs left to right. Widths are not times.")


def shuffles(canvas: Canvas, page: Page, *, lane: str) -> None:
    """A warp's first five shuffles, and the values that reach one lane through them."""
    trace = page.simulation.steps(page.stage())
    rounds = [step for step in trace if step.warp == 0 and step.operation == "shuffle"][:5]
    if not rounds:
        raise UnusableError("this stage does not shuffle")
    needed = [{int(lane)}]
    for step in reversed(rounds):
        needed.insert(0, needed[0] | {step.sources[target] for target in needed[0]})

    left = LEFT + 26
    pitch = (SPAN - 26) / 32
    places = [left + (number + 0.5) * pitch for number in range(32)]
    canvas.y += 16
    canvas.text(LEFT, canvas.y, "lane", svg.GREY, size=11)
    for number in (*range(0, 32, 4), 31):
        canvas.text(places[number], canvas.y, number, svg.GREY, size=11, anchor="middle")
    top, drop = canvas.y + 12, 44
    for row, step in enumerate(rounds):
        y = top + row * drop
        distance = max(abs(source - target) for target, source in enumerate(step.sources))
        canvas.text(LEFT, y + drop / 2 + 4, distance, size=13, bold=True)
        for target in sorted(range(32), key=lambda target: target in needed[row + 1]):
            matters = target in needed[row + 1]
            for source in sorted({step.sources[target], target}):
                colour = (svg.BLUE if source == target else svg.PINK) if matters else svg.IDLE
                canvas.line((places[source], y), (places[target], y + drop), colour, 1.4)
    for row, alive in enumerate(needed):
        for number, x in enumerate(places):
            canvas.dot(x, top + row * drop, 4, svg.BLUE if number in alive else svg.RULE)
    canvas.y = top + len(rounds) * drop + 8
    canvas.legend({"own register": svg.BLUE, "shuffled in": svg.PINK})
    canvas.note(f"Colour marks what reaches lane {lane}. At the left: the distances.")
