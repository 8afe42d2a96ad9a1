"""Runs a look-back on a line of tiles that is long enough to tell what it does.

With two tiles, any look-back is a chain, and with twenty, a warp that reads 32 words reads them
all. How many elements make enough tiles depends on the kernel, so the line grows for as long as a
target is missed and more tiles could change that.
"""

import math
from collections.abc import Callable

from warpladder._catalog.inputs import Input
from warpladder._commands.exercises.harness import Attempt, Harness
from warpladder._sim.report import flow
from warpladder._sim.running import Settings

ORDER = "together"

_SETTINGS = Settings(ORDER, counting=False, races=False, hand_overs=True)
# Twice what a warp looks at in one go, and four times what that order runs at once.
_TILES = 64
# If all the threads of a block look at once, they must still be a clear share of the line.
_TILES_PER_THREAD = 1.5
_MOST_STEPS = 100_000_000
_LONGEST_WITH_ONE_TILE = 100_000


def on_a_line(
    harness: Harness, line: Input, is_met: Callable[[Input, Attempt], bool]
) -> tuple[Input, Attempt]:
    """The last input that was tried, and how that went."""
    axis = line.shape.index(max(line.shape))
    attempt = harness.attempt([line], _SETTINGS)
    while not (attempt.findings or attempt.mistake):
        figures = flow(attempt.launches)
        tiles = figures["hand_overs"] + 1
        if is_met(line, attempt) if tiles > 1 else line.count > _LONGEST_WITH_ONE_TILE:
            break
        wanted = _TILES if tiles > 1 else 8
        if tiles >= _TILES * 3 / 4 and figures["most_readers"] > tiles / 2:
            threads = max(math.prod(launch.block) for launch in attempt.launches)
            wanted = math.ceil(_TILES_PER_THREAD * threads)
        steps = sum(launch.steps for launch in attempt.launches)
        times = min(wanted / tiles, _MOST_STEPS / max(1, steps))
        if times < 1.1:
            break
        longer = line.with_side(axis, math.ceil(line.shape[axis] * times / 16) * 16)
        further = harness.attempt([longer], _SETTINGS)
        if further.ran_too_long:
            break
        line, attempt = longer, further
    return line, attempt
