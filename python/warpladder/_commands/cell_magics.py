"""The work behind the notebooks' magics. It needs no Jupyter itself."""

import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from warpladder._catalog.assignments import find_task
from warpladder._commands import explain as explaining
from warpladder._commands.exercises import commands, view
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Answer, Report
from warpladder._commands.explain import exercise_file, replay
from warpladder._commands.explain.subject import Explanation
from warpladder._commands.explain.view import show
from warpladder._commands.notebooks import Output
from warpladder._estimate.cards import usual_card
from warpladder._sim.running import Settings
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError

_REPLAYED = Settings(replay_block=0, time_limit=60)

checked_cells: dict[str, str] = {}
"""For each stage, the kernel that `%%check` was last given."""


@contextmanager
def _saved(cell: str, name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text("\n" + cell, "utf-8")  # the magic is the cell's line 1
        yield path


def _replay(explanation: Explanation) -> Output:
    return {"text/html": replay.frame(srcdoc=replay.page(explanation)), "text/plain": "<replay>"}


def start(stage: str) -> str:
    """Prints the task, and returns the cell to work in."""
    exercise = exercise_of(find_task(stage))
    view.show_task(exercise, plain_console())
    return f"%%check {exercise.stage.number}\n{commands.starting_text(exercise)}"


def _is_worth_a_replay(report: Report) -> bool:
    """One that never ends would only take as long again."""
    not_run = (Answer.DOES_NOT_COMPILE, Answer.NOT_SIMULATED, Answer.TOO_SLOW)
    hangs = report.fault and any(one.kind == "never_ends" for one in report.fault.findings)
    return "simulator" in report.checked_on and report.answer not in not_run and not hangs


def check(stage: str, cell: str) -> Iterator[Output]:
    exercise = exercise_of(find_task(stage))
    with _saved(cell, "cell.cuh") as path:
        checked_cells[exercise.stage.name] = path.read_text("utf-8")
        report = commands.examine(exercise, Source.read(path), 0, usual_card())
        view.show_report(report, plain_console())
        if not _is_worth_a_replay(report):
            return
        run = exercise_file.replay_of(path, exercise.stage, _REPLAYED, report.fault)
        yield _replay(replace(run, title=f"Your cell, for exercise {exercise.stage.number}"))


def _explained(request: explaining.Request) -> Output:
    # A notebook's standard output is no file that a program could write to.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        explanation = explaining.explanation_of(request, _REPLAYED, output)
        output.seek(0)
        print(output.read(), end="")
    show(explanation, plain_console())
    return _replay(explanation)


def explain(line: str, cell: str | None) -> Iterator[Output]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise UnusableError(f"cannot split the magic's line into words: {error}") from None
    if cell is None:
        if not words:
            raise UnusableError("%explain takes a stage or a file; %%explain takes a cell")
        yield _explained(explaining.Request(words[0], arguments=words[1:]))
        return
    with _saved(cell, "cell.cu") as path:
        beside = [] if exercise_file.stage_of(path) else [Path.cwd()]
        yield _explained(explaining.Request(str(path), arguments=words, includes=beside))


def hint(stage: str) -> None:
    commands.hint(find_task(stage), None)
