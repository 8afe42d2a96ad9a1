"""`warpladder start`, `check`, `hint` and `progress`."""

import json
import shlex
import sys
import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.table import Column
from rich.text import Text

from warpladder._catalog.stages import Stage, all_exercises, all_hunts, all_stages
from warpladder._commands.exercises import (
    building,
    by_nvcc,
    checking,
    own_ladder,
    stage_counts,
    view,
)
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.checking import Answer, Report
from warpladder._commands.exercises.document import document
from warpladder._commands.exercises.exercise import Exercise, exercise_of
from warpladder._commands.exercises.folder import DEFAULT, Work, fingerprint
from warpladder._estimate.cards import Card, chosen_card
from warpladder._system import cmake, machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.paths import INSTALLED, shown
from warpladder._system.temporary import temporary_folder
from warpladder._views.wording import plain_table

_STATUS = {Answer.PASSED: 0, Answer.GOAL_UNCHECKED: 2, Answer.NOT_SIMULATED: 2}


def _command(name: str, stage: Stage, folder: Path | None) -> str:
    flag = f" --folder {shlex.quote(str(folder))}" if folder else ""
    program = "warpladder" if INSTALLED else "./run_all.sh"
    return f"{program} {name} {stage.number}{flag}"


def starting_text(exercise: Exercise) -> str:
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
    console.print(f"\nThen:   {_command('check', stage, folder)}")
    console.print(f"Stuck?  {_command('hint', stage, folder)}")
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
        return f"Stuck?  {_command('hint', stage, folder)}"
    siblings = all_hunts() if stage.is_hunt else all_stages()
    later = [one for one in siblings.values() if one.name > stage.name]
    compare = f"Compare yours with {shown(report.exercise.stage.kernel)}."
    return compare + (f"\nNext:  {_command('start', later[0], folder)}" if later else "")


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
        begin = _command("start", stage, folder)
        raise UnusableError(f"there is no {shown(work.kernel)} yet; begin with {begin}")
    report = examine(exercise, Source.read(file or work.kernel), device, chosen_card(gpu, device))
    if as_json:
        print(json.dumps(document(report), indent=1, allow_nan=False))
    else:
        console = plain_console()
        view.show_report(report, console)
        view.offer_replay(report, console)
        if file is None:
            console.print(_next_step(report, folder))
    if file is None:
        try:
            answer = report.answer.name.lower()
            work.note(
                answer=answer,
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
        console.print(f"There are no more. One answer is in {shown(exercise.stage.kernel)}.")
    return 0


def _state(work: Work) -> Text:
    if not work.kernel.is_file():
        return Text("not started", "dim")
    record = work.progress()
    answer = Answer.__members__.get(record.get("answer", "").upper())
    if answer is None:
        return Text("started")
    edited = record.get("checked_sha256") != fingerprint(Source.read(work.kernel).text)
    return Text(answer.value + ("; edited since" if edited else ""), view.STYLES.get(answer, "red"))


def progress(folder: Path | None) -> int:
    if folder and not folder.is_dir():
        raise UnusableError(f"there is no folder {folder}")
    columns = [Column(name) for name in ("problem", "stage", "state", "hints")]
    table, console = plain_table("Exercises", columns), plain_console()
    left, problem, trouble, records = [], "", [], {}
    for stage in all_exercises().values():
        work = Work(folder or DEFAULT, stage)
        try:
            records[stage] = work.progress()
            state, hints = _state(work), records[stage].get("hints_shown")
        except UnusableError as error:
            state, hints = Text("unreadable", "red"), None
            trouble.append(str(error))
        if state.plain != Answer.PASSED.value:
            left.append(work)
        group = "bug hunts" if stage.is_hunt else stage.problem
        heading, problem = group if group != problem else "", group
        table.add_row(heading, stage.name, state, str(hints or ""))
    console.print(table)
    own_ladder.show(records, console)
    unsolved = {work.stage.name for work in left}
    stages, hunts = (
        f"{len(names.keys() - unsolved)} of {len(names)}" for names in (all_stages(), all_hunts())
    )
    console.print(f"\n{stages} passed, and {hunts} bug hunts.")
    if left:
        work = next((one for one in left if one.kernel.exists()), left[0])
        verb = "check" if work.kernel.exists() else "start"
        console.print(f"Next:  {_command(verb, work.stage, folder)}")
    if trouble:
        raise UnusableError(trouble[0])
    return 0
