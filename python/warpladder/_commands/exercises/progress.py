"""`warpladder progress`."""

from pathlib import Path

from rich.table import Column
from rich.text import Text

from warpladder._catalog.assignments import Assignment, all_challenges
from warpladder._catalog.stages import Stage, all_exercises, all_hunts, all_stages
from warpladder._commands.exercises import own_ladder, view
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.commands import command_for
from warpladder._commands.exercises.folder import DEFAULT, Work, assignment_of, fingerprint
from warpladder._commands.exercises.report import Answer
from warpladder._commands.explain.listing import printable
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plain_table


def _group(stage: Stage) -> str:
    if isinstance(stage, Assignment):
        return "challenges" if stage.is_challenge else "assignments"
    return "bug hunts" if stage.is_hunt else stage.problem


def _all_in(folder: Path) -> list[Stage]:
    """The course's own, and the assignments that were started there."""
    started = filter(None, map(assignment_of, sorted(folder.glob("*/solve.cu"))))
    own = [one for one in started if not one.is_challenge]
    return [*all_exercises().values(), *all_challenges().values(), *own]


def _state(work: Work) -> Text:
    if not work.kernel.is_file():
        return Text("not started", "dim")
    record = work.progress()
    answer = Answer.__members__.get(record.get("answer", "").upper())
    if answer is None:
        return Text("started")
    edited = record.get("checked_sha256") != fingerprint(Source.read(work.kernel).text)
    words = [answer.value, printable(str(record.get("medal", ""))), "edited since" * edited]
    return Text("; ".join(filter(None, words)), view.STYLES.get(answer, "red"))


def progress(folder: Path | None) -> int:
    if folder and not folder.is_dir():
        raise UnusableError(f"there is no folder {folder}")
    columns = [
        Column("problem", max_width=11, overflow="fold"),
        *map(Column, ("stage", "state", "hints")),
    ]
    table, console = plain_table("Exercises", columns), plain_console()
    left, problem, trouble, records = [], "", [], {}
    for stage in _all_in(folder or DEFAULT):
        work = Work(folder or DEFAULT, stage)
        try:
            records[stage] = work.progress()
            state, hints = _state(work), records[stage].get("hints_shown")
        except UnusableError as error:
            state, hints = Text("unreadable", "red"), None
            trouble.append(str(error))
        if not state.plain.startswith(Answer.PASSED.value) or "edited" in state.plain:
            left.append(work)
        group = _group(stage)
        heading, problem = group if group != problem else "", group
        table.add_row(heading, Text(printable(stage.name)), state, str(hints or ""))
    console.print(table)
    own_ladder.show(records, console)
    unsolved = {work.stage.name for work in left}
    stages, hunts, challenges = (
        f"{len(names.keys() - unsolved)} of {len(names)}"
        for names in (all_stages(), all_hunts(), all_challenges())
    )
    console.print(f"\n{stages} passed, {hunts} bug hunts and {challenges} challenges.")
    if left:
        work = next((one for one in left if one.kernel.exists()), left[0])
        verb = "check" if work.kernel.exists() else "start"
        console.print(f"Next:  {command_for(verb, work.stage, folder)}")
    if trouble:
        raise UnusableError(trouble[0])
    return 0
