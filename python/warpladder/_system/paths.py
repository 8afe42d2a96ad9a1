"""Where things are, in a checkout or in an installed copy."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the checkout's other folders here, laid out alike; pyproject.toml lists them.
_CARRIED = PACKAGE / "_course"
INSTALLED = _CARRIED.is_dir()

# The course's own files. An installed copy only reads them.
ROOT = _CARRIED if INSTALLED else PACKAGE.parents[1]
STAGES = ROOT / "stages"
HUNTS = ROOT / "hunts"
CHALLENGES = ROOT / "challenges"
CHALLENGE_ANSWERS = ROOT / "tests" / "challenges"
LIBRARY = ROOT / "common" / "include"
BINDINGS = ROOT / "common" / "bindings"
HARNESS = ROOT / "common" / "harness"
PROBLEMS = ROOT / "common" / "problems"
PLOTS = ROOT / "plots"
RECORDED = PLOTS / "recorded"

EXPORT_MARK = STAGES / "exported.txt"
EXPORTED = EXPORT_MARK.is_file()
"""Whether `warpladder export` wrote this copy, so that it has no answers."""


def _can_write(folder: Path) -> bool:
    """Or make it, if it is not there yet."""
    nearest = next(one for one in (folder, *folder.parents) if os.access(one, os.F_OK))
    return os.access(nearest, os.W_OK | os.X_OK)


def _user_cache() -> Path:
    """One folder for each copy, because a CMake build is tied to where its sources are."""
    name = hashlib.sha256(bytes(PACKAGE)).hexdigest()[:12]
    caches = Path(os.path.expanduser(os.environ.get("XDG_CACHE_HOME") or "~/.cache"))  # noqa: PTH111
    usual = caches.absolute() / "warpladder" / name
    if _can_write(usual):
        return usual
    # A container often has nothing to write to but its temporary folder.
    with suppress(OSError):
        private = Path(tempfile.gettempdir(), f"warpladder-{os.getuid()}")
        private.mkdir(0o700, exist_ok=True)
        if private.lstat().st_uid == os.getuid():
            return private / name
    return usual


# What a user makes, such as runs and exercises, goes under WORK.
WORK = Path.cwd() if INSTALLED else ROOT
RUNS = WORK / "plots" / "runs"

OWN_BUILD = ROOT / "build"
"""A checkout's. Where it cannot be written, what has been built there is still used."""
_BUILDS_IN_PLACE = not INSTALLED and all(
    map(_can_write, (OWN_BUILD, OWN_BUILD / "simulator", OWN_BUILD / "gpu"))
)
BUILD = OWN_BUILD if _BUILDS_IN_PLACE else _user_cache()


def shown(path: Path) -> str:
    """A path as the user would type it: relative to the working folder if it is inside."""
    absolute = path.resolve()
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def published(path: Path) -> str:
    """A path for a page that others will read, which must not tell where its maker keeps things."""
    absolute = path.resolve()
    folders = (folder for folder in (ROOT, Path.cwd()) if absolute.is_relative_to(folder))
    folder = next((one for one in folders if one.parent != one), absolute.parent)
    return str(absolute.relative_to(folder))
