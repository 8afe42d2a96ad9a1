"""Assignments, which are folders anywhere, and the challenges, which are the course's own."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warpladder._catalog.stages import Stage, all_exercises, find_among
from warpladder._system.errors import UnusableError
from warpladder._system.paths import CHALLENGE_ANSWERS, CHALLENGES, shown

PROBLEM = "assignment"
"""The folder in common/problems that joins a `solve` to the checker."""
FILES = ("README.md", "start.cu", "problem.py")


@dataclass(frozen=True)
class Assignment(Stage):
    """An exercise on no ladder, which brings its own problem. See docs/course/assignments.md."""

    path: Path = Path()

    @property
    def folder(self) -> Path:
        return self.path

    @property
    def is_challenge(self) -> bool:
        return self.path.parent == CHALLENGES

    @property
    def number(self) -> str:
        return super().number if self.is_challenge else shown(self.path)

    @property
    def kernel(self) -> Path:
        if self.is_challenge:
            return CHALLENGE_ANSWERS / self.name / "fast.cu"
        return self.path / "solution.cu"

    @property
    def answers(self) -> list[Path]:
        """A challenge's, as far as this copy of the course has the tests."""
        return sorted(self.kernel.parent.glob("*.cu")) if self.is_challenge else []

    @property
    def work_file(self) -> str:
        return "solve.cu"


def assignment_in(folder: Path) -> Assignment:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise UnusableError(
            f"{shown(folder)} is no assignment: it has no {' and no '.join(missing)}"
        )
    folder = folder.resolve()
    return Assignment(folder.name, folder.name, PROBLEM, None, None, path=folder)


@cache
def all_challenges() -> dict[str, Assignment]:
    folders = (path.parent for path in sorted(CHALLENGES.glob("*/problem.py")))
    return {folder.name: assignment_in(folder) for folder in folders}


def find_assignment(text: str) -> Assignment | None:
    """By its folder's path; a challenge also by its number, its name or both."""
    folder = Path(text)
    if text and any((folder / name).is_file() for name in FILES[1:]):
        return assignment_in(folder)
    wanted = folder.name.strip().lower()
    named = (
        one for one in all_challenges().values() if wanted in (one.name, *one.name.split("_", 1))
    )
    return next(named, None)


def find_task(text: str) -> Stage:
    """A stage, a bug hunt, a challenge or an assignment."""
    if assignment := find_assignment(text):
        return assignment
    try:
        return find_among(text, all_exercises() | all_challenges())
    except UnusableError:
        if text and Path(text).is_dir():
            return assignment_in(Path(text))
        raise
