"""`warpladder start`, `check` and `hint`."""

import json
import shlex
import sys
import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path

from warpladder._catalog.assignments import Assignment, all_challenges
from warpladder._catalog.stages import Stage, all_hunts, all_stages
from warpladder._commands.exercises import (
    building,
    by_nvcc,
    checking,
    own_ladder,
    stage_counts,
    view,
)
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.document import document
from warpladder._commands.exercises.exercise import Exercise, exercise_of
from warpladder._commands.exercises.folder import DEFAULT, Work, fingerprint
from warpladder._commands.exercises.medals import medal_for
from warpladder._commands.exercises.report import Answer, Report
from warpladder._estimate.cards import Card, chosen_card
from warpladder._system import cmake, machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.paths import INSTALLED, shown
from warpladder._system.temporary import temporary_folder

_STATUS = {Answer.PASSED: 0, Answer.GOAL_UNCHECKED: 2, Answer.NOT_SIMULATED: 2}


def command_for(name: str, stage: Stage, folder: Path | None) -> str:
    flag = f" --folder {shlex.quote(str(folder))}" if folder else ""
    program = "warpladder" if INSTALLED else "./run_all.sh"
    return f"{program} {name} {shlex.quote(stage.number)}{flag}"


def starting_text(exercise: Exercise) -> str:
    if isinstance(exercise.stage, Assignment):
        return Source.read(exercise.starting_point).text
    task = f"Exercise {exercise.stage.number}. {exercise.goal}"
    heading = textwrap.fill(task, 100, initial_indent="// ", subsequent_indent="// ")
    return f"{heading}\n{Source.read(exercise.starting_point).text}"


def start(stage: Stage, folder: Path | None) -> int:
    exercise, work, console = exercise_of(stage), Work(folder or DEFAULT, stage), plain_console()
    if work.begin(starting_text(exercise)):
        given = f"a copy of stage {exercise.starts_from}" if exercise.starts_from else "a skeleton"
        given = "a kernel with one bug" if stage.is_hunt else given
        console.print(f"Edit {shown(work.kernel)}, which starts as {given}.\n")
    else:
        console.print(f"{shown(work.kernel)} is already there, and was left as it is.")
        console.print("To start afresh, rename it first.\n")
    view.show_task(exercise, console)
    if isinstance(stage, Assignment):
        work.note(assignment=str(stage.folder))
        console.print(f"The whole task is in {shown(stage.folder / 'README.md')}.")
    console.print(f"\nThen:   {command_for('check', stage, folder)}")
    console.print(f"Stuck?  {command_for('hint', stage, folder)}")
    console.print("Checking compiles that file and runs it, with your own rights.")
    return 0


def _announce_first_build(backend: cmake.Backend) -> None:
    if not cmake.has_been_used(backend):
        cmake.configure(backend)  # which may find that it cannot be built
        print(f"Building the checker for the {backend}, this once.", file=sys.stderr)


def _gpu_alone(exercise: Exercise, source: Source, why: str) -> Report:
    note = (
        "Only the GPU could be used. It shows wrong results, but neither races, stray accesses nor "
        f"the goal's counts; for those, {why}."
    )
    return Report(
        exercise, source, (), readings=checking.readings(exercise, source, {}), notes=(note,)
    )


def examine(exercise: Exercise, source: Source, device: int, card: Card | None = None) -> Report:
    """With whatever this machine has: the simulator, a GPU, or the one and then the other."""
    gpu = None if machine.why_no_gpu() else machine.gpu(device)
    if gpu is None or gpu.capability >= exercise.needs_sm:
        return _examine(exercise, source, device, gpu, card)
    report = _examine(exercise, source, device, None, card)
    note = f"It was not run on the {gpu.name}: this exercise needs sm_{exercise.needs_sm} or newer."
    return replace(report, notes=(*report.notes, note))


def _without_gpu(
    exercise: Exercise, source: Source, folder: Path, card: Card | None, *, has_gpu: bool
) -> Report:
    with by_nvcc.beside(exercise, source, card) as with_nvcc:
        try:
            _announce_first_build("simulator")
            builder = building.for_simulator(exercise.stage.problem)
        except cmake.MissingPackageError as error:
            if not has_gpu:
                raise
            return with_nvcc(_gpu_alone(exercise, source, str(error)))
        simulate = partial(
            checking.in_simulator, exercise, source, builder, folder, for_forecast=bool(card)
        )
        return with_nvcc(stage_counts.beside(exercise, builder, simulate))


def _examine(
    exercise: Exercise, source: Source, device: int, gpu: machine.Gpu | None, card: Card | None
) -> Report:
    with temporary_folder() as folder:
        report = _without_gpu(exercise, source, folder, card, has_gpu=gpu is not None)
        if gpu is None or report.nvcc_compiles is False:
            return report
        if report.fault and report.fault.may_be_valid_cuda:
            why = "keep to the simulator's subset of CUDA (see docs/reference/simulator.md)"
            report = replace(_gpu_alone(exercise, source, why), nvcc_compiles=report.nvcc_compiles)
        elif report.checked_on and report.answer is not Answer.PASSED:
            return report
        _announce_first_build("gpu")
        return checking.on_gpu(
            report, building.for_gpu(exercise.stage.problem), folder, device, gpu.name
        )


def _next_step(report: Report, folder: Path | None) -> str:
    stage = report.exercise.stage
    if report.answer not in (Answer.PASSED, Answer.GOAL_UNCHECKED):
        return f"Stuck?  {command_for('hint', stage, folder)}"
    lines, siblings = [], all_hunts() if stage.is_hunt else all_stages()
    if isinstance(stage, Assignment):
        siblings = {**all_challenges()} if stage.is_challenge else {}
        if (medal := medal_for(report)) and medal.name != "gold":
            lines.append(f"For a better medal:  {command_for('hint', stage, folder)}")
    elif stage.kernel.is_file():
        lines.append(f"Compare yours with {shown(stage.kernel)}.")
    later = [one for one in siblings.values() if one.name > stage.name]
    return "\n".join(
        [*lines, *(f"Next:  {command_for('start', one, folder)}" for one in later[:1])]
    )


def check(
    stage: Stage,
    folder: Path | None,
    file: Path | None,
    device: int,
    gpu: str | None,
    as_json: bool,
) -> int:
    exercise, work = exercise_of(stage), Work(folder or DEFAULT, stage)
    if file is None and not work.kernel.exists():
        begin = command_for("start", stage, folder)
        raise UnusableError(f"there is no {shown(work.kernel)} yet; begin with {begin}")
    report = examine(exercise, Source.read(file or work.kernel), device, chosen_card(gpu, device))
    if as_json:
        print(json.dumps(document(report), indent=1, allow_nan=False))
    else:
        console = plain_console()
        view.show_report(report, console)
        view.offer_replay(report, console)
        if file is None and (step := _next_step(report, folder)):
            console.print(step)
    if file is None:
        try:
            medal = medal_for(report)
            work.note(
                answer=report.answer.name.lower(),
                **(
                    {"medal": medal.marked if medal else ""}
                    if stage.name in all_challenges()
                    else {}
                ),
                checked_sha256=fingerprint(report.source.text),
                **own_ladder.fields_for(report),
            )
        except UnusableError as error:  # the answer stands, even in a folder that is read-only
            print(f"warpladder: the answer was not saved: {error}", file=sys.stderr)
    return _STATUS.get(report.answer, 1)


def hint(stage: Stage, folder: Path | None) -> int:
    exercise, work, console = exercise_of(stage), Work(folder or DEFAULT, stage), plain_console()
    total, before = len(exercise.hints), max(work.progress().get("hints_shown", 0), 0)
    now = min(before + 1, total)
    work.note(hints_shown=now)
    for number, text in enumerate(exercise.hints[:now], start=1):
        view.say(f"Hint {number} of {total}: {text}", console, "dim" if number <= before else "")
    if before >= total:
        is_shown = stage.kernel.is_file() and not isinstance(stage, Assignment)
        answer = f" One answer is in {shown(stage.kernel)}." * is_shown
        console.print(f"There are no {'more' if total else 'hints'}.{answer}")
    return 0
