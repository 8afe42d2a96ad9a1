"""Installs NVIDIA's compiler from PyPI into the build folder, unless there is one.

It stays apart from the Python packages, because PyTorch would put older parts of a toolkit in it.
"""

import os
import shutil
import subprocess
import sys

from missing_packages import GROUPS
from pip_install import installed
from warpladder._system import machine
from warpladder._system.paths import BUILD, shown


def install() -> None:
    folder = BUILD / machine.TOOLKIT_FOLDER
    print(f"run_all.sh: installing NVIDIA's compiler into {shown(folder)}", file=sys.stderr)
    # It appears in one step, so an interruption leaves no half of a toolkit.
    with installed(GROUPS["nvcc"]) as toolkit:
        if machine.nvcc() is None:  # or another command has installed it meanwhile
            shutil.rmtree(folder, ignore_errors=True)
            toolkit.rename(folder)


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
