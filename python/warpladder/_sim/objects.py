"""Compiled objects, kept by their content. ccache cannot see into a compile of several steps."""

import hashlib
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from warpladder._system.paths import BUILD

FOLDER = BUILD / "objects"
_MOST_OBJECTS = 2000


@cache
def _digest_of_compiler() -> bytes:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _keep(compiled: Path, kept: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    draft = FOLDER / f"{uuid.uuid4()}.tmp"
    shutil.copyfile(compiled, draft)
    draft.replace(kept)
    if len(objects := list(FOLDER.iterdir())) > _MOST_OBJECTS:
        for old in sorted(objects, key=lambda path: path.stat().st_mtime)[: _MOST_OBJECTS // 2]:
            old.unlink()


def fetch_or_make(content: str, output: Path, make: Callable[[], None]) -> None:
    """`content` is all that the object depends on. A folder that cannot be used only costs time."""
    digest = hashlib.sha256(_digest_of_compiler() + content.encode(errors="surrogateescape"))
    kept = FOLDER / f"{digest.hexdigest()[:32]}.o"
    try:
        shutil.copyfile(kept, output)
    except OSError:
        make()
        with suppress(OSError):
            _keep(output, kept)
    else:
        with suppress(OSError):
            kept.touch()
