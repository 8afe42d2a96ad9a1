"""A kernel as a shared library. common/bindings/gpu_entry.cuh is its other side."""

import ctypes
import subprocess
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from warpladder._arrays.building import cache as kernel_cache
from warpladder._arrays.building.host_arrays import HostArray
from warpladder._arrays.plans import Kernel, Plan
from warpladder._system import cuda, machine
from warpladder._system.errors import UnusableError

_INVALID_VALUE = 1
_FLAGS = ["-std=c++17", "-O2", "-shared", "-Xcompiler=-fPIC,-fvisibility=hidden"]


class Library:
    def __init__(self, kernel: Kernel, path: Path) -> None:
        self._exports = exports = ctypes.CDLL(str(path))
        exports.warpladder_message.restype = exports.warpladder_signature.restype = ctypes.c_char_p
        exports.warpladder_call.restype = exports.warpladder_call_on_host.restype = ctypes.c_int64
        kernel.require_signature(exports.warpladder_signature().decode())
        self.call: Callable[[bytes, bytes], int] = exports.warpladder_call
        """Takes a context and the words. Below zero, it asks for that much scratch memory."""

    def check(self, status: int, plan: Plan) -> None:
        if status == _INVALID_VALUE:
            raise ValueError(plan.refusal)
        if status != 0:
            raise cuda.error_for(status, self._exports.warpladder_message().decode())

    def call_on_host(self, plan: Plan, words: bytes, arrays: Sequence[HostArray]) -> None:
        listed = (HostArray * len(arrays))(*arrays)
        self.check(
            self._exports.warpladder_call_on_host(listed, len(arrays), words, len(words)), plan
        )


def _nvcc(command: Sequence[str | Path]) -> str:
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if result.returncode != 0:
        raise UnusableError(f"{command[0]} says:\n{(result.stdout + result.stderr).strip()[:4000]}")
    return result.stdout


def _target(nvcc: Path, capability: int) -> str:
    """A GPU that is newer than the toolkit gets the newest PTX that the toolkit can write."""
    listed = [name.removeprefix("compute_") for name in _nvcc([nvcc, "--list-gpu-arch"]).split()]
    best = max(int(name) for name in listed if name.isdigit() and int(name) <= capability)
    return f"-gencode=arch=compute_{best},code={'sm' if best == capability else 'compute'}_{best}"


def build(kernel: Kernel, capability: int) -> Path:
    if (nvcc := machine.nvcc()) is None:
        raise RuntimeError(f"cannot build {kernel.title}: {machine.no_nvcc()}")

    def link(source: Path) -> Path:
        library = source.with_suffix(".so")
        folders = [f"-I{folder}" for folder in kernel_cache.includes_of(kernel)]
        folders += machine.library_flags(nvcc)
        _nvcc([nvcc, *_FLAGS, _target(nvcc, capability), *folders, source, "-o", library])
        return library

    compiler = f"{nvcc} {nvcc.stat().st_mtime_ns} {capability} {_FLAGS}"
    return kernel_cache.built(kernel, "gpu_entry.cuh", f"sm_{capability}", compiler, link)


@cache
def load(kernel: Kernel, device: int) -> Library:
    try:
        return Library(kernel, build(kernel, machine.gpu(device).capability))
    except UnusableError as error:
        raise RuntimeError(str(error)) from None
