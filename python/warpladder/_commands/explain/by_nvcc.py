"""Builds for the simulator while NVIDIA's compiler judges the same files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from warpladder._catalog.stages import Stage
from warpladder._commands.exercises import building
from warpladder._commands.exercises.building import Builder, CompileError, Program, Source
from warpladder._commands.exercises.checking import harness_of
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.refusals import in_plain_words
from warpladder._sim.program import Built, Recipe, toolchain
from warpladder._sim.subset import OUTSIDE
from warpladder._system import nvcc
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import Unit, Verdict
from warpladder._system.temporary import require_room

_Made = TypeVar("_Made")


def _as_one(verdicts: Sequence[Verdict]) -> Verdict:
    weakest = min(verdicts, key=lambda one: (not one.refusal, one.compiles is not None))
    notes = dict.fromkeys(note for one in verdicts for note in one.notes)
    made = [pair for one in verdicts for pair in one.made] if weakest.compiles else []
    return Verdict(tuple(made), weakest.refusal, tuple(notes))


def _beside_nvcc(
    build: Callable[[], _Made], units: Sequence[Unit], *, is_program: bool
) -> tuple[_Made, Verdict]:
    """Raises CompileError if either refuses."""
    if not units:
        return build(), Verdict()
    with nvcc.judging(units, is_program=is_program) as verdicts:
        try:
            made = build()
        except CompileError as error:
            # What the simulator takes for a part of CUDA that it lacks may only be misspelt.
            refusal = OUTSIDE in str(error) and _as_one(verdicts()).refusal
            raise CompileError(refusal or str(error)) from None
        verdict = _as_one(verdicts())
    if verdict.refusal:
        raise CompileError(verdict.refusal)
    return made, verdict


def _unit_of(source: Path, recipe: Recipe) -> Unit:
    text = source.read_text("utf-8-sig", "surrogateescape")
    flags = ["-iquote", str(source.parent), *recipe.flags()]
    return Unit(nvcc.under_its_name(source, text), flags)


def build_program(recipe: Recipe, folder: Path) -> tuple[Built, Verdict]:
    tools = toolchain()

    def build() -> Built:
        try:
            return tools.build_all(recipe, folder)
        except UnusableError as error:
            require_room(str(error))
            raise CompileError(str(error)) from None

    units = [_unit_of(source, recipe) for source in filter(recipe.is_cuda, recipe.sources)]
    try:
        return _beside_nvcc(build, units, is_program=True)
    except CompileError as error:
        raise UnusableError(str(error)) from None


@contextmanager
def compiling(stage: Stage) -> Iterator[Callable[[], Verdict]]:
    """In the background."""
    unit = building.for_nvcc(Source.read(stage.kernel), stage.problem)
    with nvcc.judging([unit], is_program=False) as verdicts:
        yield lambda: verdicts()[0]


def build_exercise(
    exercise: Exercise, source: Source, builder: Builder, folder: Path
) -> tuple[Program, Verdict]:
    problem = exercise.stage.problem

    def build() -> Program:
        return harness_of(exercise, source, builder, folder / "built").program

    try:
        return _beside_nvcc(build, [building.for_nvcc(source, problem)], is_program=False)
    except CompileError as error:
        raise UnusableError(in_plain_words(str(error), exercise, source)) from None
