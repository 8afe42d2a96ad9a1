"""A stage as an exercise: what the learner is given, and what is asked of them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from warpladder._catalog.inputs import Input
from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import Stage, find_stage
from warpladder._commands.exercises.goals import LIBRARY_RULES, LOOK_BACK, MANY_BLOCKS, Target
from warpladder._commands.exercises.measures import MEASURES
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown


@dataclass(frozen=True)
class Exercise:
    stage: Stage
    goal: str
    hints: tuple[str, ...]
    targets: tuple[Target, ...]
    counted: Input
    """The input on which the targets are measured."""
    may_call: str
    """How much of the library is allowed: "nothing", "helpers" or "kernels"."""
    checked_instead: str | None
    """For an idea that no count shows."""
    cap: int | None
    starts_from: str | None
    """The stage whose kernel the learner is given."""
    needs_sm: int
    """The oldest GPU that can run an answer, such as 90."""

    @property
    def starting_point(self) -> Path:
        if self.stage.is_hunt:
            return self.stage.kernel.with_name("suspect.cuh")
        before = self.starts_from
        return find_stage(before).kernel if before else self.stage.kernel.with_name("skeleton.cuh")


def _falling(count: int) -> range:
    return range(count, 0, -1)


def exercise_of(stage: Stage) -> Exercise:
    path = stage.kernel.with_name("stage.json")
    facts = json.loads(path.read_bytes())
    try:
        asked = facts["exercise"]
        targets = [Target(**target) for target in asked["targets"]]
        may_call = asked.get("may_call", "nothing")
        counted = find_problem(stage.problem).probes().counted
        if chosen := asked.get("counted_on"):
            counted = replace(
                counted, shape=tuple(chosen["shape"]), special=chosen.get("special", "")
            )
            if chosen.get("falling"):
                counted = replace(counted, about="falling values", values=_falling)
        if unknown := {target.measure for target in targets} - MEASURES.keys():
            raise ValueError(f"there is no measure named {min(unknown)}")
        if asked.get("looks_back"):
            if not find_problem(stage.problem).probes().lines:
                raise ValueError("it looks back, but its problem's probes have no `lines`")
            targets += LOOK_BACK
        if MANY_BLOCKS.measure not in {target.measure for target in targets}:
            targets.append(MANY_BLOCKS)
        return Exercise(
            stage=stage,
            goal=facts["goal"],
            hints=tuple(facts["hints"]),
            targets=(*LIBRARY_RULES[may_call], *targets),
            counted=counted,
            may_call=may_call,
            checked_instead=asked.get("checked_instead"),
            cap=facts.get("cap", {}).get("elements"),
            starts_from=asked.get("starts_from", stage.builds_on),
            needs_sm=asked.get("needs_sm", 0),
        )
    except (KeyError, TypeError, ValueError) as error:
        why = f"it needs {error}" if isinstance(error, KeyError) else error
        raise UnusableError(
            f"{shown(path)} describes no exercise: {why} (see docs/maintainers/adding-a-stage.md)"
        ) from error
