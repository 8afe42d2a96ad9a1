"""A stage or an assignment as an exercise: what the learner is given, and what is asked of them."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probes
from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import Stage, find_stage
from warpladder._commands.exercises.counted_run import Runs
from warpladder._commands.exercises.goals import LIBRARY_RULES, LOOK_BACK, MANY_BLOCKS, Target
from warpladder._commands.exercises.measures import MEASURES
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown

if TYPE_CHECKING:  # it needs NumPy, which a stage's check would wait for in vain
    from warpladder._assignments.problem import Problem


@dataclass(frozen=True)
class Exercise:
    stage: Stage
    goal: str
    hints: tuple[str, ...]
    targets: tuple[Target, ...]
    probes: Probes = field(compare=False)
    may_call: str
    """How much of the library is allowed: "nothing", "helpers" or "kernels"."""
    starting_point: Path
    checked_instead: str | None = None
    """For an idea that no count shows."""
    cap: int | None = None
    starts_from: str | None = None
    """The stage whose kernel the learner is given."""
    needs_sm: int = 0
    """The oldest GPU that can run an answer, such as 90."""
    must_define: str = ""
    """An assignment's `solve`, as it is declared."""

    @property
    def counted(self) -> Input:
        """The input on which the targets are measured."""
        return self.probes.counted


def _starting_point(stage: Stage, before: str | None) -> Path:
    """An exported course has no stage's kernel, and gives each exercise a copy as start.cuh."""
    if before and not (stage.is_hunt or (stage.folder / "start.cuh").is_file()):
        return find_stage(before).kernel
    paths = (stage.folder / name for name in ("start.cuh", "suspect.cuh"))
    return next(filter(Path.is_file, paths), stage.folder / "skeleton.cuh")


def _falling(count: int) -> range:
    return range(count, 0, -1)


def exercise_of(stage: Stage) -> Exercise:
    return _of_assignment(stage) if isinstance(stage, Assignment) else _of_stage(stage)


def _task_in(page: Path) -> str:
    """The first paragraph that is no heading."""
    text = re.sub(r"(?m)^(?:#.*|.+\n[=-]{3,}\s*)$", "", page.read_text("utf-8-sig", "replace"))
    return " ".join(re.split(r"\n\s*\n", text.strip())[0].split())


def _asked_in(problem: "Problem") -> tuple[str, list[Target]]:
    names = problem.script.names
    may_call, asked = names.get("may_call", "helpers"), names.get("targets", {})
    if not isinstance(may_call, str) or may_call not in LIBRARY_RULES:
        raise problem.mistake(f"`may_call` must be one of {', '.join(map(repr, LIBRARY_RULES))}")
    usable = [name for name, one in MEASURES.items() if one.runs is not Runs.ALONG_LINES]
    usable.remove("mentions")
    try:
        targets = [
            Target(name, least and float(least), most and float(most))
            for name, (least, most) in asked.items()
        ]
    except (AttributeError, TypeError, ValueError):
        raise problem.mistake(
            '`targets` must give each measure its least and most, as in {"launches": (None, 1)}'
        ) from None
    if unknown := [one.measure for one in targets if one.measure not in usable]:
        raise problem.mistake(f"there is no measure {unknown[0]!r}; there are {', '.join(usable)}")
    return may_call, targets


def _of_assignment(assignment: Assignment) -> Exercise:
    from warpladder._assignments.problem import Problem
    from warpladder._assignments.signature import declaration_of

    problem = Problem.read(assignment.folder)
    may_call, targets = _asked_in(problem)
    return Exercise(
        stage=assignment,
        goal=_task_in(assignment.folder / "README.md"),
        hints=problem.hints,
        targets=(*LIBRARY_RULES[may_call], *targets),
        probes=problem.probes,
        may_call=may_call,
        starting_point=assignment.folder / "start.cu",
        must_define=declaration_of(problem.solve),
    )


def _of_stage(stage: Stage) -> Exercise:
    path = stage.folder / "stage.json"
    facts = json.loads(path.read_bytes())
    try:
        asked = facts["exercise"]
        targets = [Target(**target) for target in asked["targets"]]
        may_call = asked.get("may_call", "nothing")
        starts_from = asked.get("starts_from", stage.builds_on)
        probes = find_problem(stage.problem).probes()
        counted = probes.counted
        if chosen := asked.get("counted_on"):
            counted = replace(
                counted, shape=tuple(chosen["shape"]), special=chosen.get("special", "")
            )
            if chosen.get("falling"):
                counted = replace(counted, about="falling values", values=_falling)
        if unknown := {target.measure for target in targets} - MEASURES.keys():
            raise ValueError(f"there is no measure named {min(unknown)}")
        if asked.get("looks_back"):
            if not probes.lines:
                raise ValueError("it looks back, but its problem's probes have no `lines`")
            targets += LOOK_BACK
        if MANY_BLOCKS.measure not in {target.measure for target in targets}:
            targets.append(MANY_BLOCKS)
        return Exercise(
            stage=stage,
            goal=facts["goal"],
            hints=tuple(facts["hints"]),
            targets=(*LIBRARY_RULES[may_call], *targets),
            probes=replace(probes, counted=counted),
            may_call=may_call,
            checked_instead=asked.get("checked_instead"),
            cap=facts.get("cap", {}).get("elements"),
            starting_point=_starting_point(stage, starts_from),
            starts_from=starts_from,
            needs_sm=asked.get("needs_sm", 0),
        )
    except (KeyError, TypeError, ValueError) as error:
        why = f"it needs {error}" if isinstance(error, KeyError) else error
        raise UnusableError(
            f"{shown(path)} describes no exercise: {why} (see docs/maintainers/adding-a-stage.md)"
        ) from error
