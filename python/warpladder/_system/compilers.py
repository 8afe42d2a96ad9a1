"""Runs a compiler or a linker on a user's source, within limits."""

import os
import resource
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from warpladder._system.processes import child, ending_text, limit
from warpladder._system.temporary import require_room

LIMIT_S = 120

_MEMORY = 4 << 30
_POLL_SECONDS = 0.05


class StoppedError(Exception):
    """The compiler ran past its time, or its result is no longer wanted."""


def run_compiler(
    command: Sequence[str | Path], folder: Path, unwanted: threading.Event | None = None
) -> tuple[int, str]:
    """Its exit status, and what it said. It works in `folder`, and leaves nothing anywhere else.

    Raises NoRoomError if it failed on a full disk.
    """
    # Its words are read, so they must be in English, and must not need the disk to reach us.
    environment = os.environ | {"LANGUAGE": "en", "TMPDIR": "."}
    deadline = time.monotonic() + LIMIT_S
    with child(command, subprocess.PIPE, subprocess.STDOUT, environment, folder=folder) as process:
        limit(process, resource.RLIMIT_AS, _MEMORY)
        limit(process, resource.RLIMIT_FSIZE, _MEMORY)
        while True:
            try:
                said = process.communicate(timeout=_POLL_SECONDS)[0].decode(errors="replace")
                break
            except subprocess.TimeoutExpired:
                if time.monotonic() > deadline or (unwanted and unwanted.is_set()):
                    raise StoppedError(f"the compiler was stopped after {LIMIT_S} s") from None
    if process.returncode != 0:
        require_room(said if process.returncode > 0 else ending_text(process.returncode))
    return process.returncode, said.strip()
