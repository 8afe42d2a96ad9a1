"""What nvcc lets through, although the program cannot work.

Each of these warnings is also given for code that never runs on the side that it is wrong for, such
as a `__host__ __device__` function that only the host calls. That is no fault.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from warpladder._system.compilers import run_compiler
from warpladder._system.nvcc.diagnostics import Diagnostic, diagnostics_in
from warpladder._system.nvcc.workshop import Workshop

_HOST_CALLS = (20011, 20013, 20014, 20015)
_HOST_READS, _HOST_WRITES = 20091, 20092

_FUNCTION = re.compile(
    r"^(?:\.\w+ +)*\.(entry|func) +(?:\(.*?\) *)?([\w$]+)[^;{]*\{\n(?s:(.*?))^\}", re.MULTILINE
)
# nvcc turns the call into one of address 0, and the optimiser then drops all that leads to it.
_NULL = re.compile(r"mov\.[ub]64\s+(%rd\d+), 0;")
_CALL_THROUGH = re.compile(r"\bcall\b[^;%]*(%rd\d+),")
_LOCATION = re.compile(r"\.loc\s+\d+ (\d+)")
_BUILT_IN = re.compile(r"U __device_builtin_variable_(\w+)(?:\t(.*):(\d+))?")


def _lines_of_null_calls(ptx: str) -> set[int]:
    """In the functions that a kernel can reach."""
    functions = _FUNCTION.findall(ptx)
    bodies = {name: body for _, name, body in functions}
    pending = [name for kind, name, _ in functions if kind == "entry"]
    lines: set[int] = set()
    while pending:
        body = bodies.pop(pending.pop(), "")
        pending += bodies.keys() & re.findall(r"[\w$]+", body)
        nulls = set(_NULL.findall(body))
        for call in _CALL_THROUGH.finditer(body):
            if call[1] in nulls:
                lines.update(map(int, _LOCATION.findall(body, 0, call.start())[-1:]))
    return lines


def _host_calls(workshop: Workshop, warnings: Sequence[Diagnostic]) -> list[Diagnostic]:
    calls = [one for one in warnings if one.number in _HOST_CALLS]
    if not calls or workshop.run("-ptx", "-G", "-o", "unoptimised.ptx")[0] != 0:
        return []
    lines = _lines_of_null_calls(workshop.read("unoptimised.ptx"))
    return [one for one in calls if one.line in lines] or (calls if lines else [])


def _host_accesses(workshop: Workshop, warnings: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """The host reaches only a namesake of a device variable, which starts at zero."""
    if not any(one.number in (_HOST_READS, _HOST_WRITES) for one in warnings):
        return
    # With no function on both sides, the warnings that remain are about the host's own code.
    workshop.write("device_only.h", "#undef __host__\n#define __host__\n")
    _, said = workshop.run("-cuda", "-include", "device_only.h")
    accesses = [
        (one, quoted[1])
        for one in diagnostics_in(said)
        if one.number in (_HOST_READS, _HOST_WRITES) and (quoted := re.search(r'(\w+)"', one.words))
    ]
    # Some programs keep the host's copy of a value in that namesake, and do copy it across.
    text = workshop.read("host.ii")
    written = {name for one, name in accesses if one.number == _HOST_WRITES}
    for one, name in accesses:
        sent = re.search(rf"cudaMemcpyToSymbol\w*\s*\([^,;]*\b{name}\b", text)
        fetched = re.search(rf"cudaMemcpyFromSymbol\w*\s*\([^,;]*\b{name}\b", text)
        if not (fetched or (sent and name in written)):
            yield one


def _built_ins_on_the_host(workshop: Workshop) -> Iterator[Diagnostic]:
    """nvcc leaves these to the linker."""
    if b"__device_builtin_variable_" not in (workshop.folder / "entry.o").read_bytes():
        return
    _, symbols = run_compiler(["nm", "-lu", "entry.o"], workshop.folder, workshop.unwanted)
    for name, file, line in _BUILT_IN.findall(symbols):
        words = f"host code uses {name}, which exists only in device code, so it does not link"
        yield Diagnostic(words, file or "entry.cu", int(line or 0))


def sure_failures(workshop: Workshop, warnings: Sequence[Diagnostic]) -> list[Diagnostic]:
    """For a source that nvcc has just compiled there."""
    fatal = [*_host_calls(workshop, warnings), *_host_accesses(workshop, warnings)]
    ending = " (nvcc only warns of this, but the line cannot work on a GPU)"
    return [
        *(replace(one, words=one.words + ending, is_error=True) for one in fatal),
        *_built_ins_on_the_host(workshop),
    ]
