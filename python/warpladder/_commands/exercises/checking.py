"""Takes a kernel through the steps of a check, and stops at the first that it fails."""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input, Mistake
from warpladder._catalog.probes import Probe, Probes
from warpladder._commands.exercises import goals, look_backs, real_size
from warpladder._commands.exercises.building import Builder, CompileError, Source
from warpladder._commands.exercises.counted_run import CountedRun, Runs
from warpladder._commands.exercises.diagnosis import Diagnosis, diagnose
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Attempt, Harness, Timing, plan_of
from warpladder._commands.exercises.headline import miniature_of
from warpladder._commands.exercises.measures import MEASURES
from warpladder._commands.exercises.refusals import in_plain_words, require_fit
from warpladder._commands.exercises.report import Bandwidth, Fault, Report
from warpladder._sim.report import Launch
from warpladder._sim.running import Settings
from warpladder._system.temporary import temporary_folder

# A deadlock must reach this many steps well before the time limit.
_IN_A_CROWD = Settings("crowded", step_limit=10_000_000, counting=False)
_PAST_LIMITS = "its host code needs more time or memory than a check may take"


def _fault_in(
    attempt: Attempt, probes: Probes, harness: Harness, order: str = "forward"
) -> Fault | None:
    if attempt.findings:
        fault = Fault("", attempt.findings, None, attempt.faulty_input, order, attempt.output)
        return replace(fault, wrong_too=attempt.mistake_beside_findings)
    if attempt.mistake is None:
        return None
    gave_up = False

    def first_mistake(inputs: Sequence[Input]) -> Mistake | None:
        # Each further run that hangs would cost the whole time limit.
        nonlocal gave_up
        if gave_up:
            return None
        other = harness.attempt(inputs, Settings(order, counting=False))
        gave_up = any(finding.kind in ("never_ends", "too_long") for finding in other.findings)
        return other.mistake

    diagnosis = diagnose(probes, attempt.mistake, first_mistake)
    return Fault(diagnosis=diagnosis, order=order, output=diagnosis.smallest.output)


def _fault_in_order(harness: Harness, probes: Probes) -> Fault | None:
    inputs = [one.input for one in probes.in_order]
    # An assignment may have any number of cases, so each gets the whole time limit.
    runs = [[one] for one in inputs] if probes.timed or probes.takes_many_passes else [inputs]
    return next(
        filter(None, (_fault_in(harness.attempt(one), probes, harness) for one in runs)), None
    )


def _hidden_fault(harness: Harness, probes: Probes) -> Fault | None:
    attempts = (harness.attempt([given]) for given in probes.hidden)
    return Fault(is_hidden=True) if any(one.findings or one.mistake for one in attempts) else None


def _fault_when_shuffled(harness: Harness, probes: Probes) -> Fault | None:
    reordered = replace(probes, in_order=[Probe(probes.large, Usual.BLOCK_ORDER, conclusive=True)])
    attempt = harness.attempt([probes.large], Settings("shuffled", counting=False))
    return _fault_in(attempt, reordered, harness, "shuffled")


def _fault_as_it_is(attempt: Attempt, cause: Cause, order: str = "forward") -> Fault | None:
    """For an input that would not show the fault if it were smaller."""
    if attempt.findings:
        return Fault("", attempt.findings, None, attempt.faulty_input, order, attempt.output)
    if attempt.mistake is None:
        return None
    diagnosis = Diagnosis(Usual.FAILED_CALL if attempt.mistake.threw else cause, attempt.mistake)
    return Fault(diagnosis=diagnosis, order=order, output=attempt.output)


def _fault_when_overtaken(harness: Harness, probes: Probes) -> Fault | None:
    if not probes.overtaken:
        return None
    attempt = harness.attempt(probes.overtaken, Settings("overtaken", counting=False))
    return _fault_as_it_is(attempt, Usual.OVERTAKEN, "overtaken")


def _fault_with_no_answer(harness: Harness, probes: Probes) -> Fault | None:
    attempts = (replace(harness.attempt([given]), mistake=None) for given in probes.unanswerable)
    return next(filter(None, (_fault_in(attempt, probes, harness) for attempt in attempts)), None)


def _overflows_the_gpu(launch: Launch) -> bool:
    """Whether some blocks had to wait for a place; see common/sim/scheduling/grid.cpp."""
    return math.prod(launch.grid) > max(36, min(128, 8192 // math.prod(launch.block)))


def _fault_in_a_crowd(harness: Harness, probes: Probes) -> Fault | None:
    for series in probes.crowded:
        for given in series:
            attempt = harness.attempt([given], _IN_A_CROWD)
            if attempt.ran_too_long:
                break  # the input is sized for large tiles, so that is no fault
            if fault := _fault_as_it_is(attempt, Usual.LONG_WAIT, "crowded"):
                return fault
            if any(map(_overflows_the_gpu, attempt.launches)):
                break
    return None


def _fault_in_other_orders(harness: Harness, probes: Probes) -> Fault | None:
    tries = (_fault_when_shuffled, _fault_in_a_crowd, _fault_when_overtaken, _fault_with_no_answer)
    return next(filter(None, (one(harness, probes) for one in tries)), None)


def in_rehearsal(report: Report, harness: Harness) -> Report:
    """Adds what the largest timed shapes show. The harness must have the exercise's cap."""
    for given, attempt in real_size.rehearsals(harness, report.exercise.probes):
        if attempt.had_no_room or attempt.ran_too_long:
            why = "this machine limits a program's memory" if attempt.had_no_room else _PAST_LIMITS
            note = f"It was not tried at the timed size {given.size}, {given.type}: {why}."
            report = replace(report, notes=(*report.notes, note))
        elif fault := _fault_as_it_is(attempt, Usual.LARGE_INPUT):
            return replace(report, fault=fault, readings=())
    return report


def fault_in_a_large_grid(harness: Harness, exercise: Exercise) -> Fault | None:
    """The harness must have the exercise's cap."""
    with_library = exercise.may_call == "kernels"
    for attempt in real_size.large_grids(harness, exercise.probes, with_library=with_library):
        if attempt.ran_too_long:
            return None  # the size was our choice, so that is no fault
        if fault := _fault_as_it_is(attempt, Usual.LARGE_GRID):
            return fault
    return None


def find_fault(harness: Harness, probes: Probes) -> Fault | None:
    """Whether it is right does not depend on the stage, only on the problem."""
    fault = _fault_in_order(harness, probes)
    return fault if fault or harness.device is not None else _fault_in_other_orders(harness, probes)


def readings(
    exercise: Exercise, source: Source, runs: Mapping[Runs, Sequence[CountedRun]]
) -> list[goals.Reading]:
    evidence = partial(goals.Evidence, source.path, source.text)
    return [goals.read(one, evidence(runs.get(one.runs))) for one in exercise.targets]


def _attempts(
    kind: Runs, exercise: Exercise, harness: Harness, probes: Probes
) -> Iterator[tuple[Input, str, Attempt]]:
    """Each with its input, and its order of blocks."""
    counted = exercise.counted
    if kind is Runs.COUNTED:
        yield counted, "forward", harness.attempt([counted], Settings())
    elif kind is Runs.IN_EACH_ORDER:
        for order in ("forward", "reverse", "overtaken"):
            settings = Settings(order, counting=False, hand_overs=True)
            yield counted, order, harness.attempt([counted], settings)
    else:
        targets = [one for one in exercise.targets if one.runs is kind]

        def is_met(given: Input, attempt: Attempt) -> bool:
            run = CountedRun(attempt.launches, given)
            return all(one.allows(MEASURES[one.measure].value(run)) for one in targets)

        for line in probes.lines:
            given, attempt = look_backs.on_a_line(harness, line, is_met)
            yield given, look_backs.ORDER, attempt


def against_goal(exercise: Exercise, harness: Harness) -> Report:
    """For a kernel in which no fault was found."""
    source, probes = harness.program.source, exercise.probes
    only_counted = replace(probes, in_order=[Probe(exercise.counted, Usual.LARGE_INPUT)])
    runs = {}
    for kind in dict.fromkeys(target.runs for target in exercise.targets):
        made = []
        for given, order, attempt in _attempts(kind, exercise, harness, probes):
            if kind is Runs.ALONG_LINES:
                fault = _fault_as_it_is(attempt, Usual.LONG_WAIT, order)
            else:
                fault = _fault_in(attempt, only_counted, harness, order)
            if fault:
                return Report(exercise, source, ("simulator",), fault)
            made.append(CountedRun(attempt.launches, given))
        # A table may be cut into bands, whose tiles look back in one direction only.
        runs[kind] = [run for run in made if run.flow["hand_overs"]] or made
    return Report(exercise, source, ("simulator",), None, readings(exercise, source, runs))


def refused(report: Report, error: CompileError) -> Report:
    return replace(report, fault=Fault(in_plain_words(str(error), report.exercise, report.source)))


def harness_of(
    exercise: Exercise, source: Source, builder: Builder, folder: Path, device: int | None = None
) -> Harness:
    """Raises CompileError."""
    harness = Harness(builder.build(source, exercise.stage.problem, folder, exercise.cap), device)
    require_fit(exercise, harness)
    return harness


def in_simulator(
    exercise: Exercise,
    source: Source,
    builder: Builder,
    folder: Path,
    *,
    for_forecast: bool = False,
) -> Report:
    report, probes = Report(exercise, source, ("simulator",)), exercise.probes
    try:
        harness = harness_of(exercise, source, builder, folder / "simulated")
    except CompileError as error:
        return refused(report, error)
    if fault := _fault_in_order(harness, probes):
        return replace(report, fault=fault)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(fault_in_a_large_grid, harness, exercise)
        if fault := _fault_in_other_orders(harness, probes):
            return replace(report, fault=fault)
        report = against_goal(exercise, harness)
        report = report if report.fault else in_rehearsal(report, harness)
        if for_forecast and not report.fault:
            report = replace(report, miniature=miniature_of(exercise, harness))
    fault = report.fault or large.result() or _hidden_fault(harness, probes)
    return replace(report, fault=fault, readings=()) if fault and not report.fault else report


def on_gpu(report: Report, builder: Builder, folder: Path, device: int, gpu: str) -> Report:
    """Adds what a GPU shows: whether the kernel is right there too, and its bandwidth."""
    exercise, probes = report.exercise, report.exercise.probes
    report = replace(report, checked_on=(*report.checked_on, "gpu"))
    build = partial(harness_of, exercise, builder=builder, device=device)
    with ThreadPoolExecutor(1) as pool:
        ours = pool.submit(
            lambda: build(Source.read(exercise.stage.kernel), folder=folder / "reference")
        )
        try:
            harness = build(report.source, folder=folder / "yours")
        except CompileError as error:
            return refused(report, error)
    if fault := find_fault(harness, probes) or _hidden_fault(harness, probes):
        return replace(report, fault=fault)

    with temporary_folder() as own:
        plan = plan_of([probes.timed], own) if probes.timed else None
        yours = harness.time(plan)
        if isinstance(yours, Mistake):
            wrong = replace(yours, input=probes.timed or yours.input)
            return replace(report, fault=Fault(diagnosis=Diagnosis(Usual.LARGE_INPUT, wrong)))
        if isinstance(yours, str):
            return replace(report, notes=(*report.notes, f"Your kernel was not timed: {yours}."))
        timed = None if ours.exception() else ours.result().time(plan)
    reference = timed if isinstance(timed, Timing) and timed.input == yours.input else None
    if probes.timed:
        yours = replace(yours, input="the timed case")
    return replace(report, bandwidth=Bandwidth(gpu, yours, reference))
