"""NVIDIA's compiler, beside the simulator: what it refuses does not compile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from warpladder._commands.exercises import building, checking, headline
from warpladder._commands.exercises.building import CompileError, Source
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.report import Answer, Report
from warpladder._estimate.cards import Card
from warpladder._estimate.tools import kernels_for
from warpladder._machine_code.disassembly import NoMachineCodeError
from warpladder._system import nvcc

_VALID = "It is valid CUDA. Check it on a machine with a GPU, or keep to the simulator's subset."
_ALLOCATING = (
    "The estimate counts only kernels. On a GPU, cudaMalloc and cudaFree are timed too, and can "
    "take longer than those."
)
_SPELLING = "The simulator cannot tell a part of CUDA that it lacks from a misspelt name."


def _with_forecast(report: Report, verdict: nvcc.Verdict, card: Card | None) -> Report:
    if report.fault or not (card and report.miniature and verdict.compiles):
        return report
    if report.exercise.must_define and report.calls("cudaMalloc", "cudaFree"):
        report = replace(report, notes=(*report.notes, _ALLOCATING))
    try:
        kernels = kernels_for(card, verdict)
    except NoMachineCodeError as error:
        return replace(report, notes=(*report.notes, f"There is no estimate of its time: {error}."))
    stage = report.exercise.stage
    return replace(report, forecast=headline.forecast_of(report.miniature, kernels, stage, card))


def _judged(
    report: Report, verdicts: Callable[[], list[nvcc.Verdict]], card: Card | None
) -> Report:
    fault = report.fault
    if fault and report.answer is Answer.DOES_NOT_COMPILE and not fault.may_be_valid_cuda:
        return report
    (verdict,) = verdicts()
    notes = (*report.notes, *verdict.notes)
    if verdict.refusal:
        if report.answer is not Answer.DOES_NOT_COMPILE:  # or else Clang's words are the clearer
            bare = Report(report.exercise, report.source, report.checked_on)
            report = checking.refused(bare, CompileError(verdict.refusal))
        return replace(report, nvcc_compiles=False)
    if fault and fault.may_be_valid_cuda:
        notes = (*notes, _VALID if verdict.compiles else _SPELLING)
        fault = replace(fault, valid_cuda=bool(verdict.compiles))
    report = replace(report, fault=fault, notes=notes, nvcc_compiles=verdict.compiles)
    return _with_forecast(report, verdict, card)


@contextmanager
def beside(
    exercise: Exercise, source: Source, card: Card | None = None
) -> Iterator[Callable[[Report], Report]]:
    """Starts nvcc, and gives a function that adds its verdict to the simulator's report.

    With a card, that function adds the forecast too.
    """
    unit = building.for_nvcc(source, exercise.stage.problem)
    with nvcc.judging([unit], is_program=False) as verdicts:
        yield partial(_judged, verdicts=verdicts, card=card)
