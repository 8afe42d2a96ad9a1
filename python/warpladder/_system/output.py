"""Where a command writes its files, and how it does so safely."""

import itertools
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from warpladder._system import paths
from warpladder._system.errors import UnusableError


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise UnusableError(f"cannot write to {place}: {cause or error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place in one step, so an interruption leaves the old whole.

    The file keeps its mode, and a link to it stays a link.
    """
    with writing_to(path):
        if path.exists() and not path.is_file():  # such as /dev/stdout
            yield path
            return
        target = path.resolve()
        draft = target.with_name(f".warpladder.{uuid.uuid4().hex}.tmp")
        try:
            draft.touch(0o600 if target.exists() else 0o666)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", "backslashreplace")


def copy_whole(source: str | Path, path: str | Path) -> None:
    with replacing(Path(path)) as draft:
        shutil.copyfile(source, draft)


def move_to_backup(*paths: Path) -> list[Path]:
    """Renames those that exist, such as results.json to results.1.json, all by one free number."""

    def numbered(path: Path, number: int) -> Path:
        return path.with_suffix(f".{number}{path.suffix}")

    free = (n for n in itertools.count(1) if not any(numbered(path, n).exists() for path in paths))
    number = next(free)
    with writing_to(paths[0].parent):
        return [path.rename(numbered(path, number)) for path in paths if path.exists()]


def _new_folder() -> Path:
    paths.RUNS.mkdir(parents=True, exist_ok=True)
    now = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    folder, numbers = paths.RUNS / now, itertools.count(2)
    while True:
        try:
            folder.mkdir()
            return folder
        except FileExistsError:
            folder = paths.RUNS / f"{now}_{next(numbers)}"


@contextmanager
def output_folder(out: Path | None) -> Iterator[Path]:
    """Proves that it can be written before any work, and leaves no empty folder of its own."""
    with writing_to(out or paths.RUNS):
        folder = out or _new_folder()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    try:
        yield folder
    finally:
        if out is None:
            with suppress(OSError):
                folder.rmdir()
