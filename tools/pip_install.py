"""Installs packages from PyPI into a folder, apart from any Python environment."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from warpladder._system.paths import BUILD

# With no network, a command should soon go on without them.
_OPTIONS = ["--quiet", "--disable-pip-version-check", "--retries=1", "--no-compile"]


def _pip(draft: Path) -> list[str | Path]:
    """Debian's Python may have the project's packages, and no pip."""
    command = [sys.executable, "-m", "pip"]
    if subprocess.run([*command, "--version"], capture_output=True).returncode == 0:
        return [*command]
    subprocess.run([sys.executable, "-m", "venv", draft / "venv"], check=True, stdout=sys.stderr)
    return [draft / "venv" / "bin" / "python", "-m", "pip"]


@contextmanager
def installed(requirements: Sequence[str]) -> Iterator[Path]:
    """A temporary folder below the build folder, so that one rename puts it in its place."""
    BUILD.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        folder = Path(name, "packages")
        environment = os.environ | {"TMPDIR": name, "PIP_ROOT_USER_ACTION": "ignore"}
        command = [*_pip(Path(name)), "install", *_OPTIONS, "--target", folder, *requirements]
        subprocess.run(command, env=environment, check=True, stdout=sys.stderr)
        yield folder
