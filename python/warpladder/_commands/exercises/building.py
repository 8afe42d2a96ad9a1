"""Turns a kernel's source into a program, by linking it to the harness in common/check."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._sim import program
from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import HARNESS, LIBRARY, PACKAGE, PROBLEMS, shown
from warpladder._system.processes import child, limit, text_in

COMPILE_LIMIT_S = 120

_COMPILER_MEMORY = 4 << 30
_LARGEST_SOURCE = 1 << 20
_TARGET_FLAGS = ("--generate-code", "-arch", "-ccbin")


class CompileError(Exception):
    """The compiler's or the linker's words."""


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    """As it was when the check began."""

    @classmethod
    def read(cls, path: Path) -> "Source":
        if not path.is_file():
            raise UnusableError(f"there is no file {shown(path)}")
        try:
            if path.stat().st_size > _LARGEST_SOURCE:
                raise UnusableError(f"{shown(path)} is over 1 MiB, which is too long for a kernel")
            text = path.read_text("utf-8-sig", errors="replace")
        except OSError as error:
            raise UnusableError(f"cannot read {shown(path)}: {error.strerror}") from error
        if "\0" in text:
            raise UnusableError(f"{shown(path)} is not UTF-8 text; save it as UTF-8")
        return cls(path.resolve(), text)


@dataclass(frozen=True)
class Program:
    path: Path
    source: Source


def _tool(command: Sequence[str | Path], source: Source, memory: int | None = None) -> None:
    with tempfile.TemporaryFile() as log:
        try:
            with child(command, log, log) as process:
                if memory:
                    limit(process, resource.RLIMIT_AS, memory)
                    limit(process, resource.RLIMIT_FSIZE, memory)
                status = process.wait(COMPILE_LIMIT_S)
        except subprocess.TimeoutExpired:
            raise CompileError(f"the compiler was stopped after {COMPILE_LIMIT_S} s") from None
        if status != 0:
            text = re.sub(r"(?m)^.*entry\.cu does not compile:\n", "", text_in(log))
            raise CompileError(text.replace(str(source.path), shown(source.path)))


def _refuse_main(compiled: Path, source: Source) -> None:
    """The linker would take it in place of the harness's, without a word."""
    symbols = subprocess.run(["nm", "-gP", compiled], capture_output=True, check=False).stdout
    if re.search(rb"^main T ", symbols, re.MULTILINE):
        raise CompileError(
            f"{shown(source.path)} must not have a `main`: "
            "the check has its own, and calls `launch`."
        )


@dataclass(frozen=True)
class Builder:
    compile_command: Sequence[str | Path]
    """With {source} and {object} to fill in; include folders follow it."""
    linker: Sequence[str | Path]
    libraries: Sequence[str | Path]

    def compile(self, source: Source, problem: str, folder: Path, cap: int | None = None) -> Path:
        """Raises CompileError. `folder` is made here."""
        folder.mkdir()
        folder = folder.resolve()
        # A copy, so that an edit cannot slip in. The compilers still name the learner's own file.
        name = json.dumps(str(source.path), ensure_ascii=False)
        (folder / "kernel.cuh").write_text(
            f"#line 1 {name}\n{source.text}", "utf-8", "surrogateescape"
        )
        fields = {
            "kernel": "kernel.cuh",
            "problem": problem,
            "name": "00_exercise",
            "cap": str(cap or "ladder::kNoCap"),
        }
        template = (HARNESS / "cases" / "stage_entry.cu.in").read_text("utf-8")
        entry, compiled = folder / "entry.cu", folder / "entry.o"
        entry.write_text(re.sub(r"@(\w+)@", lambda name: fields.get(name[1], ""), template))

        places: dict[str | Path, Path] = {"{source}": entry, "{object}": compiled}
        includes = [f"-I{path}" for path in (HARNESS, PROBLEMS, LIBRARY, source.path.parent)]
        command = [*(places.get(word, word) for word in self.compile_command), *includes]
        _tool(command, source, _COMPILER_MEMORY)
        _refuse_main(compiled, source)
        return compiled

    def build(self, source: Source, problem: str, folder: Path, cap: int | None = None) -> Program:
        """The same, and links it. `folder` must outlive the program."""
        compiled = self.compile(source, problem, folder, cap)
        built = Program(compiled.with_name("program"), source)
        _tool([*self.linker, compiled, *self.libraries, "-o", built.path], source)
        return built


def _harness(backend: cmake.Backend, problem: str) -> Path:
    targets = [f"check_{problem}", *["simulator"] * (backend == "simulator")]
    return cmake.build(backend, targets) / "lib" / f"libcheck_{problem}.a"


def for_simulator(problem: str, *, work_and_depth: bool = True) -> Builder:
    """Builds the harness if it has to. Raises MissingPackageError where there is no simulator."""
    harness, tools = _harness("simulator", problem), program.toolchain()
    # In a process of its own, which can be stopped together with the compilers that it starts.
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    compiler = ["env", f"PYTHONPATH={path}", sys.executable, "-m", "warpladder._sim.compiler"]
    compiler += ["--prelude", "--temporary", *([] if work_and_depth else ["--no-work-and-depth"])]
    return Builder(
        [*compiler, tools.clang.program, str(tools.clang.version), "{source}", "{object}"],
        [tools.linker],
        [harness, *tools.link_arguments, "-lrt"],
    )


def nvcc_alone() -> Builder | None:
    """Only to compile with, where there is no GPU: it says whether a file is valid CUDA."""
    nvcc = machine.nvcc()
    flags = ["-std=c++17", "-arch=compute_90", "-ptx", "{source}", "-o", "{object}"]
    return Builder([nvcc, *flags], [], []) if nvcc else None


def for_gpu(problem: str, backend: cmake.Backend = "gpu") -> Builder:
    """Builds the harness if it has to. Kernels get the architectures that CMake chose for it."""
    harness = _harness(backend, problem)
    commands = json.loads((harness.parents[1] / "compile_commands.json").read_bytes())
    marks = next(one["command"] for one in commands if one["file"].endswith("marks.cu"))
    nvcc = [str(machine.nvcc()), *(w for w in shlex.split(marks) if w.startswith(_TARGET_FLAGS))]
    # The problems' suites register themselves, so nothing else would pull them out of the archive.
    whole = ["-Xlinker", f"--whole-archive,-lcheck_{problem},--no-whole-archive"]
    return Builder(
        [*nvcc, "-std=c++17", "-O3", "-DNDEBUG", "-c", "{source}", "-o", "{object}"],
        nvcc,
        [f"-L{harness.parent}", *whole, "-ldl", "-lpthread"],
    )
