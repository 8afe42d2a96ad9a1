"""Compiled objects, kept by their content. ccache cannot see into a compile of several steps."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from warpladder._system import kept
from warpladder._system.paths import BUILD

FOLDER = BUILD / "objects"


@cache
def _digest_of_compiler() -> bytes:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def fetch_or_make(content: str, output: Path, make: Callable[[], None]) -> None:
    """`content` is all that the object depends on."""

    def made() -> bytes:
        make()
        return output.read_bytes()

    key = _digest_of_compiler() + content.encode(errors="surrogateescape")
    output.write_bytes(kept.fetch_or_make(FOLDER, key, made))
