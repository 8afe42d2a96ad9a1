"""Who handed in what: each file or folder is one learner's, and holds one kernel."""

import itertools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.assignments import all_challenges
from warpladder._catalog.stages import Stage, all_exercises
from warpladder._commands.exercises.building import Source
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown

MOST_FILES = 10_000

# What file managers and archivers leave behind, besides names that start with a dot.
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")
_SOURCE = re.compile(r".*\.(?:cuh?|h|hpp|cpp)(?:\.txt)?", re.IGNORECASE | re.DOTALL)
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".rar")
_LAUNCH = re.compile(r"\bvoid\s+(?:launch|solve)\s*\(")
_NAMED = 4
# What a checkout holds that is no learner's work. It has kernels of its own in several of them.
_COURSE_FOLDERS = (
    "build",
    "challenges",
    "cmake",
    "common",
    "docs",
    "hunts",
    "plots",
    "python",
    "stages",
    "tests",
    "tools",
)


def _counts(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _LITTER


def _is_checkout(folder: Path) -> bool:
    return any(folder.glob("stages/*/stage.json"))


def _files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise UnusableError(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        if "pyvenv.cfg" in files:  # a virtual environment, with thousands of headers
            folders.clear()
        left_out = _COURSE_FOLDERS if "stages" in folders and _is_checkout(Path(parent)) else ()
        folders[:] = (name for name in folders if _counts(name) and name not in left_out)
        yield from (Path(parent, name) for name in files if _counts(name))


def _defines_launch(path: Path) -> bool:
    try:
        return bool(_LAUNCH.search(Source.read(path).text))
    except UnusableError:
        return False


@dataclass(frozen=True)
class HandIn:
    path: Path
    stage: Stage

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def folder(self) -> Path:
        """The one with all the hand-ins."""
        return self.path.parent.resolve()

    def holds(self, file: Path) -> bool:
        """`file` is resolved. A hand-in may be a link, unless that leads to another hand-in."""
        own = self.path.resolve()
        return file.is_relative_to(
            self.folder / self.name if own.is_relative_to(self.folder) else own
        )

    def as_course_file(self, file: Path) -> Path | None:
        """Its path in the checkout, if the hand-in has one and the file came with it."""
        for parent in filter(self.holds, file.parents):
            inside = file.relative_to(parent)
            if inside.parts[0] in _COURSE_FOLDERS and _is_checkout(parent):
                return inside
        return None

    def _exercise_around(self, file: Path) -> str | None:
        """A learner may hand in their whole `exercises` folder."""
        folders = (part.lower() for part in file.relative_to(self.path).parent.parts)
        known = {*all_exercises(), *all_challenges(), self.stage.name.lower()}
        return next((name for name in folders if name in known), None)

    def _sources(self) -> list[Path]:
        files = [self.path]
        if self.path.is_dir():
            files = list(itertools.islice(_files_under(self.path), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            raise UnusableError(f"it holds more than {MOST_FILES:,} files")
        if sources := sorted(file for file in files if _SOURCE.fullmatch(file.name)):
            return sources
        if archive := next((file for file in files if file.suffix.lower() in _ARCHIVES), None):
            raise UnusableError(f"{archive.name} is an archive; unpack it first")
        if any(file.name == "run_all.sh" for file in files):
            raise UnusableError(
                f"it is a checkout with no exercises/{self.stage.name}/{self.stage.work_file}, and "
                "the kernels in its stages/ are the course's"
            )
        raise UnusableError("it is, or holds, no .cuh or .cu file")

    def kernel(self) -> Path:
        """Raises UnusableError where there is none, or no telling which of several."""
        files = self._sources()
        files = [
            file for file in files if self._exercise_around(file) in (None, self.stage.name.lower())
        ]
        if not files:
            raise UnusableError(f"it holds other exercises, but not {self.stage.name}")
        preferences: list[Callable[[Path], object]] = [
            self._exercise_around,
            _defines_launch,
            lambda file: file.name.lower() == self.stage.work_file,
        ]
        for preferred in preferences:
            files = list(filter(preferred, files)) or files
        if len(files) > 1:
            names = ", ".join(str(file.relative_to(self.path)) for file in files[:_NAMED])
            raise UnusableError(f"{len(files)} files could be the answer, such as {names}")
        return files[0]


def hand_ins_in(folder: Path, stage: Stage, leave_out: Path) -> list[HandIn]:
    if leave_out.resolve() == folder.resolve():
        raise UnusableError("--out must not be the folder of hand-ins itself")
    try:
        paths = [path for path in folder.iterdir() if _counts(path.name)]
    except OSError as error:
        raise UnusableError(f"cannot read the folder {shown(folder)}: {error.strerror}") from error
    paths = [path for path in paths if path.is_symlink() or path.resolve() != leave_out.resolve()]
    if not paths:
        raise UnusableError(f"there are no hand-ins in {shown(folder)}")
    paths.sort(key=lambda path: (path.name.casefold(), path.name))
    return [HandIn(path, stage) for path in paths]
