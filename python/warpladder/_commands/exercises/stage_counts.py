"""The counts of an exercise's own stage, to set beside the learner's.

They are taken while the learner's kernel is, and then kept until the course changes.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from warpladder._catalog.assignments import Assignment
from warpladder._commands.exercises import checking
from warpladder._commands.exercises.building import Builder, CompileError, Source
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Harness
from warpladder._commands.exercises.report import Report
from warpladder._sim import objects
from warpladder._sim.report import Launch
from warpladder._sim.running import Settings
from warpladder._system.paths import HARNESS, PACKAGE

T = TypeVar("T")


class _NoCountsError(Exception):
    """The stage itself failed, perhaps only at a time limit. That is not worth keeping."""


def _digest_of_course(exercise: Exercise) -> str:
    """Of all that the counts depend on, apart from the compiler, which `objects` adds."""
    stage = exercise.stage.kernel
    folders = (HARNESS.parent, PACKAGE / "_catalog", Path(__file__).parent)
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    files += [*sorted(stage.parent.glob("*.cuh")), stage.with_name("stage.json")]
    contents = (path.read_bytes() for path in files if path.suffix != ".pyc")
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _kept(
    exercise: Exercise, builder: Builder, what: str, take: Callable[[Harness], T]
) -> T | None:
    if isinstance(exercise.stage, Assignment) or not exercise.stage.kernel.is_file():
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "counts")

        def make() -> None:
            source, problem = Source.read(exercise.stage.kernel), exercise.stage.problem
            program = builder.build(source, problem, Path(folder, "stage"), exercise.cap)
            path.write_bytes(pickle.dumps(take(Harness(program))))

        key = (
            f"{exercise.stage.name} {what} {builder.compile_command} {_digest_of_course(exercise)}"
        )
        try:
            objects.fetch_or_make(key, path, make)
            return cast(T, pickle.loads(path.read_bytes()))
        except (CompileError, _NoCountsError, OSError, EOFError, pickle.UnpicklingError):
            return None  # the learner's answer does not depend on them


def launches(exercise: Exercise, builder: Builder, order: str | None) -> Sequence[Launch] | None:
    """On the input that `check` counts on."""

    def take(harness: Harness) -> Sequence[Launch]:
        attempt = harness.attempt([exercise.counted], Settings(order))
        if attempt.mistake or attempt.findings:
            raise _NoCountsError
        return attempt.launches

    return _kept(exercise, builder, f"launches {order}", take)


def beside(exercise: Exercise, builder: Builder, check: Callable[[], Report]) -> Report:
    """Gives the report of `check`, with the stage's value for each of its targets."""

    def take(harness: Harness) -> Sequence[float | None]:
        report = checking.against_goal(exercise, harness)
        if report.fault:
            raise _NoCountsError
        return [reading.value for reading in report.readings]

    with ThreadPoolExecutor(1) as pool:
        values = pool.submit(_kept, exercise, builder, "targets", take)
        report = check()
    return replace(report, stage_values=values.result() or ())
