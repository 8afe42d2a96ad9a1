"""`warpladder explain`: the simulator's counts and findings for a stage or a user's program."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from rich.console import Console

from warpladder._catalog.assignments import find_assignment, find_task
from warpladder._catalog.stages import Stage
from warpladder._commands.exercises.folder import DEFAULT, Work
from warpladder._commands.explain import documents, exercise_file, replay, subject, view
from warpladder._commands.explain.progress import shown_progress
from warpladder._estimate.cards import chosen_card
from warpladder._sim.program import Recipe
from warpladder._sim.running import Settings
from warpladder._system import cmake
from warpladder._system.errors import UnusableError
from warpladder._system.output import write_whole
from warpladder._system.paths import shown

_DEFINE = re.compile(r"[A-Za-z_]\w*(?:\([\w, .]*\))?(?:=.*)?")


@dataclass(frozen=True)
class Request:
    target: str
    more_sources: Sequence[str] = ()
    arguments: Sequence[str] = ()
    includes: Sequence[Path] = ()
    defines: Sequence[str] = ()
    libraries: Sequence[str] = ()
    exercise: str | None = None
    full: bool = False
    call: str | None = None
    """What to run, in place of a main()."""
    gpu: str | None = None
    """The card to estimate for, if it is not the usual one."""
    machine_code: bool = False
    """It is wanted even for a stage."""


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in subject.SOURCE_SUFFIXES


def _recipe(first: Path, request: Request) -> Recipe:
    for folder in request.includes:
        if not folder.is_dir():
            raise UnusableError(f"-I {folder}: there is no such folder")
    for define in request.defines:
        if not _DEFINE.fullmatch(define):
            raise UnusableError(f"-D takes NAME or NAME=VALUE, not {define!r}")
    sources = dict.fromkeys([first, *map(subject.source_file, request.more_sources)])
    return Recipe(list(sources), request.includes, request.defines, request.libraries)


def _run(request: Request, settings: Settings, output: TextIO) -> subject.Explanation:
    if assignment := find_assignment(request.target):
        work = Work(DEFAULT, assignment).kernel
        file = work if work.is_file() else assignment.folder / "start.cu"
        request = replace(request, target=str(file), exercise=request.target)
    found, card = subject.find(request.target), chosen_card(request.gpu)
    settings = replace(settings, demand=card is not None)
    if not cmake.has_been_used("simulator"):
        print("Building the simulator, this once.", file=sys.stderr)
    following = [*request.more_sources, *request.arguments]
    if isinstance(found, Path):
        stage = find_task(request.exercise) if request.exercise else exercise_file.stage_of(found)
        if stage is None or request.call is not None:
            settings = replace(settings, sampling=not request.full)
            if card and request.gpu and "WARPLADDER_SIM_SMS" not in os.environ:
                settings = replace(settings, multiprocessors=card.portrait.multiprocessors)
            recipe, arguments = _recipe(found, request), request.arguments
            return subject.run_program(recipe, request.call, arguments, settings, output, card)
    if request.call is not None:
        raise UnusableError("--call is for a file of your own, and not for a stage")
    if request.includes or request.defines or request.libraries:
        raise UnusableError("-I, -D and -l are for a program with its own main()")
    if isinstance(found, Stage):
        if following or request.exercise:
            raise UnusableError(
                f"explain takes one stage, but {[*following, request.exercise][0]!r} follows it"
            )
        if not found.kernel.is_file():
            raise UnusableError(
                f"this copy of the course has no answer to {found.name}; explain your own file"
            )
        return subject.run_stage(found, settings, output, card, compiled=request.machine_code)
    if following or stage is None:
        raise UnusableError(f"an exercise takes no arguments, but {following[0]!r} follows it")
    settings = replace(settings, order=settings.order or stage.order)
    return exercise_file.run_exercise(found, stage, settings, output, card)


def explanation_of(request: Request, settings: Settings, output: TextIO) -> subject.Explanation:
    """The program's own output goes to `output`."""
    with shown_progress() if request.full else nullcontext() as on_progress:
        explanation = _run(request, replace(settings, on_progress=on_progress), output)
    for finding in explanation.findings:
        if finding.kind == "unsupported":
            place = f"{shown(finding.place.file)}:{finding.place.line}"
            raise UnusableError(f"{place}: {finding.message} (see docs/reference/simulator.md)")
    return explanation


def _has_steps(explanation: subject.Explanation, block: int) -> bool:
    if any(launch.trace for launch in explanation.launches):
        return True
    if explanation.failed:
        return False  # the findings say why
    raise UnusableError(f"no launch has a block {block} with any steps to trace")


def explain(
    request: Request,
    settings: Settings,
    *,
    as_json: bool,
    sass: bool = False,
    block: int | None = None,
    trace: Path | None = None,
    html: Path | None = None,
) -> int:
    # A slip must not replace a source file.
    if trace and trace.suffix.lower() != ".json":
        raise UnusableError(f"a trace is JSON, so its name must end in .json: {trace}")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise UnusableError(f"a replay is a web page, so its name must end in .html: {html}")
    for path in filter(None, (trace, html)):
        if not path.parent.is_dir():
            raise UnusableError(f"cannot write {path}: there is no folder {path.parent}")
    chosen, block = block is not None, block or 0
    settings = replace(
        settings, trace_block=block if trace else None, replay_block=block if html else None
    )
    output = sys.stderr if as_json else sys.stdout
    request = replace(request, machine_code=sass or as_json or html is not None)
    explanation = explanation_of(request, settings, output)
    if sass and not (explanation.speed and explanation.speed.kernels) and explanation.launches:
        why = explanation.speed.why_not if explanation.speed else "no card is recorded"
        raise UnusableError(f"there is no machine code to show: {why or 'it has no kernel'}")

    if trace and _has_steps(explanation, block):
        write_whole(trace, json.dumps(documents.trace(explanation, block)) + "\n")
    if html and (_has_steps(explanation, block) or explanation.failed):
        write_whole(html, replay.page(explanation, block_was_chosen=chosen))
    if as_json:
        print(json.dumps(documents.summary(explanation, sass=sass), indent=1))
    else:
        view.show(explanation, Console(highlight=False), sass=sass)
    if html:
        print(f"Open {shown(html.absolute())} in a browser for the replay.", file=output)
    return explanation.exit_status
