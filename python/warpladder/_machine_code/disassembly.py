"""Runs NVIDIA's disassembler on what nvcc made."""

import shutil
import subprocess
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from warpladder._machine_code.kernels import Kernel, kernels_in
from warpladder._system import machine
from warpladder._system.nvcc import Compiled
from warpladder._system.temporary import temporary_folder

INSTALL = 'pip install "warpladder[estimate]"'


class NoMachineCodeError(Exception):
    """Says why."""


def nvdisasm() -> Path | None:
    """PyPI's comes first, since a newer one reads what an older nvcc makes."""
    packages = metadata.distributions(name="nvidia-cuda-nvdisasm")
    files = (one for package in packages for one in package.files or () if one.name == "nvdisasm")
    compiler = machine.nvcc()
    candidates = [*(str(one.locate()) for one in files), "nvdisasm"]
    candidates += [str(compiler.resolve().with_name("nvdisasm"))] if compiler else []
    return next((Path(found) for found in map(shutil.which, candidates) if found), None)


def _listing(program: Path, cubin: bytes) -> str:
    with temporary_folder() as folder:
        (path := folder / "kernels.cubin").write_bytes(cubin)
        result = subprocess.run(
            [program, "--print-code", "--print-line-info-inline", path],
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
        )
    if result.returncode != 0:
        raise NoMachineCodeError(f"nvdisasm failed ({result.stderr.strip()})")
    return result.stdout


def kernels_of(files: Iterable[Compiled]) -> list[Kernel]:
    if (program := nvdisasm()) is None:
        raise NoMachineCodeError(f"nvdisasm was not found (run {INSTALL})")
    return [
        kernel
        for one in files
        for kernel in kernels_in(_listing(program, one.cubin), one.resources)
    ]
