"""Folders for a command's temporary files, and telling a full disk from a fault in the source."""

import errno
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from warpladder._system.errors import UnusableError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# GCC often gives the wrong reason for a write that failed.
_FAILED_WRITES = ("File size limit exceeded", "when writing output to", "error: error writing to")
_SIGNS = re.compile("|".join([*map(os.strerror, _NO_ROOM), *_FAILED_WRITES]))


class NoRoomError(UnusableError):
    def __init__(self, folder: str | Path) -> None:
        super().__init__(
            f"the temporary folder {folder} is full, so there is no answer. "
            "Free some space there, or set TMPDIR to a folder on another disk"
        )


def require_room(said: str = "", mebibytes: int = 1) -> None:
    """For when a tool has ended, and its files are still there. `said` is its output, if it failed.

    Many a tool deletes what it could not finish, and others go on without a word, so both count.
    """
    try:
        with tempfile.TemporaryFile() as trial:
            trial.write(bytes(mebibytes << 20))
    except OSError as error:
        raise NoRoomError(tempfile.gettempdir()) from error
    if _SIGNS.search(said):
        raise NoRoomError(tempfile.gettempdir())


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A write that finds the disk full meanwhile becomes a NoRoomError."""
    try:
        parent = tempfile.gettempdir()
    except FileNotFoundError as error:  # Python could write to none of the usual folders
        raise NoRoomError(os.environ.get("TMPDIR") or "/tmp") from error
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            yield Path(name).resolve()
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise NoRoomError(parent) from error
