"""Whether a source is valid CUDA. What only this machine's toolkit lacks is not held against it."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from warpladder._system import machine
from warpladder._system.compilers import StoppedError
from warpladder._system.nvcc.advice import refusal_text
from warpladder._system.nvcc.compiling import BrokenError, Compiled, compile_unit
from warpladder._system.nvcc.diagnostics import Diagnostic
from warpladder._system.nvcc.workshop import ARCHITECTURE, Unit

_UNCHECKED = (
    "So what only NVIDIA's compiler refuses went unchecked, such as a host function called from a "
    "kernel, or too much shared memory."
)
# Any nvcc that works with the host's compiler and headers takes this.
_VALID = Unit(
    "#include <algorithm>\n#include <functional>\n#include <memory>\n#include <string>\n"
    "__global__ void fill(float* value) { *value = sqrtf(2); }\n"
)
_ABSENT_HEADER = re.compile(r"([\w/+-]+(?:\.\w+)?): No such file or directory")
# Every toolkit has these, so a file that is not among them is a slip.
_ALWAYS_THERE = re.compile(r"(?:cub|thrust|cuda|cooperative_groups|warpladder\w*)/")
_FLAGS_BY_SIGN = {
    "--extended-lambda": "--extended-lambda",
    "--expt-relaxed-constexpr": "--expt-relaxed-constexpr",
    "Unresolved extern function": "-rdc=true",
    "separate compilation mode": "-rdc=true",
}
_OTHER_GPU = re.compile(rf"requires \.target|not supported on \.target '{ARCHITECTURE}'")
# Parts of the runtime that one of CUDA 12 and 13 has, and the other lacks.
_OTHER_RELEASE = re.compile(
    r'identifier "cuda[A-Z]\w*" is undefined|"cudaDeviceProp" has no member|cudaMemLocation'
)
_CHANGED_CALL = re.compile(r"\bcudaMem(?:Advise|PrefetchAsync)\b")
# Errors that no declaration from an absent header could cure.
_OF_CUDA_ITSELF = re.compile(r"__(?:host|device|global|shared|constant)__|device code|too much")


@dataclass(frozen=True)
class Verdict:
    made: tuple[tuple[Unit, Compiled], ...] = ()
    """Empty unless nvcc took every source. Each has the flags that it turned out to need."""
    refusal: str = ""
    notes: tuple[str, ...] = ()

    @property
    def compiles(self) -> bool | None:
        """None if nvcc could not tell."""
        return False if self.refusal else True if self.made else None

    def machine_code(self, architecture: str) -> list[Compiled] | None:
        """None if nvcc refuses a source for that GPU."""
        if architecture == ARCHITECTURE or (nvcc := machine.nvcc()) is None:
            return [compiled for _, compiled in self.made]
        units = (replace(unit, architecture=architecture) for unit, _ in self.made)
        try:
            files = [compile_unit(nvcc, unit) for unit in units]
        except (BrokenError, StoppedError):
            return None
        return None if any(one.errors for one in files) else files


def _unchecked(why: str) -> Verdict:
    return Verdict(notes=(f"{why}. {_UNCHECKED}",))


def _amended(unit: Unit, errors: Sequence[Diagnostic], *, is_program: bool) -> Unit:
    """With an empty header for one that is absent, and for a program, the flags that it needs."""
    headers, flags = dict(unit.headers), list(unit.flags)
    for error in errors:
        absent = _ABSENT_HEADER.fullmatch(error.words)
        if absent and absent[1][0] != "/" and (is_program or not _ALWAYS_THERE.match(absent[1])):
            headers.setdefault(absent[1], "")
        if is_program:
            flags += [flag for sign, flag in _FLAGS_BY_SIGN.items() if sign in error.words]
    return replace(unit, headers=headers, flags=tuple(dict.fromkeys(flags)))


def _is_excused(error: Diagnostic, *, lacks_headers: bool, is_program: bool) -> bool:
    of_release = _OTHER_RELEASE.search(error.words) or _CHANGED_CALL.search(error.code)
    return bool(
        _OTHER_GPU.search(error.words)
        or (is_program and of_release)
        or (lacks_headers and not _OF_CUDA_ITSELF.search(error.words))
    )


def _verdict(given: Unit, compile_it: Callable[[Unit], Compiled], *, is_program: bool) -> Verdict:
    unit = replace(given, flags=tuple(given.flags))
    compiled = compile_it(unit)
    while (amended := _amended(unit, compiled.errors, is_program=is_program)) != unit:
        unit, compiled = amended, compile_it(amended)
    if not compiled.errors:
        added = " ".join(unit.flags[len(given.flags) :])
        notes = (f"nvcc compiles this only with {added}.",) if added else ()
        return Verdict(((unit, compiled),), notes=notes)

    if errors := compile_it(_VALID).errors:
        raise BrokenError(str(errors[0]).partition("\n")[0])
    absent = sorted(unit.headers.keys() - given.headers.keys())
    excused = partial(_is_excused, lacks_headers=bool(absent), is_program=is_program)
    if faults := [one for one in compiled.errors if not excused(one)]:
        return Verdict(refusal=refusal_text(faults))
    if absent:
        return _unchecked(f"The nvcc here lacks {' and '.join(f'<{one}>' for one in absent)}")
    words = compiled.errors[0].words
    return _unchecked(f"This needs another release of CUDA, or another GPU than sm_90 ({words})")


def _judge(nvcc: Path | None, unit: Unit, is_program: bool, unwanted: threading.Event) -> Verdict:
    if nvcc is None:
        return _unchecked(machine.no_nvcc())
    try:
        return _verdict(unit, partial(compile_unit, nvcc, unwanted=unwanted), is_program=is_program)
    except (BrokenError, StoppedError) as error:
        return _unchecked(f"{nvcc} does not work here ({str(error).rstrip('.')})")


@contextmanager
def judging(units: Sequence[Unit], *, is_program: bool) -> Iterator[Callable[[], list[Verdict]]]:
    """Compiles them in the background, and gives a function that waits for their verdicts.

    An exercise must compile as the course builds it. A program has a build of its own, so it may
    count on flags, and on another release of CUDA.
    """
    nvcc, unwanted = machine.nvcc(), threading.Event()
    pool = ThreadPoolExecutor(machine.cores())
    try:
        pending = [pool.submit(_judge, nvcc, unit, is_program, unwanted) for unit in units]
        yield lambda: [one.result() for one in pending]
    finally:
        unwanted.set()
        pool.shutdown(cancel_futures=True)
