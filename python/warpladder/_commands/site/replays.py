"""Each stage's replay, for its lesson."""

import sys
from concurrent.futures import ThreadPoolExecutor

from warpladder._catalog.stages import Stage, all_stages
from warpladder._commands.explain import replay
from warpladder._commands.explain.subject import of_outcome
from warpladder._sim.running import Settings
from warpladder._sim.stages import run_stage
from warpladder._system import cmake, machine, paths

FILE = "replay.html"

_COMES_BEFORE = "\n## What the simulator counts\n"
_SECTION = f"""
## Step through it

<details><summary>Show the replay</summary>

This replays one block of the solution, a step of one warp at a time. It is easier to read
<a href="{FILE}">on a page of its own</a>.

{replay.frame(src=FILE)}

</details>
"""


def with_replay(lesson: str) -> str:
    before, heading, after = lesson.partition(_COMES_BEFORE)
    return before + _SECTION + heading + after


def pages() -> dict[str, str]:
    """By the stage's name. There are none in an exported copy, or without the simulator."""
    if paths.EXPORTED:
        return {}
    try:
        print("Simulating each stage for its replay, which at first takes a while.", flush=True)
        program = cmake.build("simulator", ["warpladder_verify"]) / "bin" / "warpladder_verify"
    except cmake.MissingPackageError as error:
        print(f"The lessons will have no replays: {error}", file=sys.stderr)
        return {}

    def page(stage: Stage) -> str:
        result = run_stage(program, "explain", stage, Settings("forward", replay_block=0))
        return replay.page(of_outcome(stage, result.outcomes[0]))

    with ThreadPoolExecutor(machine.cores()) as pool:
        return dict(zip(all_stages(), pool.map(page, all_stages().values()), strict=True))
