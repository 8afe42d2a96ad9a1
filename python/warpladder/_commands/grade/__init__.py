"""`warpladder grade`: checks a folder of hand-ins, and writes grades.csv.

See docs/course/grading.md.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from rich.console import Console

from warpladder._catalog.stages import Stage
from warpladder._commands.exercises import building
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.explain.listing import printable
from warpladder._commands.grade.hand_ins import HandIn, hand_ins_in
from warpladder._commands.grade.marks import NO_ROOM, Mark, mark
from warpladder._commands.grade.sheet import FEEDBACK, SHEET, write_feedback, write_sheet
from warpladder._estimate.cards import chosen_card
from warpladder._sim.program import toolchain
from warpladder._system import machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.output import move_to_backup, output_folder
from warpladder._system.paths import shown
from warpladder._views.wording import plural

_INTERRUPTED = 130


def _mark_all(
    hand_ins: Sequence[HandIn], marker: Callable[[HandIn], Mark], jobs: int, console: Console
) -> dict[HandIn, Mark]:
    """After Ctrl-C, those that were finished by then."""
    marks: dict[HandIn, Mark] = {}
    total = str(len(hand_ins))
    shortages: list[HandIn] = []

    def beside_others(hand_in: HandIn) -> Mark | None:
        """None if the disk was full meanwhile, which may have been the doing of another."""
        before = len(shortages)
        result = marker(hand_in)
        if result.cause == NO_ROOM:
            shortages.append(hand_in)
        return result if len(shortages) == before else None

    def record(hand_in: HandIn, result: Mark) -> None:
        marks[hand_in] = result
        done = f"{len(marks):{len(total)}}/{total}"
        console.print(f"{done}  {result.answer:16}  {printable(hand_in.name)}")

    pool = ThreadPoolExecutor(jobs)
    try:
        waiting = {pool.submit(beside_others, one): one for one in hand_ins}
        for future in as_completed(waiting):
            if result := future.result():
                record(waiting[future], result)
        for one in [one for one in hand_ins if one not in marks]:
            record(one, marker(one))
    except KeyboardInterrupt:
        console.print("Stopping.")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return marks


def grade(stage: Stage, folder: Path, out: Path, jobs: int | None, gpu: str | None) -> int:
    exercise, console, card = exercise_of(stage), plain_console(), chosen_card(gpu)
    hand_ins = hand_ins_in(folder, stage, leave_out=out)
    progress = plain_console(sys.stderr)
    with output_folder(out):
        progress.print(
            f"Checking {plural(len(hand_ins), 'hand-in')} of {stage.name}. "
            "Their code runs with your rights."
        )
        builder = building.for_simulator(exercise.stage.problem)
        marker = partial(mark, exercise, builder, toolchain().clang, card)
        marks = _mark_all(hand_ins, marker, jobs or machine.cores(), progress)
        rows = {one: marks.get(one, Mark.interrupted()) for one in hand_ins}
        if earlier := move_to_backup(out / SHEET, out / FEEDBACK):
            console.print(f"The earlier grades there are now {' and '.join(map(shown, earlier))}.")
        write_sheet(exercise, rows, out)
        write_feedback(marks, out)

    for answer, count in Counter(row.answer for row in rows.values()).most_common():
        console.print(f"{count:5}  {answer}")
    for flag, count in Counter(flag for row in rows.values() for flag in row.flags).items():
        console.print(f"{plural(count, 'row')} flagged {flag}; the column `message` says why.")
    console.print(
        f"The grades are in {shown(out / SHEET)}, with each learner's feedback beside it."
    )
    if len(marks) < len(hand_ins):
        return _INTERRUPTED
    if unchecked := [row for row in rows.values() if row.cause == NO_ROOM]:
        raise UnusableError(f"for {plural(len(unchecked), 'hand-in')}, {unchecked[0].message}")
    return 0
