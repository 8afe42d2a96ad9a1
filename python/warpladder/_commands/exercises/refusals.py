"""Why a file did not build, where the compiler's own words would mislead a learner."""

import re

from warpladder._commands.exercises.building import CompileError, Source
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Harness
from warpladder._sim.outline import items_in
from warpladder._system.paths import shown

_LAUNCH = re.compile(r"(?:^template .*\n)?^void launch\(.*\)", re.MULTILINE)
_ERROR = re.compile(r"^(.*?)[:(]\d+.*?\berror\b.*", re.MULTILINE)
_JOINS_LAUNCH = re.compile(r"entry\.cu$|add_\w*stage\.hpp$|trial\.hpp$")


def _must_define(exercise: Exercise) -> str:
    if exercise.must_define:
        return exercise.must_define
    wanted = _LAUNCH.search(exercise.starting_point.read_text("utf-8"))
    return wanted[0].replace("\n", " ") if wanted else ""


def in_plain_words(compiler_output: str, exercise: Exercise, source: Source) -> str:
    """An error in the code that calls `launch` can only mean that `launch` is not as it was."""
    first, wanted = _ERROR.search(compiler_output), _must_define(exercise)
    if not first or not wanted or not _JOINS_LAUNCH.search(first[1]):
        return compiler_output
    return f"{shown(source.path)} must define `{wanted}`, which the check calls."


def require_fit(exercise: Exercise, harness: Harness) -> None:
    """Raises CompileError if an assignment's `solve` cannot take its cases."""
    if exercise.probes.signature is None:
        return
    source = harness.program.source
    is_kernel = any(one.name == "solve" and one.is_kernel for one in items_in(source.text))
    why = "is a kernel, but must run on the host and launch kernels" if is_kernel else None
    if why := why or exercise.probes.signature(harness.signature()):
        raise CompileError(
            f"Your `solve` in {shown(source.path)} {why}: start.cu declares it as "
            f"`{exercise.must_define}`."
        )
