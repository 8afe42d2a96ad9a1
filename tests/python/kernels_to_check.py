"""Kernels for the exercises' tests: stages as they are, or with a change that a learner might make.

Compiling is most of the cost, so each is built and run once, however many exercises judge it.
"""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from simulated import toolchain
from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import find_exercise
from warpladder._commands.exercises import building, checking
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.harness import Harness
from warpladder._commands.exercises.report import Fault, Report
from warpladder._system import cmake, machine
from warpladder._system.paths import PROBLEMS, ROOT, STAGES

WRITTEN = ROOT / "tests" / "exercises"

_FOLDER = tempfile.TemporaryDirectory()


@dataclass(frozen=True)
class Kernel:
    path: Path
    changes: tuple = ()
    answers: str = ""
    """An exercise of its problem, if its folder or its name does not begin with one."""

    @property
    def problem(self):
        name = self.path.name if self.path.is_relative_to(WRITTEN) else self.path.parent.name
        return find_exercise(self.answers or name[:2]).problem

    @property
    def text(self):
        text = self.path.read_text()
        for old, new in zip(self.changes[::2], self.changes[1::2], strict=True):
            assert old in text, f"{self.path} no longer has {old!r}"
            text = text.replace(old, new)
        return text


def answer_to(number, *changes):
    """The exercise's reference. Changes come in twos: a text, and what replaces it."""
    return Kernel(find_exercise(number).kernel, changes)


def library_call(number, *changes):
    """The call that the benchmark times as `library`, handed in for an exercise of its problem."""
    path = PROBLEMS / find_exercise(number).problem / "library.cu"
    registering = re.findall(r"LADDER_ADD_STAGE.*|const bool kAdded[^;]*;", path.read_text())
    return Kernel(path, (*(text for one in registering for text in (one, "")), *changes), number)


def written(name, *changes, answers=""):
    """One of the files in tests/exercises."""
    (path,) = WRITTEN.glob(f"*/{name}.cuh")
    return Kernel(path, changes, answers)


@cache
def builder(problem):
    toolchain()
    return building.for_simulator(problem)


@cache
def _stage_objects(problem):
    toolchain()
    return cmake.build("simulator", [f"stages_{problem}_objects"]) / "stages"


def _builder_for(kernel):
    """CMake has compiled each stage as it stands, from the same entry, so that is only linked."""
    is_stage = kernel.path.name == "kernel.cuh" and kernel.path.is_relative_to(STAGES)
    if kernel.changes or kernel.answers or not is_stage:
        return builder(kernel.problem)
    compiled = (
        _stage_objects(kernel.problem) / f"stages_{kernel.problem}.{kernel.path.parent.name}.cu.o"
    )
    copy = ["sh", "-c", 'cp "$0" "$1"', compiled, "{object}"]  # ignores the include folders
    return replace(builder(kernel.problem), compile_command=copy)


@cache
def harness_for(kernel):
    """Only a stage as it stands has its cap."""
    source = building.Source(kernel.path, kernel.text)
    folder = Path(tempfile.mkdtemp(dir=_FOLDER.name))
    return Harness(_builder_for(kernel).build(source, kernel.problem, folder / "built"))


@cache
def _examined(kernel):
    """On the small inputs only; test_real_size.py has the large ones."""
    source = building.Source(kernel.path, kernel.text)
    try:
        harness = harness_for(kernel)
    except building.CompileError as error:
        return source, None, Fault(str(error))
    return source, harness, checking.find_fault(harness, find_problem(kernel.problem).probes())


def prepare(request):
    """Does side by side what the chosen tests of a module will ask for."""
    tests = [one for one in request.session.items if one.module is request.module]
    cases = [one.callspec.params for one in tests if hasattr(one, "callspec")]
    pairs = dict.fromkeys((case["number"], case["kernel"]) for case in cases if "kernel" in case)
    for problem in {kernel.problem for _, kernel in pairs}:
        builder(problem)
        _stage_objects(problem)
    with ThreadPoolExecutor(machine.cores()) as pool:
        list(pool.map(_examined, dict.fromkeys(kernel for _, kernel in pairs)))
        list(pool.map(lambda pair: report(*pair), pairs))


@cache
def report(stage, kernel):
    exercise = exercise_of(find_exercise(stage))
    source, harness, fault = _examined(kernel)
    if fault:
        return Report(exercise, source, ("simulator",), fault)
    return checking.against_goal(exercise, harness)
