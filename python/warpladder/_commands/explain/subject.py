"""Runs what is to be explained: a stage beside the one it builds on, or a user's program."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from warpladder._catalog.stages import Stage, find_stage
from warpladder._commands.explain import by_nvcc, caveats
from warpladder._commands.explain.call import build
from warpladder._commands.explain.speed import Speed, speed_of
from warpladder._estimate import forecast
from warpladder._estimate.cards import Card
from warpladder._sim.program import Recipe
from warpladder._sim.report import Finding, Launch, distinct
from warpladder._sim.running import Run, Settings, run
from warpladder._sim.stages import Outcome, run_suite
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import ARCHITECTURE, Verdict
from warpladder._system.paths import STAGES, shown
from warpladder._system.temporary import temporary_folder
from warpladder._views.values import Values

SOURCE_SUFFIXES = {".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c"}


@dataclass(frozen=True)
class Base:
    stage: Stage
    launches: Sequence[Launch] | None
    """None if its counts do not compare: it had another input, or got it wrong."""


@dataclass(frozen=True)
class Explanation:
    title: str
    source: Path
    launches: Sequence[Launch]
    findings: Sequence[Finding]
    failure: str | None
    """What went wrong besides the findings: a wrong result, or the way the program ended."""
    base: Base | None = None
    notes: Sequence[str] = ()
    """What the reader must know about how much was run."""
    cut_short: str | None = None
    """Why the program cannot be said to have been checked to its end."""
    nvcc_compiles: bool | None = None
    """None if nvcc was not heard."""
    values: Values | None = None
    """Of a wrong result."""
    own_stage: Base | None = None
    """For an exercise file, the stage that it answers."""
    failing_case: "Explanation | None" = None
    """For an exercise file's replay: a run on the input that `check` finds it to fail on."""
    speed: Speed | None = None
    is_program: bool = False

    @property
    def failed(self) -> bool:
        return bool(self.findings or self.failure)

    @property
    def exit_status(self) -> int:
        return 1 if self.failed else 2 if self.cut_short else 0

    def with_verdict(self, verdict: Verdict) -> "Explanation":
        return replace(self, notes=[*self.notes, *verdict.notes], nvcc_compiles=verdict.compiles)


def source_file(name: str) -> Path:
    try:
        Path(name).open("rb").close()
    except OSError as error:
        raise UnusableError(f"cannot read {name}: {error.strerror}") from error
    return Path(name).resolve()


def find(target: str) -> Stage | Path:
    path = Path(target)
    if path.suffix.lower() not in SOURCE_SUFFIXES:
        if path.is_file():
            raise UnusableError(f"{target} is neither a stage nor a .cu file")
        return find_stage(target)
    path = source_file(target)
    if path.name == "kernel.cuh" and path.parent.parent == STAGES:
        return find_stage(path.parent.name)
    return path


def _comparable(outcome: Outcome, other: Outcome) -> bool:
    return other.status == "right" and outcome.name.split("/")[2:] == other.name.split("/")[2:]


def of_outcome(stage: Stage, outcome: Outcome, base: Base | None = None) -> Explanation:
    return Explanation(
        title=f"{stage.title}: {outcome.name}",
        source=stage.kernel,
        launches=outcome.launches,
        findings=distinct(outcome.findings),
        failure=None if outcome.status == "right" else f"The result is wrong: {outcome.detail}.",
        base=base,
    )


def _run_stage(stage: Stage, settings: Settings, output: TextIO) -> Explanation:
    before = find_stage(stage.builds_on) if stage.builds_on else None
    result = run_suite("explain", [stage, before] if before else [stage], settings)
    print(result.output, end="", file=output)
    outcome = result.outcomes[0]
    if outcome.status == "skipped":
        raise UnusableError(f"{stage.name} cannot run its problem's input: {outcome.detail}")

    base = None
    if before:
        other = result.outcomes[-1]
        base = Base(before, other.launches if _comparable(outcome, other) else None)
    return of_outcome(stage, outcome, base)


def run_stage(
    stage: Stage, settings: Settings, output: TextIO, card: Card | None, *, compiled: bool
) -> Explanation:
    """Its stored profile is enough for its estimate, so nvcc is run only if `compiled` is asked."""
    settings = replace(settings, order=settings.order or stage.order)
    if card is None:
        return _run_stage(stage, settings, output)
    if compiled or card.architecture != ARCHITECTURE:
        with by_nvcc.compiling(stage) as verdict:
            explanation = _run_stage(stage, settings, output)
            speed = speed_of(explanation.launches, verdict(), card, settings.order)
    else:
        explanation, speed = _run_stage(stage, settings, output), Speed(card)
    return replace(explanation, speed=replace(speed, forecast=forecast.of_stage(stage, card)))


def _ending(result: Run) -> str | None:
    if result.stopped_because:
        return f"The program was stopped, because {result.stopped_because}."
    if result.status < 0:
        return f"The program was ended by a signal ({signal.strsignal(-result.status)})."
    return f"The program exited with status {result.status}." if result.status else None


def run_program(
    recipe: Recipe,
    call: str | None,
    arguments: Sequence[str],
    settings: Settings,
    output: TextIO,
    card: Card | None,
) -> Explanation:
    with temporary_folder() as folder:
        built, verdict = build(recipe, call, folder)
        result = run([built.program, *arguments], settings, output)
    failure = _ending(result)
    notes = [*map(caveats.older_gpu, built.for_older_gpu), *caveats.of_launches(result.launches)]
    if card:
        notes += caveats.of_multiprocessors(recipe.sources, settings, card)
    cut_short = None
    # A launch that a bug stops misleads the host too, but then its finding says so.
    sampling_is_why = not result.findings or any(one.coverage.incomplete for one in result.launches)
    if result.host_was_misled and sampling_is_why and not result.stopped_because:
        cut_short = caveats.cut_short(None if result.findings else failure, result.unreached)
        failure = failure if result.findings else None
    title, findings = " ".join(map(shown, recipe.sources)), distinct(result.findings)
    explanation = Explanation(
        title,
        recipe.sources[0],
        result.launches,
        findings,
        failure,
        notes=notes,
        cut_short=cut_short,
        speed=speed_of(result.launches, verdict, card, settings.order) if card else None,
        is_program=True,
    )
    return explanation.with_verdict(verdict)
