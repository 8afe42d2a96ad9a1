"""Installs NVIDIA's compiler from PyPI into the build folder, unless there is one.

It stays apart from the Python packages, because PyTorch would put older parts of a toolkit in it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from missing_packages import GROUPS
from warpladder._system import machine
from warpladder._system.paths import BUILD, shown

# With no network, a check should soon go on without nvcc.
_OPTIONS = ["--quiet", "--disable-pip-version-check", "--retries=1", "--no-compile"]


def _pip(draft: Path) -> list[str | Path]:
    """Debian's Python may have the project's packages, and no pip."""
    command = [sys.executable, "-m", "pip"]
    if subprocess.run([*command, "--version"], capture_output=True).returncode == 0:
        return [*command]
    subprocess.run([sys.executable, "-m", "venv", draft / "venv"], check=True, stdout=sys.stderr)
    return [draft / "venv" / "bin" / "python", "-m", "pip"]


def install() -> None:
    folder = BUILD / machine.TOOLKIT_FOLDER
    print(f"run_all.sh: installing NVIDIA's compiler into {shown(folder)}", file=sys.stderr)
    BUILD.mkdir(parents=True, exist_ok=True)
    # It appears in one step, so an interruption leaves no half of a toolkit.
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        draft = Path(name)
        target: list[str | Path] = ["--target", draft / "toolkit", *GROUPS["nvcc"]]
        environment = os.environ | {"TMPDIR": name, "PIP_ROOT_USER_ACTION": "ignore"}
        command = [*_pip(draft), "install", *_OPTIONS, *target]
        subprocess.run(command, env=environment, check=True, stdout=sys.stderr)
        if machine.nvcc() is None:  # or another command has installed it meanwhile
            shutil.rmtree(folder, ignore_errors=True)
            (draft / "toolkit").rename(folder)


def main() -> int:
    if machine.nvcc():
        return 0
    if os.environ.get("CUDACXX"):
        print(f"run_all.sh: {machine.no_nvcc()}", file=sys.stderr)
        return 2
    try:
        install()
    except (OSError, subprocess.CalledProcessError) as error:
        why = error.strerror if isinstance(error, OSError) else "pip failed"
        print(f"run_all.sh: NVIDIA's compiler could not be installed: {why}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
