"""A learner's exercise file, which has no main(): the checker's harness calls its `launch`."""

import re
from pathlib import Path
from typing import TextIO

from warpladder._catalog.inputs import Input
from warpladder._catalog.stages import Stage, all_exercises
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.harness import Harness
from warpladder._commands.explain import by_nvcc
from warpladder._commands.explain.subject import Explanation
from warpladder._sim.running import Settings
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown
from warpladder._system.temporary import temporary_folder

_JOB = re.compile(r'^\s*#\s*include\s*["<](\w+/job\.hpp)[">]', re.MULTILINE)
_HEADING = re.compile(r"// Exercise (\w\d)\.")


def stage_of(path: Path) -> Stage | None:
    """None for a file that is no exercise."""
    text = path.read_text("utf-8-sig", errors="replace")
    job = _JOB.search(text)
    fitting = [
        one for one in all_exercises().values() if job and job[1] in one.kernel.read_text("utf-8")
    ]
    if not fitting:
        return None
    for name in (path.parent.name, *_HEADING.findall(text), path.stem):
        for stage in fitting:
            if name.partition("_")[0] == stage.number:
                return stage
    problems = sorted({stage.problem for stage in fitting})
    if len(problems) > 1:
        raise UnusableError(
            f"{shown(path)} could answer {', '.join(problems)}; name its exercise with --stage"
        )
    return fitting[0]


def run_exercise(
    path: Path, stage: Stage, settings: Settings, output: TextIO, given: Input | None = None
) -> Explanation:
    """By default on the input that `check` counts on."""
    exercise, source = exercise_of(stage), Source.read(path)
    given = given or exercise.counted
    with temporary_folder() as folder:
        program, verdict = by_nvcc.build_exercise(exercise, source, folder)
        attempt = Harness(program).attempt([given], settings)
    print(attempt.output, end="\n" if attempt.output else "", file=output)
    wrong = attempt.mistake
    failure = f"The result is wrong: got {wrong.got}, expected {wrong.expected}." if wrong else None
    return Explanation(
        title=f"{shown(path)}: {stage.problem}/{given.type}/{given.size}",
        source=source.path,
        launches=attempt.launches,
        findings=attempt.findings,
        failure=failure,
    ).with_verdict(verdict)
