"""Keeps results.json up to date while a run goes on, and shows how far it has come."""

import math
import time
from pathlib import Path

from rich import progress
from rich.console import Console
from rich.table import Column

from warpladder._bench.cases import Json, Program, measure
from warpladder._results import parse_row, save
from warpladder._system.output import move_to_backup
from warpladder._system.paths import shown

# The file is written whole each time, and hundreds of cases can finish in a few seconds.
_SAVE_EVERY_S = 0.5


class Journal:
    def __init__(self, path: Path, context: Json, console: Console) -> None:
        self.path = path
        self.rows: list[Json] = []
        self._context = context
        self._console = console
        self._unsaved = False
        self._saved_at = -math.inf
        self._started_at = time.monotonic()
        self._problems: set[str] = set()
        self._bar = progress.Progress(
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False, table_column=Column(ratio=1)),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("", total=0)

    def follow(self, program: Program) -> None:
        self._bar.update(self._task, total=len(self.rows) + len(program.names))
        self._problems.clear()
        with self._bar:
            measure(program, self)

    def add(self, row: Json, context: Json) -> None:
        if not self.rows and (earlier := move_to_backup(self.path)):
            self._console.print(f"The earlier results there are now {shown(earlier[0])}.")
        # A restarted program counts from 0 again, and compare.py sorts by this number.
        self.rows.append(row | {"family_index": len(self.rows)})
        self._context = context | self._context
        self._unsaved = True

        case = parse_row(row)
        self._bar.update(self._task, completed=len(self.rows), description=case.name)
        if case.problem not in self._problems:
            self._problems.add(case.problem)
            self._console.print(f"{time.monotonic() - self._started_at:5.0f} s  {case.problem}")
        if case.failed:
            self._console.print(f"FAILED {case.name}: {case.message}", style="red")

    def tick(self) -> None:
        if self._unsaved and time.monotonic() - self._saved_at > _SAVE_EVERY_S:
            self.save(complete=False)

    def save(self, *, complete: bool) -> None:
        if self.rows:
            save(self.path, self._context | {"complete": str(complete).lower()}, self.rows)
        self._unsaved = False
        self._saved_at = time.monotonic()
