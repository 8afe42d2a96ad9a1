"""Turns a kernel's source into a program, by linking it to the harness in common/check."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.assignments import PROBLEM
from warpladder._sim import compiler, program
from warpladder._system import cmake, machine, nvcc
from warpladder._system.compilers import StoppedError, run_compiler
from warpladder._system.errors import UnusableError
from warpladder._system.paths import HARNESS, LIBRARY, PACKAGE, PROBLEMS, shown
from warpladder._system.temporary import temporary_folder

COURSE_HEADERS = (HARNESS, PROBLEMS, LIBRARY)

_COPY = "checked_kernel.cuh"
_LARGEST_SOURCE = 1 << 20
_TARGET_FLAGS = ("--generate-code", "-arch", "-ccbin")
_QUOTED_INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"', re.MULTILINE)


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

    def _is_own_header(self, name: str) -> bool:
        """An untouched copy of one of the course's would only define everything twice."""
        with suppress(OSError):
            own, others = self.path.parent / name, [folder / name for folder in COURSE_HEADERS]
            return own.is_file() and not any(
                other.is_file() and other.read_bytes() == own.read_bytes() for other in others
            )
        return False

    @property
    def movable_text(self) -> str:
        """For a copy in another folder, where the headers beside the original must still win."""

        def anchored(include: re.Match[str]) -> str:
            if not self._is_own_header(include[2]):
                return include[0]
            header = str(self.path.parent / include[2])
            return include[1] + (f"<{header}>" if '"' in header else f'"{header}"')

        return _QUOTED_INCLUDE.sub(anchored, self.text)


@dataclass(frozen=True)
class Program:
    path: Path
    source: Source


def _tool(command: Sequence[str | Path], source: Source, folder: Path) -> None:
    try:
        status, said = run_compiler(command, folder)
    except StoppedError as error:
        raise CompileError(str(error)) from None
    if status != 0:
        text = re.sub(r"(?m)^.*entry\.cu does not compile:\n", "", said)
        in_copy = re.compile(rf"{re.escape(str(folder / _COPY))}:(\d+)")  # which is a line longer
        text = in_copy.sub(lambda place: f"{source.path}:{int(place[1]) - 1}", text)
        raise CompileError(text.replace(str(source.path), shown(source.path)))


def _copy_of(source: Source) -> str:
    """So that an edit cannot slip in during a check."""
    return nvcc.under_its_name(source.path, source.movable_text)


def _entry(kernel: str, problem: str, cap: int | None = None) -> str:
    fields = {
        "kernel": kernel,
        "problem": problem,
        "name": "00_exercise",
        "cap": str(cap or "ladder::kNoCap"),
    }
    template = (HARNESS / "cases" / "stage_entry.cu.in").read_text("utf-8")
    return re.sub(r"@(\w+)@", lambda name: fields.get(name[1], ""), template)


def _include_flags(source: Source) -> list[str]:
    return [f"-I{folder}" for folder in (*COURSE_HEADERS, source.path.parent)]


def _refuse_main(compiled: Path, source: Source, problem: str) -> None:
    """The linker would take it in place of the harness's, without a word."""
    symbols = subprocess.run(["nm", "-gP", compiled], capture_output=True, check=False).stdout
    if re.search(rb"^main T ", symbols, re.MULTILINE):
        raise CompileError(
            f"{shown(source.path)} must not have a `main`: "
            f"the check has its own, and calls `{'solve' if problem == PROBLEM else 'launch'}`."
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
        (folder / _COPY).write_text(_copy_of(source), "utf-8", "surrogateescape")
        entry, compiled = folder / "entry.cu", folder / "entry.o"
        entry.write_text(_entry(_COPY, problem, cap))

        places: dict[str | Path, Path] = {"{source}": entry, "{object}": compiled}
        command = [places.get(word, word) for word in self.compile_command]
        _tool([*command, *_include_flags(source)], source, folder)
        _refuse_main(compiled, source, problem)
        return compiled

    def build(self, source: Source, problem: str, folder: Path, cap: int | None = None) -> Program:
        """The same, and links it. `folder` must outlive the program."""
        compiled = self.compile(source, problem, folder, cap)
        built = Program(compiled.with_name("program"), source)
        _tool([*self.linker, compiled, *self.libraries, "-o", built.path], source, compiled.parent)
        return built


def _harness(backend: cmake.Backend, problem: str) -> Path:
    targets = [f"check_{problem}", *["simulator"] * (backend == "simulator")]
    return cmake.build(backend, targets) / "lib" / f"libcheck_{problem}.a"


def for_simulator(problem: str) -> Builder:
    """Builds the harness if it has to. Raises MissingPackageError where there is no simulator."""
    harness, tools = _harness("simulator", problem), program.toolchain()
    # In a process of its own, which can be stopped together with the compilers that it starts.
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    python = ["env", f"PYTHONPATH={path}", f"TMPDIR={tempfile.gettempdir()}", sys.executable]
    command = [*python, "-m", compiler.__name__, "--prelude", "--temporary"]
    return Builder(
        [*command, tools.clang.program, str(tools.clang.version), "{source}", "{object}"],
        [tools.linker],
        ["-Wl,--whole-archive", harness, "-Wl,--no-whole-archive", *tools.link_arguments, "-lrt"],
    )


def for_nvcc(source: Source, problem: str) -> nvcc.Unit:
    """The kernel joined to its problem, so that it is compiled for each of the problem's types."""
    headers = {_COPY: _copy_of(source)}
    return nvcc.Unit(_entry(_COPY, problem), _include_flags(source), headers=headers)


def files_of(source: Source, clang: compiler.Clang) -> list[Path]:
    """The source's own path, and those of all that it includes but for the system's headers."""
    with temporary_folder() as folder:
        (folder / _COPY).write_text(_copy_of(source), "utf-8", "surrogateescape")
        files = compiler.files_read(clang, folder / _COPY, _include_flags(source))
    others = (path.resolve() for path in files if path.parent != folder)
    return list(dict.fromkeys([source.path, *others]))


def for_gpu(problem: str, backend: cmake.Backend = "gpu") -> Builder:
    """Builds the harness if it has to. Kernels get the architectures that CMake chose for it."""
    harness = _harness(backend, problem)
    commands = json.loads((harness.parents[1] / "compile_commands.json").read_bytes())
    marks = next(one["command"] for one in commands if one["file"].endswith("marks.cu"))
    found = machine.nvcc() or Path("nvcc")
    command = [str(found), *(w for w in shlex.split(marks) if w.startswith(_TARGET_FLAGS))]
    # The problems' suites register themselves, so nothing else would pull them out of the archive.
    whole = ["-Xlinker", f"--whole-archive,-lcheck_{problem},--no-whole-archive"]
    return Builder(
        [*command, "-std=c++17", "-O3", "-DNDEBUG", "-c", "{source}", "-o", "{object}"],
        [*command, *machine.library_flags(found)],
        [f"-L{harness.parent}", *whole, "-ldl", "-lpthread"],
    )
