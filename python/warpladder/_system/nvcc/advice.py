"""nvcc's errors for a beginner: its own words, and the usual cure."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from warpladder._system.nvcc.diagnostics import Diagnostic
from warpladder._system.paths import shown

_MOST_ERRORS = 6
_CURES = {
    "calling a constexpr __host__": "The standard library's functions are for the host. A kernel "
    "has min, max, fminf and fmaxf, and macros such as FLT_MAX and INFINITY.",
    "calling a __host__ function": "A kernel can call only functions that are marked __device__, "
    "or __host__ __device__ if the host calls them too.",
    "calling a __device__ function": "Mark a function __device__ if kernels call it, and "
    "__host__ __device__ if the host calls it too.",
    "undefined in device code": "A kernel cannot reach the host's variables. Pass the value as an "
    "argument, or keep it in a __constant__ or __device__ variable.",
    "is undefined": "Check the spelling, and include the header that declares it, such as <cstdio> "
    "for printf. The simulator includes more headers by itself than nvcc does.",
    "in a host function": "The host reaches a __device__ or __constant__ variable only through "
    "cudaMemcpyToSymbol and cudaMemcpyFromSymbol.",
    "too much shared data": "A kernel may declare 48 KiB of shared memory. Use smaller tiles, and "
    "mind that a double takes twice the room of a float.",
}


def _in_plain_terms(words: str) -> str:
    """ptxas writes its sizes in hexadecimal, and its names as the linker has them."""
    words = re.sub(r"\b0x[0-9a-f]+\b", lambda size: f"{int(size[0], 16):,}", words)
    if program := shutil.which("c++filt"):
        words = subprocess.run([program], input=words, capture_output=True, text=True).stdout
    return re.sub(r"\(anonymous namespace\)::", "", words).strip()


def _as_shown(error: Diagnostic) -> str:
    if not error.file:
        return str(replace(error, words=_in_plain_terms(error.words)))
    return str(replace(error, file=shown(Path(error.file))) if error.file[0] == "/" else error)


def refusal_text(errors: Sequence[Diagnostic]) -> str:
    errors = errors[:_MOST_ERRORS]
    cures = (next((c for sign, c in _CURES.items() if sign in one.words), "") for one in errors)
    advice = [f"Usual cure: {cure}" for cure in dict.fromkeys(cures) if cure]
    return "\n".join([*map(_as_shown, errors), *advice])
