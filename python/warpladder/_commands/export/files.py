"""An export is gathered in memory, and then written whole or not at all."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from warpladder._system.errors import UnusableError
from warpladder._system.output import writing_to
from warpladder._system.paths import shown

Files = dict[Path, bytes]
"""By their paths in the exported folder."""


def as_text(data: bytes) -> str:
    """`as_bytes` gives back the same bytes, whatever the encoding."""
    return data.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def named_in(path: Path, name: str) -> Path:
    """What a file means by a name that is relative to its own folder."""
    return Path(os.path.normpath(path.parent / name))


def read(folder: Path, path: Path) -> bytes:
    if not (folder / path).resolve().is_relative_to(folder.resolve()):
        raise UnusableError(
            f"{path} is needed, but leads out of {shown(folder)}; put a copy of it in that folder"
        )
    return (folder / path).read_bytes()


def require_empty(out: Path) -> None:
    with writing_to(out):
        if out.exists() and any(out.iterdir()):
            raise UnusableError(f"{shown(out)} holds other files; name a new or empty folder")


def _try(step: Callable[[], None]) -> None:
    with suppress(OSError):
        step()


def write_all(files: Mapping[Path, bytes], out: Path) -> None:
    """It opens no file that exists. On a failure, it removes just what it has made."""
    with writing_to(out), ExitStack() as undo:
        for path, data in files.items():
            place = out / path
            for folder in reversed(place.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(_try, folder.rmdir)
            place.touch(0o777 if data.startswith(b"#!") else 0o666, exist_ok=False)
            undo.callback(_try, place.unlink)
            place.write_bytes(data)
        undo.pop_all()
