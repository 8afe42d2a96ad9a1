"""Puts the newest CUB and Thrust on PyPI into the build folder, for the benchmark's peers."""

import shutil
import subprocess
import sys

from pip_install import installed
from warpladder._system.paths import BUILD, shown

_FOLDER = BUILD / "cub"


def install() -> None:
    with installed(["nvidia-cuda-cccl"]) as package:
        headers = next(package.glob("nvidia/*/include/cccl"), None)
        if headers is None:
            raise FileNotFoundError(0, "the package has no folder include/cccl")
        shutil.rmtree(_FOLDER, ignore_errors=True)
        headers.rename(_FOLDER)


def main() -> int:
    try:
        install()
    except (OSError, subprocess.CalledProcessError) as error:
        why = error.strerror if isinstance(error, OSError) else "pip failed"
        print(f"run_all.sh: the newest CUB could not be installed: {why}", file=sys.stderr)
        return 2
    print(f"To time the newest CUB, run: WARPLADDER_CUB={shown(_FOLDER)} ./run_all.sh")
    return 0


if __name__ == "__main__":
    sys.exit(main())
