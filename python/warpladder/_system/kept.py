"""What compilers have made, kept by content. A folder that cannot be used only costs time."""

import hashlib
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_MOST_FILES = 2000


def _keep(made: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4()}.tmp")
    try:
        draft.write_bytes(made)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if len(files := list(path.parent.iterdir())) > _MOST_FILES:
        for old in sorted(files, key=lambda one: one.stat().st_mtime)[: _MOST_FILES // 2]:
            old.unlink()


def fetch_or_make(folder: Path, content: bytes, make: Callable[[], bytes]) -> bytes:
    """`content` is all that the result depends on."""
    path = folder / hashlib.sha256(content).hexdigest()[:32]
    try:
        made = path.read_bytes()
    except OSError:
        made = b""
    if made:
        with suppress(OSError):
            path.touch()
        return made
    made = make()
    with suppress(OSError):
        _keep(made, path)
    return made
