"""A learner's exercise file, which has no main(): the checker's harness calls its `launch`."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from warpladder._catalog.inputs import Input
from warpladder._catalog.stages import Stage, all_exercises
from warpladder._commands.exercises import building, checking, headline, stage_counts
from warpladder._commands.exercises.building import Builder, Source
from warpladder._commands.exercises.exercise import Exercise, exercise_of
from warpladder._commands.exercises.folder import assignment_of
from warpladder._commands.exercises.harness import ORDERS, Attempt, Harness
from warpladder._commands.exercises.report import Fault
from warpladder._commands.explain import by_nvcc
from warpladder._commands.explain.speed import speed_of
from warpladder._commands.explain.subject import Base, Explanation
from warpladder._estimate.cards import Card
from warpladder._sim.running import Settings
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import Verdict
from warpladder._system.paths import shown
from warpladder._system.temporary import temporary_folder

_JOB = re.compile(r'^\s*#\s*include\s*["<](\w+/job\.hpp)[">]', re.MULTILINE)
_HEADING = re.compile(r"// Exercise (\w\d)\.")
_MOST_ELEMENTS_REPLAYED = 1 << 20
_STEPS_OF_A_KNOWN_HANG = 2_000_000


def stage_of(path: Path) -> Stage | None:
    """None for a file that is no exercise."""
    if assignment := assignment_of(path):
        return assignment
    text = path.read_text("utf-8-sig", errors="replace")
    job = _JOB.search(text)
    fitting = [
        one
        for one in all_exercises().values()
        if job and job[1] in exercise_of(one).starting_point.read_text("utf-8")
    ]
    if not fitting:
        return None
    for name in (path.parent.name, *_HEADING.findall(text), path.stem):
        for stage in fitting:
            if name.partition("_")[0] == stage.number:
                return stage
    problems = sorted({stage.problem for stage in fitting})
    if len(problems) > 1:
        raise UnusableError(
            f"{shown(path)} could answer {', '.join(problems)}; name its exercise with --stage"
        )
    return fitting[0]


@contextmanager
def _built(
    exercise: Exercise, source: Source, builder: Builder
) -> Iterator[tuple[Harness, Verdict]]:
    with temporary_folder() as folder:
        program, verdict = by_nvcc.build_exercise(exercise, source, builder, folder)
        yield Harness(program), verdict


def _explanation(exercise: Exercise, source: Source, given: Input, attempt: Attempt) -> Explanation:
    wrong = attempt.mistake
    failure = f"The result is wrong: got {wrong.got}, expected {wrong.expected}." if wrong else None
    case = f"{exercise.stage.problem}/{given.type}/{given.size}"
    return Explanation(
        title=f"{shown(source.path)}: {given.description if exercise.must_define else case}",
        source=source.path,
        launches=attempt.launches,
        findings=attempt.findings,
        failure=failure,
        values=wrong.values if wrong else None,
    )


def _attempt(
    harness: Harness, given: Input, settings: Settings, place: int | None = None
) -> Attempt:
    """A replay marks the stores to the first wrong place, which it must be told beforehand."""
    attempt = harness.attempt([given], settings, place)
    found = attempt.mistake.place if attempt.mistake else None
    if settings.replay_block is None or found == place:
        return attempt
    return harness.attempt([given], settings, found)


def _failing_case(
    exercise: Exercise, harness: Harness, fault: Fault | None, settings: Settings
) -> Explanation | None:
    """None if `check` found no fault, or one on an input that is too large to replay."""
    if fault is None:
        return None
    given, place = (
        (fault.mistake.input, fault.mistake.place) if fault.mistake else (fault.input, None)
    )
    if given is None or given.unfilled or given.count > _MOST_ELEMENTS_REPLAYED:
        return None
    settings = replace(settings, order=fault.order, trace_block=None)
    if any(finding.kind == "never_ends" for finding in fault.findings):
        settings = replace(settings, step_limit=settings.step_limit or _STEPS_OF_A_KNOWN_HANG)
    attempt = _attempt(harness, given, settings, place)
    run = _explanation(exercise, harness.program.source, given, attempt)
    answer = f'`check` answers "{fault.answer.value}"'
    where = f"{answer} on this input: {given.description}{ORDERS.get(fault.order, '')}."
    # A launch that a finding has stopped has no result to be wrong.
    failure = run.failure if run.values or not run.findings else None
    return replace(run, failure=failure, notes=(where,))


def replay_of(path: Path, stage: Stage, settings: Settings, fault: Fault | None) -> Explanation:
    """On the input of the fault, or with none, on the input that `check` counts on."""
    exercise, source = exercise_of(stage), Source.read(path)
    with _built(exercise, source, building.for_simulator(stage.problem)) as (harness, _):
        if failing := _failing_case(exercise, harness, fault, settings):
            return failing
        attempt = _attempt(harness, exercise.counted, settings)
    return _explanation(exercise, source, exercise.counted, attempt)


def run_exercise(
    path: Path, stage: Stage, settings: Settings, output: TextIO, card: Card | None
) -> Explanation:
    """On the input that `check` counts on. For a replay, it also looks for one that fails."""
    exercise, source = exercise_of(stage), Source.read(path)
    builder, failing = building.for_simulator(stage.problem), None
    with ThreadPoolExecutor(1) as pool:
        own = pool.submit(stage_counts.launches, exercise, builder, settings.order)
        with _built(exercise, source, builder) as (harness, verdict):
            if settings.replay_block is not None:
                fault = checking.find_fault(harness, exercise.probes)
                fault = fault or checking.against_goal(exercise, harness).fault
                fault = fault or checking.fault_in_a_large_grid(harness, exercise)
                failing = _failing_case(exercise, harness, fault, settings)
            settings = replace(settings, replay_block=None) if failing else settings
            attempt = _attempt(harness, exercise.counted, settings)
            is_wanted = card and verdict.compiles and not (attempt.findings or attempt.mistake)
            small = pool.submit(headline.miniature_of, exercise, harness) if is_wanted else None
            speed = speed_of(attempt.launches, verdict, card, settings.order) if card else None
            miniature = small.result() if small else None
            if speed and speed.kernels:
                found = headline.forecast_of(miniature, speed.kernels, stage, speed.card)
                speed = replace(speed, forecast=found)
    print(attempt.output, end="\n" if attempt.output else "", file=output)
    run = _explanation(exercise, source, exercise.counted, attempt)
    base = None if exercise.must_define else Base(stage, own.result())
    run = replace(run, own_stage=base, failing_case=failing, speed=speed)
    if failing:
        where = f"{failing.notes[0]} That is the one in the replay."
        run = replace(run, notes=(where,)) if run.failed else replace(run, failure=where)
    return run.with_verdict(verdict)
