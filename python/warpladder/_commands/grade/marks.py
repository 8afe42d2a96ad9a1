"""Checks one hand-in, and boils the report down to a row."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from warpladder._commands.exercises import building, by_nvcc, checking, view
from warpladder._commands.exercises.building import Builder, Source
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.goals import Target
from warpladder._commands.exercises.medals import medal_for
from warpladder._commands.exercises.report import Answer, Report
from warpladder._commands.grade.hand_ins import HandIn
from warpladder._commands.grade.origins import Doubt, doubt_about
from warpladder._estimate.cards import Card
from warpladder._estimate.forecast import Forecast
from warpladder._sim.compiler import Clang
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT, shown
from warpladder._system.temporary import NoRoomError, temporary_folder

_ERROR = re.compile(r"^(?P<file>.*?)[:(](?P<line>\d+)\S* (?:fatal )?error:? (?P<words>.*)", re.M)
_FEEDBACK_WIDTH = 100

NO_ROOM = "disk_full"
UNSEEN = "not_seen_by_nvcc"


@dataclass(frozen=True)
class Mark:
    answer: str
    cause: str = ""
    """A name, for counting and filtering; the message is in words."""
    line: int | None = None
    message: str = ""
    file: str = ""
    counts: Mapping[Target, float | None] = field(default_factory=dict)
    feedback: str = ""
    flags: tuple[str, ...] = ()
    """What a teacher should know, although it does not decide the answer."""
    forecast: Forecast | None = None
    medal: str = ""

    @classmethod
    def not_checked(cls, cause: str, message: str) -> "Mark":
        return cls("not_checked", cause, message=message, feedback=f"Not checked: {message}.\n")

    @classmethod
    def interrupted(cls) -> "Mark":
        return cls.not_checked("interrupted", "grading was stopped before its turn")


def _first_error(compiler_output: str, source: Path) -> tuple[int | None, str]:
    error = _ERROR.search(compiler_output)
    if error is None:
        return None, compiler_output.partition("\n")[0]
    return int(error["line"]) if error["file"].endswith(source.name) else None, error["words"]


def _summary(report: Report) -> Mark:
    answer, fault = report.answer.name.lower(), report.fault
    if fault is None:
        missed = [reading for reading in report.readings if reading.missed]
        return Mark(
            answer,
            " ".join(one.target.measure for one in missed),
            next((one.line for one in missed if one.line), None),
            ". ".join(f"{one.target.label}: wanted {one.target.wanted}" for one in missed),
            counts={reading.target: reading.value for reading in report.readings},
        )
    if fault.is_hidden:
        return Mark(answer, "hidden_case", message=view.HIDDEN_CASE)
    if fault.findings:
        finding = fault.findings[0]
        line = finding.place.line if finding.place.file == report.source.path else None
        return Mark(answer, finding.kind, line or None, finding.message)
    if fault.diagnosis:
        wrong = fault.diagnosis.smallest
        message = f"size {wrong.input.size}: got {wrong.got}, expected {wrong.expected}"
        return Mark(answer, fault.diagnosis.cause.name.lower(), message=message)
    return Mark(answer, "compiler", *_first_error(fault.compiler_output, report.source.path))


def _feedback(report: Report) -> str:
    text = io.StringIO()
    console = plain_console(text)
    console.width = _FEEDBACK_WIDTH
    view.show_report(report, console)
    return text.getvalue()


def _examine(exercise: Exercise, source: Source, builder: Builder, card: Card | None) -> Report:
    """Never on a GPU, so that a grade does not depend on the machine."""
    with temporary_folder() as folder, by_nvcc.beside(exercise, source, card) as with_nvcc:
        return with_nvcc(
            checking.in_simulator(exercise, source, builder, folder, for_forecast=bool(card))
        )


def _marked(report: Report) -> Mark:
    medal = medal_for(report)
    result = replace(
        _summary(report),
        feedback=_feedback(report),
        forecast=None if report.fault else report.forecast,
        medal=medal.marked if medal else "",
    )
    if report.nvcc_compiles is None and report.answer is not Answer.DOES_NOT_COMPILE:
        return replace(result, flags=(UNSEEN,), message=result.message or " ".join(report.notes))
    return result


def _with_doubt(result: Mark, doubt: Doubt) -> Mark:
    """A learner is told nothing of a doubt that may be unfair."""
    if doubt.is_sure:
        feedback = f"Not passed: {doubt.message}.\n"
        message = f"{doubt.message}. Otherwise its answer would be {result.answer}"
        return Mark("copied", doubt.cause, None, message, "", result.counts, feedback, ("copy",))
    message = ". ".join(filter(None, [doubt.message, result.message]))
    return replace(result, message=message, flags=(doubt.cause, *result.flags))


def _without_own_folders(text: str, hand_in: HandIn) -> str:
    """Feedback goes to a learner, to whom the teacher's folders mean nothing."""
    for folder in (hand_in.folder, ROOT):
        for name in (str(folder), shown(folder)):
            text = re.sub(rf"(?<![\w/.-]){re.escape(name)}/", "", text) if name != "." else text
    return text


def mark(
    exercise: Exercise, builder: Builder, clang: Clang, card: Card | None, hand_in: HandIn
) -> Mark:
    try:
        file = hand_in.kernel()
        source = Source.read(file)
    except (UnusableError, OSError) as error:
        return Mark.not_checked("no_kernel", _without_own_folders(str(error), hand_in))
    try:
        report = _examine(exercise, source, builder, card)
        result = _marked(report)
        # Being right is often worth some points, even short of the goal.
        if report.fault is None:
            doubt = doubt_about(exercise, hand_in, building.files_of(source, clang))
            result = _with_doubt(result, doubt) if doubt else result
    except NoRoomError as error:
        result = replace(Mark.not_checked(NO_ROOM, "the disk was full"), message=str(error))
    except Exception as error:  # a kernel shares its process with the checker, and can garble it
        result = Mark.not_checked("check_failed", str(error) or type(error).__name__)
    return replace(
        result,
        file=str(file.relative_to(hand_in.path.parent)),
        feedback=_without_own_folders(result.feedback, hand_in),
    )
