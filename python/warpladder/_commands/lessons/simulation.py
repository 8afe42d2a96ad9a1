"""Each stage's counts and traces on its problem's "explain" input, each run at most once."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from pathlib import Path

from warpladder._catalog.stages import Stage
from warpladder._sim.report import Launch
from warpladder._sim.running import Settings
from warpladder._sim.stages import Outcome, run_stage
from warpladder._system import cmake
from warpladder._system.errors import UnusableError

_STEP_LIMIT = 10**8


@dataclass(frozen=True)
class Step:
    """One instruction of one warp; docs/reference/simulator.md describes the trace."""

    warp: int
    operation: str
    lanes: tuple[int, ...]
    memory: str
    width: int
    """In bytes, for each lane."""
    offsets: tuple[int, ...]
    sources: tuple[int, ...]
    cost: int
    """Sectors or wavefronts."""
    in_bulk_copy: bool = False


def steps_of(launch: Launch, *, whole: bool = True) -> list[Step]:
    """Branches are left out: where the compiler puts them is no part of a lesson."""
    if not launch.trace or (whole and launch.trace["truncated"]):
        raise UnusableError(f"the simulator has no whole trace of that block of {launch.name}")
    return [
        Step(
            warp=step["warp"],
            operation=step["operation"],
            lanes=tuple(step["lanes"]),
            memory=step.get("memory", ""),
            width=step.get("bytes", 0),
            offsets=tuple(step.get("offsets", ())),
            sources=tuple(step.get("sources", ())),
            cost=step.get("sectors") or step.get("wavefronts", 0),
            in_bulk_copy=step.get("bulk_copy", False),
        )
        for step in launch.trace["steps"]
        if step["operation"] != "branch"
    ]


@dataclass(frozen=True)
class Gpu:
    """The simulated one."""

    multiprocessors: int = 4
    order: str = "forward"


_USUAL = Gpu()


class Simulation:
    def __init__(self) -> None:
        self._outcomes: dict[tuple[str, int, Gpu], Outcome] = {}

    @cached_property
    def _program(self) -> Path:
        return cmake.build("simulator", ["warpladder_verify"]) / "bin" / "warpladder_verify"

    def outcome(self, stage: Stage, block: int = 0, gpu: Gpu = _USUAL) -> Outcome:
        key = stage.name, block, gpu
        if key not in self._outcomes:
            # Every setting is given, so that none comes from the environment.
            settings = Settings(gpu.order, gpu.multiprocessors, _STEP_LIMIT, trace_block=block)
            outcome = run_stage(self._program, "explain", stage, settings).outcomes[0]
            if outcome.status != "right" or outcome.findings:
                raise UnusableError(f"{stage.name} fails; see warpladder explain {stage.number}")
            self._outcomes[key] = outcome
        return self._outcomes[key]

    def main_launch(self, stage: Stage, block: int = 0, gpu: Gpu = _USUAL) -> Launch:
        """The first launch that has more than one thread."""
        launches = self.outcome(stage, block, gpu).launches
        return next((one for one in launches if prod(one.grid + one.block) > 1), launches[0])

    def blocks(self, stage: Stage, gpu: Gpu = _USUAL) -> int:
        return prod(self.main_launch(stage, 0, gpu).grid)

    def steps(self, stage: Stage, block: int = 0, gpu: Gpu = _USUAL) -> list[Step]:
        return steps_of(self.main_launch(stage, block, gpu))
