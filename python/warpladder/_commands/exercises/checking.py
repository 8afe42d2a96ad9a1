"""Takes a kernel through the steps of a check, and stops at the first that it fails."""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input, Mistake
from warpladder._catalog.probes import Probe, Probes
from warpladder._catalog.problems import find_problem
from warpladder._commands.exercises import goals, look_backs, real_size
from warpladder._commands.exercises.building import Builder, CompileError, Source
from warpladder._commands.exercises.diagnosis import Diagnosis, diagnose
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Attempt, Harness, Timing
from warpladder._commands.exercises.headline import Miniature, miniature_of
from warpladder._commands.exercises.measures import MEASURES, CountedRun, Runs
from warpladder._commands.exercises.refusals import in_plain_words
from warpladder._estimate.forecast import Forecast
from warpladder._sim.report import Finding, Launch
from warpladder._sim.running import Settings
from warpladder._sim.subset import OUTSIDE

# A deadlock must reach this many steps well before the time limit.
_IN_A_CROWD = Settings("crowded", step_limit=10_000_000, counting=False)
_PAST_LIMITS = "its host code needs more time or memory than a check may take"


class Answer(Enum):
    DOES_NOT_COMPILE = "does not compile"
    NOT_SIMULATED = "not checked, because it uses CUDA that the simulator lacks"
    FINDING = "a finding"
    TOO_SLOW = "too slow to check"
    WRONG = "wrong"
    SHORT_OF_GOAL = "right, but short of the goal"
    PASSED = "passed"
    GOAL_UNCHECKED = "right, but the goal could not be checked"


@dataclass(frozen=True)
class Fault:
    """Why a kernel is not right. One of the first three is set."""

    compiler_output: str = ""
    findings: Sequence[Finding] = ()
    diagnosis: Diagnosis | None = None
    input: Input | None = None
    """On which the first finding arose."""
    order: str = "forward"
    output: str = ""
    valid_cuda: bool = False
    """nvcc has compiled it."""
    wrong_too: Mistake | None = None
    """The result on the input of the first finding, if that was wrong."""

    @property
    def mistake(self) -> Mistake | None:
        return self.diagnosis.smallest if self.diagnosis else self.wrong_too

    @property
    def may_be_valid_cuda(self) -> bool:
        return OUTSIDE in self.compiler_output or self.answer is Answer.NOT_SIMULATED

    @property
    def answer(self) -> Answer:
        kinds = {finding.kind for finding in self.findings}
        named = f"{OUTSIDE} of CUDA" in self.compiler_output
        if self.valid_cuda or named or kinds == {"unsupported"}:
            return Answer.NOT_SIMULATED
        if kinds:
            return Answer.TOO_SLOW if kinds == {"too_long"} else Answer.FINDING
        return Answer.WRONG if self.diagnosis else Answer.DOES_NOT_COMPILE


@dataclass(frozen=True)
class Bandwidth:
    gpu: str
    yours: Timing
    reference: Timing | None


@dataclass(frozen=True)
class Report:
    exercise: Exercise
    source: Source
    checked_on: tuple[str, ...]
    """Of "simulator" and "gpu"."""
    fault: Fault | None = None
    readings: Sequence[goals.Reading] = ()
    bandwidth: Bandwidth | None = None
    notes: tuple[str, ...] = ()
    nvcc_compiles: bool | None = None
    """None if nvcc was not heard."""
    stage_values: Sequence[float | None] = ()
    """For each reading, what the stage's own kernel gets. Empty if that was not counted."""
    miniature: Miniature | None = None
    """What the simulator gives towards the forecast."""
    forecast: Forecast | None = None

    def beside_stage(self) -> list[tuple[goals.Reading, float | None]]:
        return list(zip(self.readings, chain(self.stage_values, repeat(None)), strict=False))

    @property
    def answer(self) -> Answer:
        if self.fault:
            return self.fault.answer
        if any(reading.missed for reading in self.readings):
            return Answer.SHORT_OF_GOAL
        unmeasured = any(reading.value is None for reading in self.readings)
        return Answer.GOAL_UNCHECKED if unmeasured else Answer.PASSED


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
    return _fault_in(harness.attempt([one.input for one in probes.in_order]), probes, harness)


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
    for given, attempt in real_size.rehearsals(harness):
        if attempt.had_no_room or attempt.ran_too_long:
            why = "this machine limits a program's memory" if attempt.had_no_room else _PAST_LIMITS
            note = f"It was not tried at the timed size {given.size}, {given.type}: {why}."
            report = replace(report, notes=(*report.notes, note))
        elif fault := _fault_as_it_is(attempt, Usual.LARGE_INPUT):
            return replace(report, fault=fault, readings=())
    return report


def fault_in_a_large_grid(harness: Harness, exercise: Exercise) -> Fault | None:
    """The harness must have the exercise's cap."""
    probes = find_problem(exercise.stage.problem).probes()
    with_library = exercise.may_call == "kernels"
    for attempt in real_size.large_grids(harness, probes, with_library=with_library):
        if attempt.ran_too_long:
            return None  # the size was our choice, so that is no fault
        if fault := _fault_as_it_is(attempt, Usual.LARGE_GRID):
            return fault
    return None


def find_fault(harness: Harness, problem: str) -> Fault | None:
    """Whether it is right does not depend on the stage, only on the problem."""
    probes = find_problem(problem).probes()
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
    source = harness.program.source
    probes = find_problem(exercise.stage.problem).probes()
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


def in_simulator(
    exercise: Exercise,
    source: Source,
    builder: Builder,
    folder: Path,
    *,
    for_forecast: bool = False,
) -> Report:
    report, problem = Report(exercise, source, ("simulator",)), exercise.stage.problem
    try:
        harness = Harness(builder.build(source, problem, folder / "simulated", exercise.cap))
    except CompileError as error:
        return refused(report, error)
    probes = find_problem(problem).probes()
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
    fault = large.result()
    return replace(report, fault=fault, readings=()) if fault and not report.fault else report


def on_gpu(report: Report, builder: Builder, folder: Path, device: int, gpu: str) -> Report:
    """Adds what a GPU shows: whether the kernel is right there too, and its bandwidth."""
    exercise, problem = report.exercise, report.exercise.stage.problem
    report = replace(report, checked_on=(*report.checked_on, "gpu"))
    build = partial(builder.build, problem=problem, cap=exercise.cap)
    with ThreadPoolExecutor(1) as pool:
        stage = pool.submit(build, Source.read(exercise.stage.kernel), folder=folder / "reference")
        try:
            harness = Harness(build(report.source, folder=folder / "yours"), device)
        except CompileError as error:
            return refused(report, error)
    if fault := find_fault(harness, problem):
        return replace(report, fault=fault)

    yours = harness.time()
    if isinstance(yours, Mistake):
        return replace(report, fault=Fault(diagnosis=Diagnosis(Usual.LARGE_INPUT, yours)))
    if isinstance(yours, str):
        return replace(report, notes=(*report.notes, f"Your kernel was not timed: {yours}."))
    timed = None if stage.exception() else Harness(stage.result(), device).time()
    reference = timed if isinstance(timed, Timing) and timed.input == yours.input else None
    return replace(report, bandwidth=Bandwidth(gpu, yours, reference))
