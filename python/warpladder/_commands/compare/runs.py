"""Finds results files, reads them, and gives each a name that tells it from the others."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from warpladder._results import Results, Row, load, plain
from warpladder._system import paths
from warpladder._system.errors import UnusableError

# With this many whole runs, summary.csv still fits the rows of a spreadsheet.
MAX_FILES = 500


class Task(NamedTuple):
    """What the variants compete on."""

    problem: str
    element_type: str
    special: str | None


RowsByVariant = dict[str, Row]
"""One task at one size: its rows by variant."""


@dataclass(frozen=True, eq=False)
class Run:
    results: Results
    origin: str
    """As little of the file's path as tells it from the others."""
    label: str
    recorded: bool

    @cached_property
    def rows_by_task(self) -> dict[Task, dict[str, RowsByVariant]]:
        """By task, then by shape."""
        tasks: dict[Task, dict[str, RowsByVariant]] = {}
        for row in self.results.rows:
            shapes = tasks.setdefault(Task(row.problem, row.element_type, row.special), {})
            shapes.setdefault(row.shape, {})[row.variant] = row
        return tasks

    def rows_at(self, task: Task, shape: str) -> RowsByVariant:
        return self.rows_by_task.get(task, {}).get(shape, {})

    def fact(self, key: str, problem: str = "") -> str:
        """With no problem, it names the value of each."""
        values = [self.results.fact(key, problem)] if problem else self.results.facts(key)
        return " and ".join(value or "unknown" for value in values)


@dataclass(frozen=True)
class Reading:
    runs: Sequence[Run]
    refusals: Sequence[tuple[Path, str]]
    """Each file or folder that was of no use, and why."""


def _json_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # Hidden ones include the "._" twins that macOS adds to an archive.
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if name.lower().endswith(".json") and not name.startswith("."):
                yield Path(parent, name)


def _files(given: Sequence[Path], refusals: list[tuple[Path, str]]) -> list[Path]:
    files: dict[str, Path] = {}
    for path in given:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir can raise)
        found = sorted(islice(_json_files(path), MAX_FILES + 1)) if is_folder else [path]
        if not found:
            refusals.append((path, "there is no .json file in this folder"))
        for file in found:
            files.setdefault(os.path.realpath(file), file)
        if len(files) > MAX_FILES:
            raise UnusableError(
                f"{path}: that makes over {MAX_FILES} files, the limit for a report"
            )
    return list(files.values())


def _named(loaded: dict[Path, Results]) -> list[Run]:
    places = {path.resolve(): results for path, results in loaded.items()}
    own = [place for place in places if place.parent != paths.RECORDED]
    common = os.path.commonpath([place.parent for place in own]) if own else ""
    cards = Counter(results.gpu for results in places.values())
    runs = []
    for place, results in places.items():
        recorded = place not in own
        origin = plain(f"recorded/{place.name}" if recorded else str(place.relative_to(common)))
        if recorded:
            label = f"{results.gpu} (recorded)"
        elif cards[results.gpu] == 1 or len(own) == 1:
            label = results.gpu
        else:
            label = f"{results.gpu} ({origin.removesuffix('/results.json')})"
        runs.append(Run(results, origin, label, recorded))
    return runs


def read(given: Sequence[Path]) -> Reading:
    """In the order given, and by name within a folder. A file named twice counts once."""
    refusals: list[tuple[Path, str]] = []
    loaded = {}
    for path in _files(given, refusals):
        try:
            results = load(path)
        except UnusableError as error:
            refusals.append((path, str(error).removeprefix(f"{path}: ")))
            continue
        if results.rows:
            loaded[path] = results
        else:
            refusals.append((path, "it holds no cases"))
    return Reading(_named(loaded), refusals)
