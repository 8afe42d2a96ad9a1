"""Why a file did not build, where the compiler's own words would mislead a learner."""

import re

from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.exercise import Exercise
from warpladder._system.paths import shown

_LAUNCH = re.compile(r"(?:^template .*\n)?^void launch\(.*\)", re.MULTILINE)
_ERROR = re.compile(r"^(.*?)[:(]\d+.*?\berror\b.*", re.MULTILINE)
_JOINS_LAUNCH = re.compile(r"entry\.cu$|add_\w*stage\.hpp$|trial\.hpp$")


def in_plain_words(compiler_output: str, exercise: Exercise, source: Source) -> str:
    """An error in the code that calls `launch` can only mean that `launch` is not as it was."""
    first = _ERROR.search(compiler_output)
    wanted = _LAUNCH.search(exercise.stage.kernel.read_text("utf-8"))
    if not first or not wanted or not _JOINS_LAUNCH.search(first[1]):
        return compiler_output
    signature = wanted[0].replace("\n", " ")
    return f"{shown(source.path)} must define `{signature}`, which the check calls."
