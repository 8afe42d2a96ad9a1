"""Compiles a source to machine code, once for each content."""

import base64
import hashlib
import json
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from warpladder._system import kept
from warpladder._system.nvcc.diagnostics import Diagnostic, diagnostics_in, one_for_each_line
from warpladder._system.nvcc.sure_failures import sure_failures
from warpladder._system.nvcc.workshop import Unit, Workshop, workshop_for
from warpladder._system.paths import BUILD
from warpladder._system.temporary import require_room

FOLDER = BUILD / "cubins"

# -cubin alone would skip the host's code, and so would take a kernel's helper called from there.
_COMPILE = ["-c", "--keep", "--resource-usage", "-Xcompiler=-g1", "-o", "entry.o"]
_PASSES = {"device.ii": [], "host.ii": ["-Xcompiler=-U__CUDA_ARCH__"]}
_AMPLE_MEBIBYTES = 64
_VARIABLES = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN")


class BrokenError(Exception):
    """nvcc failed, and not over anything in the source."""


@dataclass(frozen=True)
class Compiled:
    errors: Sequence[Diagnostic] = ()
    """If there are any, the other fields are empty."""
    cubin: bytes = b""
    """With the line that each instruction comes from."""
    resources: str = ""
    """ptxas's report of each kernel's registers, shared memory and spills."""


def _refused(said: str) -> Compiled:
    if errors := one_for_each_line(one for one in diagnostics_in(said) if one.is_error):
        return Compiled(errors)
    # Not every tool behind nvcc names a full disk, and the space may have been freed since.
    require_room(mebibytes=_AMPLE_MEBIBYTES)
    lines = said.split("\n")
    complaints = (line for line in lines if "error" in line or "fatal" in line)
    raise BrokenError(next(complaints, lines[-1]) or "it ended without a word")


def _compiled(workshop: Workshop) -> Compiled:
    # ptxas cannot read the lines of a file whose name has a quotation mark.
    has_lines = not re.search(r'^# \d+ "[^"\n]*\\"', workshop.read("device.ii"), re.MULTILINE)
    status, said = workshop.run(*_COMPILE, *["-lineinfo"] * has_lines)
    if status != 0:
        return _refused(said)
    if (cubin := next(workshop.folder.glob("*.cubin"), None)) is None:
        raise BrokenError("it made no machine code")
    machine_code = cubin.read_bytes()
    if errors := one_for_each_line(sure_failures(workshop, list(diagnostics_in(said)))):
        return Compiled(errors)
    report = [line for line in said.split("\n") if "ptxas info" in line or "stack frame" in line]
    return Compiled((), machine_code, "\n".join(report))


def _packed(compiled: Compiled) -> bytes:
    return json.dumps(
        asdict(compiled), default=lambda data: base64.b64encode(data).decode()
    ).encode()


def _unpacked(packed: bytes) -> Compiled:
    fields = json.loads(packed)
    errors = [Diagnostic(**one) for one in fields["errors"]]
    return Compiled(errors, base64.b64decode(fields["cubin"]), fields["resources"])


def compile_unit(nvcc: Path, unit: Unit, unwanted: threading.Event | None = None) -> Compiled:
    """Raises BrokenError, StoppedError or NoRoomError where nvcc could not judge it."""
    with workshop_for(nvcc, unit, unwanted) as workshop:
        settings = [
            nvcc,
            nvcc.stat().st_mtime_ns,
            unit.architecture,
            unit.flags,
            *map(os.environ.get, _VARIABLES),
        ]
        content = hashlib.sha256(ascii(settings).encode())
        for path in sorted(Path(__file__).parent.glob("*.py")):
            content.update(path.read_bytes())
        # Preprocessed, the text holds every header too.
        for name, flags in _PASSES.items():
            status, said = workshop.run("-E", *flags, "-o", name)
            if status != 0:
                return _refused(said)
            content.update((workshop.folder / name).read_bytes())
        packed = kept.fetch_or_make(FOLDER, content.digest(), lambda: _packed(_compiled(workshop)))
    return _unpacked(packed)
