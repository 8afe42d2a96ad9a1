"""Lets a checkout that cannot be written use what was built in it before.

CMake cannot say whether such a build is up to date, because it writes even to find that out.
"""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from warpladder._system.output import write_whole
from warpladder._system.paths import ROOT

_RECORD = "built.json"
_SOURCES = (
    *("CMakeLists.txt", "cmake/*", "common/**/*", "stages/*.txt"),
    *("stages/*/kernel.cuh", "stages/*/stage.json", "python/warpladder/_sim/**/*.py"),
)


def digest_of_sources(settings: str) -> str:
    """A program names its sources by their paths, so where they are counts too."""
    digest = hashlib.sha256(settings.encode())
    for path in sorted(path for pattern in _SOURCES for path in ROOT.glob(pattern)):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def _digests_in(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError):
        return {}


def note_built(folder: Path, targets: Sequence[str], digest: str) -> None:
    before = _digests_in(folder)
    if (now := before | dict.fromkeys(targets, digest)) != before:
        write_whole(folder / _RECORD, json.dumps(now))


def are_built(folder: Path, targets: Sequence[str], digest: str) -> bool:
    digests = _digests_in(folder)
    return bool(targets) and all(digests.get(target) == digest for target in targets)
