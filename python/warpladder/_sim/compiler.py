"""Compiles one .cu file into an object that runs in the simulator.

The steps: preprocess, translate the CUDA syntax, compile to LLVM IR, add hooks, compile the rest
of the way. CMake runs this module as a program.
"""

import argparse
import gc
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from warpladder._sim import objects, prelude, subset
from warpladder._sim.hooks.instrument import instrument, instrument_host_file
from warpladder._sim.tokens import tokenize, users_files, with_plain_paths
from warpladder._sim.translate import launch_list, translate
from warpladder._system.errors import UnusableError
from warpladder._system.machine import compiler_environment
from warpladder._system.paths import BUILD

# Any optimisation would merge, move or drop the accesses that the source makes.
_COMMON = ["-O0", "-fno-pie", "-fsanitize=thread", "-w"]
_LANGUAGE = [
    *["-std=c++17", "-fwrapv", "-fsigned-char", "-ferror-limit=8"],
    # What nvcc and GCC let pass.
    *["-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal"],
    *["-Wno-return-type", "-Wno-non-pod-varargs", "-fno-strict-return"],
]
_PREPROCESS = ["-E", "-x", "c++", "-D__CUDACC__", "-include", "cuda_runtime.h"]
ARCHITECTURE = 900
_OLDEST_ARCHITECTURE = 750
_TO_IR = [
    *["-x", "c++-cpp-output", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
    *["-g", "-gdwarf-4", "-gno-column-info"],  # findings name lines and local variables
    *["-fno-caret-diagnostics", "-fdiscard-value-names"],
    "-fdebug-compilation-dir=/",  # or paths below the working folder lose their start
]
_TO_OBJECT = [
    *["-x", "ir", "-c", "-mllvm", "-tsan-instrument-read-before-write"],
    *["-mllvm", "-tsan-distinguish-volatile", "-mllvm", "-tsan-instrument-atomics=0"],
    *["-mllvm", "-tsan-instrument-memintrinsics=0", "-mllvm", "-tsan-handle-cxx-exceptions=0"],
]
_PRELUDES = BUILD / "preludes"
_OPTIMISE = ["-O2", "-fno-slp-vectorize"]


@dataclass(frozen=True)
class Clang:
    program: str
    version: int

    @property
    def identity(self) -> str:
        return f"{self.version}-{Path(self.program).stat().st_mtime:.0f}"

    def run(self, arguments: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, *_COMMON, *arguments],
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            env=compiler_environment(),
            check=False,
        )


def _refusal(
    source: Path, headers: dict[str, str], named: list[str], diagnostics: str
) -> Exception:
    if headers:
        return subset.ToolkitHeaderError(headers)
    # Clang 14 can crash after it has reported errors, and its report of that helps nobody.
    errors = diagnostics.partition("PLEASE submit a bug report")[0]
    diagnostics = errors if "error:" in errors else diagnostics
    text = f"{source} does not compile:\n{diagnostics.strip()}{subset.caveat(diagnostics)}"
    return UnusableError("\n".join(named) or text)


@dataclass(frozen=True)
class Options:
    work_and_depth: bool = True
    """Code that follows none is quicker."""
    shadows: bool = True
    """Without them, unset locals, indices past locals and overflows go unseen."""
    alone: bool = True
    """No other file calls its device functions, or has any that it calls."""
    prelude: bool = False
    """The usual standard headers are included first, and parsed only once."""
    optimise: bool = False
    watch_host: bool = True
    """Host code is checked for missing waits."""
    temporary: bool = False
    """The source's folder is new each time, and no finding will name it."""


def _compile(clang: Clang, source: Path, expanded: str, output: Path, options: Options) -> None:
    tokens = tokenize(with_plain_paths(expanded))
    text = translate(tokens) + (launch_list(tokens) if options.optimise else "")
    parsed: list[str] = []
    if options.prelude:
        folder = _PRELUDES / clang.identity  # only that Clang can read it
        parsed, text = prelude.precompile(text, folder, lambda more: clang.run([*_LANGUAGE, *more]))
    module = clang.run([*_LANGUAGE, *parsed, *_TO_IR, "-", "-o", "-"], text)
    if module.returncode != 0:
        headers = subset.toolkit_headers(expanded, module.stderr)
        raise _refusal(source, headers, subset.missing_names(tokens, module.stderr), module.stderr)

    hooked = instrument(
        module.stdout,
        clang.version,
        work_and_depth=options.work_and_depth,
        shadows=options.shadows,
        alone=options.alone,
        optimise=options.optimise,
        watch_host=options.watch_host,
    )
    arguments = [*_TO_OBJECT, *(_OPTIMISE if options.optimise else ()), "-", "-o", str(output)]
    if (result := clang.run(arguments, hooked)).returncode != 0:
        raise _refusal(source, {}, [], result.stderr)


def compile_object(
    clang: Clang, source: Path, output: Path, flags: Sequence[str], options: Options
) -> int:
    """`flags` go to the preprocessor. Gives the `__CUDA_ARCH__` that it was built for."""

    def compile_for(architecture: int) -> int:
        headers = ["-isystem", str(subset.SIMULATOR_HEADERS), *prelude.FLAGS * options.prelude]
        arguments = [*_PREPROCESS, *headers, f"-D__CUDA_ARCH__={architecture}", *flags]
        result = clang.run([*_LANGUAGE, *arguments, str(source.absolute())])
        text = result.stdout
        if result.returncode != 0:
            raise _refusal(source, subset.toolkit_headers(text, result.stderr), [], result.stderr)
        subset.refuse_installed_headers(text)
        content = text.replace(str(source.absolute().parent), "") if options.temporary else text
        make = partial(_compile, clang, source, text, output, options)
        objects.fetch_or_make(f"{clang.identity} {options} {content}", output, make)
        return architecture

    try:
        return compile_for(ARCHITECTURE)
    except UnusableError as error:
        # PTX often stands behind `#if __CUDA_ARCH__ >= 800`, with plain code beside it.
        if subset.OUTSIDE not in str(error):
            raise
        try:
            return compile_for(_OLDEST_ARCHITECTURE)
        except UnusableError:
            raise error from None


def files_read(clang: Clang, source: Path, flags: Sequence[str]) -> list[Path]:
    """All that the source includes, however deeply, but for the system's headers."""
    headers = ["-isystem", str(subset.SIMULATOR_HEADERS), f"-D__CUDA_ARCH__={ARCHITECTURE}"]
    text = clang.run([*_LANGUAGE, *_PREPROCESS, *headers, *flags, str(source)]).stdout
    return [path for path in users_files(text) if path.is_absolute() and path.is_file()]


def compile_for_host(
    clang: Clang, source: Path, output: Path, flags: Sequence[str], *, watch: bool
) -> None:
    """A C or C++ file of a program, which nvcc too would hand to the host's compiler."""
    language = ["-x", "c"] if source.suffix == ".c" else ["-x", "c++", *_LANGUAGE]
    headers = ["-isystem", str(subset.SIMULATOR_HEADERS), *flags, str(source.absolute())]
    plain = ["-O2", "-fno-optimize-sibling-calls", "-fno-caret-diagnostics"]
    debug = ["-gdwarf-4", "-gline-tables-only", "-fdebug-compilation-dir=/"]
    expanded = clang.run([*language, "-E", *headers]).stdout
    subset.refuse_installed_headers(expanded)
    if watch:
        to_ir = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"]
        result = clang.run([*language, *plain, *debug, *headers, *to_ir])
        if result.returncode == 0:
            hooked = instrument_host_file(result.stdout, clang.version)
            result = clang.run([*_TO_OBJECT, *_OPTIMISE, "-", "-o", str(output)], hooked)
    else:
        to_object = ["-fno-sanitize=thread", "-c", "-o", str(output)]
        result = clang.run([*language, *plain, *debug, *headers, *to_object])
    if result.returncode == 0:
        return
    named = subset.missing_names(tokenize(with_plain_paths(expanded)), result.stderr)
    raise _refusal(source, subset.toolkit_headers(expanded, result.stderr), named, result.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-work-and-depth", dest="work_and_depth", action="store_false")
    parser.add_argument("--prelude", action="store_true")
    parser.add_argument("--temporary", action="store_true")
    parser.add_argument("clang")
    parser.add_argument("version", type=int)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    gc.disable()  # it would walk a large file's instructions again and again, and free none
    options = Options(given.work_and_depth, prelude=given.prelude, temporary=given.temporary)
    try:
        clang = Clang(given.clang, given.version)
        compile_object(clang, given.source, given.output, given.flags, options)
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
