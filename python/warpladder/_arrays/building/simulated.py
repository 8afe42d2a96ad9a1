"""A kernel as a simulated program. common/bindings/simulator_entry.cuh is its other side."""

import ctypes
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from warpladder._arrays.building import cache as kernel_cache
from warpladder._arrays.building.host_arrays import HostArray
from warpladder._arrays.plans import Kernel, Plan
from warpladder._sim import program, running
from warpladder._sim.subset import SIMULATOR_HEADERS
from warpladder._system.processes import ending_text, text_in

_INVALID_VALUE = 3


@cache
def _digest_of_simulator() -> str:
    sources = [*SIMULATOR_HEADERS.parent.rglob("*"), *Path(program.__file__).parent.rglob("*.py")]
    return kernel_cache.digest_of(filter(Path.is_file, sources))


@cache
def _build(kernel: Kernel) -> Path:
    def link(source: Path) -> Path:
        return program.toolchain().build_uncounted(source, kernel_cache.includes_of(kernel))

    entry = "simulator_entry.cuh"
    built = kernel_cache.built(kernel, entry, "the CPU simulator", _digest_of_simulator(), link)
    kernel.require_signature(subprocess.check_output([built], text=True))
    return built


def _bytes_of(array: HostArray) -> memoryview:
    return memoryview((ctypes.c_char * array.bytes).from_address(array.lowest))


def call(plan: Plan, words: bytes, arrays: Sequence[HostArray]) -> None:
    kernel = plan.kernel
    if not _build(kernel).exists():  # the cache may be deleted at any time
        _build.cache_clear()
    with tempfile.NamedTemporaryFile() as file, tempfile.TemporaryFile() as log:
        first = len(arrays) * ctypes.sizeof(HostArray) + len(words)
        starts = list(accumulate((one.bytes for one in arrays), initial=first))
        for number, one in enumerate(arrays):
            file.write(HostArray(starts[number], one.bytes, one.first, one.uploads, one.downloads))
        file.write(words)
        file.writelines(_bytes_of(one) for one in arrays if one.bytes)
        file.flush()

        # The library's own tests look for races, which takes longer and several times the memory.
        settings = running.Settings(counting=False, races=bool(kernel.binding.source))
        command = [str(_build(kernel)), file.name, str(len(arrays)), str(len(words))]
        run = running.run(command, settings, log, log)
        if run.findings:
            finding = run.findings[0]
            raise RuntimeError(
                f"{kernel.title} is faulty at line {finding.place.line}: {finding.message}"
            )
        if run.status == _INVALID_VALUE:
            raise ValueError(plan.refusal)
        if run.status != 0:
            raise RuntimeError(
                text_in(log) or f"{kernel.title} crashed ({ending_text(run.status)})"
            )
        with Path(file.name).open("rb") as written:
            for number, one in enumerate(arrays):
                if one.downloads and one.bytes:
                    written.seek(starts[number])
                    written.readinto(_bytes_of(one))
