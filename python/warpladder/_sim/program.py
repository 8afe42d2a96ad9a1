"""Builds source files, one of which has a main(), into a program for the simulator."""

import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from warpladder._sim import subset
from warpladder._sim.compiler import ARCHITECTURE, Clang, Options, compile_for_host, compile_object
from warpladder._sim.host_sharing import shares_with_host
from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import LIBRARY

_TOOLKIT_LIBRARY = re.compile(r"cu(?:da|blas|rand|fft|sparse|solver|dnn)|nvToolsExt")
_DEVICE_CODE = re.compile(rb"__global__|__device__|<<<")


@dataclass(frozen=True)
class Recipe:
    """What nvcc would be told."""

    sources: Sequence[Path]
    includes: Sequence[Path] = ()
    defines: Sequence[str] = ()
    """Each is NAME or NAME=VALUE."""
    libraries: Sequence[str] = ()

    def own_includes(self) -> list[Path]:
        # A Makefile often names the toolkit's own folder, which would hide the simulator's headers.
        return [one for one in self.includes if not (one / "cuda_runtime.h").is_file()]

    def flags(self) -> list[str]:
        return [
            *(f"-I{folder.absolute()}" for folder in (*self.own_includes(), LIBRARY)),
            *(f"-D{define}" for define in self.defines),
        ]

    def is_cuda(self, source: Path) -> bool:
        """Or else nvcc would hand it to the host's compiler."""
        if source.suffix.lower() in (".cu", ".cuh") or _DEVICE_CODE.search(source.read_bytes()):
            return True
        return len(self.sources) == 1 and source.suffix != ".c"

    def link_flags(self) -> list[str]:
        return [f"-l{name}" for name in self.libraries if not _TOOLKIT_LIBRARY.match(name)]


@dataclass(frozen=True)
class Built:
    program: Path
    for_older_gpu: Sequence[Path]
    """The files that keep to the subset only when they are compiled for compute_75."""


@dataclass(frozen=True)
class Toolchain:
    clang: Clang
    linker: str
    link_arguments: Sequence[str]

    def _compile(
        self, source: Path, flags: Sequence[str], output: Path, options: Options, *, is_cuda: bool
    ) -> int:
        stand_ins = output.with_suffix("") / subset.STAND_INS
        flags = [*flags, "-isystem", str(stand_ins)]
        absent: dict[str, str] = {}
        while True:
            try:
                if is_cuda:
                    return compile_object(self.clang, source, output, flags, options)
                compile_for_host(self.clang, source, output, flags, watch=options.watch_host)
                return ARCHITECTURE
            except subset.ToolkitHeaderError as error:
                if absent.keys() & error.places.keys():
                    raise
                absent |= error.places
                for header in error.places:
                    subset.stand_in_for(header, stand_ins)
            except UnusableError as error:
                raise UnusableError(f"{error}{_advice(str(error), absent)}") from None

    def _link(self, recipe: Recipe, objects: Sequence[Path], program: Path) -> None:
        linked = subprocess.run(
            [self.linker, *objects, *recipe.link_flags(), *self.link_arguments, "-o", program],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={"PATH": os.environ["PATH"]},  # so that its messages are in English
            check=False,
        )
        if linked.returncode != 0:
            raise UnusableError(_link_failure(recipe.sources, linked.stderr))

    def build_uncounted(self, source: Path, includes: Sequence[Path]) -> Path:
        """Beside its source, by the quickest way. It follows no work and depth, and no shadows."""
        recipe, compiled = Recipe([source], includes), source.with_suffix(".o")
        options = Options(work_and_depth=False, shadows=False, prelude=True, temporary=True)
        compile_object(self.clang, source, compiled, recipe.flags(), options)
        self._link(recipe, [compiled], source.with_suffix(""))
        return source.with_suffix("")

    def build_all(self, recipe: Recipe, folder: Path) -> Built:
        """The program goes into `folder`. It may include the library's headers."""
        program, sources = folder.absolute() / "program", recipe.sources
        objects = [program.with_name(f"part{number}.o") for number in range(len(sources))]
        watch = shares_with_host(sources, recipe.own_includes(), recipe.defines)
        options = Options(alone=len(sources) == 1, optimise=True, watch_host=watch)

        def compile_one(source: Path, output: Path) -> int:
            return self._compile(
                source, recipe.flags(), output, options, is_cuda=recipe.is_cuda(source)
            )

        with ThreadPoolExecutor(machine.cores()) as pool:
            architectures = list(pool.map(compile_one, sources, objects))
        self._link(recipe, objects, program)
        pairs = zip(sources, architectures, strict=True)
        return Built(program, [source for source, built_for in pairs if built_for != ARCHITECTURE])

    def build(self, source: Path, folder: Path, includes: Sequence[Path] = ()) -> Path:
        return self.build_all(Recipe([source], includes), folder).program


def _advice(message: str, absent: Mapping[str, str]) -> str:
    if "file not found" in message:
        return "\nName the folder that holds it with -I."
    if absent and "does not compile" in message:
        return f"\n{subset.ToolkitHeaderError(absent)}"
    return ""


def _link_failure(sources: Sequence[Path], diagnostics: str) -> str:
    name = str(sources[0]) if len(sources) == 1 else "the program"
    missing = dict.fromkeys(re.findall(r"undefined reference to `(.*)'", diagnostics))
    if "main" in missing:
        return f"{name} has no main(); the simulator runs whole programs, so name all their files"
    if missing:
        return (
            f"{name} uses {', '.join(missing)} without defining it; name all the program's files, "
            "and its libraries with -l"
        )
    if twice := dict.fromkeys(re.findall(r"multiple definition of `(.*?)'", diagnostics)):
        return f"more than one of the files defines {', '.join(twice)}; name those of one program"
    return f"{name} does not link:\n{diagnostics}"


def toolchain() -> Toolchain:
    """Builds the simulator if it has to."""
    folder = cmake.build("simulator", ["simulator"])
    found = json.loads((folder / "toolchain.json").read_bytes())
    clang = Clang(found["clang"], found["clang_version"])
    return Toolchain(clang, found["linker"], found["link_arguments"])
