"""Prints each requirement in pyproject.toml that this Python does not meet, one a line.

The arguments name extras. It runs before anything is installed, so it may borrow pip's parsers.
"""

import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    from pip._vendor import tomli as tomllib
try:
    from packaging.requirements import Requirement
except ImportError:
    from pip._vendor.packaging.requirements import Requirement  # type: ignore[assignment]

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PROJECT = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
GROUPS = {"": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
# These all provide the module cv2, and installing a second one breaks the first.
_OPENCV = [f"opencv{part}-python{end}" for part in ("", "-contrib") for end in ("", "-headless")]


def missing(*groups: str) -> Iterator[str]:
    for text in (text for group in groups for text in GROUPS[group]):
        wanted = Requirement(text)
        names = [*_OPENCV, "opencv"] if wanted.name in _OPENCV else [wanted.name]
        found = next((one for name in names for one in metadata.distributions(name=name)), None)
        if wanted.name == PROJECT["name"]:
            yield from missing(*wanted.extras)
        elif not (found and wanted.specifier.contains(found.version, prereleases=True)):
            yield text


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - GROUPS.keys():
        sys.exit(f"pyproject.toml has no extra named {min(unknown)}")
    sys.stdout.writelines(f"{text}\n" for text in missing("", *sys.argv[1:]))
