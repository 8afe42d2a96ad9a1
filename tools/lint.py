"""`./run_all.sh lint`: clang-format, ruff, mypy, ShellCheck and clang-tidy."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import BUILD, ROOT

Command = list[str | Path]

_CPP_PATTERNS = ("*.cpp", "*.hpp", "*.h", "*.cu", "*.cuh")
# Clang's CUDA mode includes these, though CUDA 13 dropped the first and nothing here uses either.
_UNUSED_HEADERS = ("texture_fetch_functions.h", "curand_mtgp32_kernel.h")


def _sources(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\0")
    return [Path(name) for name in names if Path(name).is_file()]


def _parts(source: Path) -> list[Path]:
    """Some checks read only the main file, so those that CMake has joined are taken singly."""
    if source.parent.name != "Unity":
        return [source]
    return [Path(name) for name in re.findall(r'#include "(.*)"', source.read_text("utf-8"))]


def _compiled(folder: Path) -> dict[Path, list[str]]:
    """The arguments with which the build in `folder` compiles each of our sources."""
    compiled: dict[Path, list[str]] = {}
    for entry in json.loads((folder / "compile_commands.json").read_bytes()):
        arguments = shlex.split(entry["command"])
        if "--options-file" in arguments:
            options = Path(entry["directory"], arguments[arguments.index("--options-file") + 1])
            arguments += shlex.split(options.read_text("utf-8"))
        if "_deps" not in (source := Path(entry["file"])).parts:
            compiled |= dict.fromkeys(_parts(source), arguments)
    return compiled


def _host_flags(arguments: Sequence[str]) -> Sequence[str]:
    return arguments[1 : arguments.index("-o")]


def _cuda_flags(nvcc: Path, arguments: Sequence[str]) -> list[str]:
    """Clang's for the file that nvcc compiles with `arguments`. The host pass sees kernels too."""
    stubs = BUILD / "lint"
    stubs.mkdir(exist_ok=True)
    for header in _UNUSED_HEADERS:
        (stubs / header).touch()
    toolkit = nvcc.resolve().parents[1]
    return [
        *("-xcuda", "--cuda-host-only", "--cuda-gpu-arch=sm_75", "-nocudalib", "-std=c++17", "-w"),
        *(f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", f"-idirafter{stubs}"),
        *(argument for argument in arguments if argument.startswith(("-I", "-D"))),
    ]


def _tidy_commands() -> dict[Path, Command]:
    simulator = cmake.configure("simulator", tests=True)
    flags = {path: _host_flags(arguments) for path, arguments in _compiled(simulator).items()}
    if nvcc := machine.nvcc():
        gpu = cmake.configure("gpu", tests=True)
        for path, arguments in _compiled(gpu).items():
            is_cuda = path.suffix == ".cu"
            flags.setdefault(
                path, _cuda_flags(nvcc, arguments) if is_cuda else _host_flags(arguments)
            )
    else:
        print("SKIPPED clang-tidy on CUDA files: nvcc was not found")
    return {path: ["clang-tidy", "--quiet", path, "--", *flags[path]] for path in flags}


def _passes(command: Command) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), flush=True)
    return result.returncode == 0


def lint(tidy_filters: Sequence[str]) -> list[str]:
    """The names of the tools that found something."""
    tidy = [
        command
        for path, command in _tidy_commands().items()
        if not tidy_filters or any(text in str(path) for text in tidy_filters)
    ]
    checks: dict[str, list[Command]] = {
        "clang-format": [["clang-format", "--dry-run", "--Werror", *_sources(*_CPP_PATTERNS)]],
        "ruff": [["ruff", "format", "--check"], ["ruff", "check"]],
        "mypy": [[sys.executable, "-m", "mypy"]],
        "shellcheck": [["shellcheck", ".ci/run", *_sources("*.sh")]],
        "clang-tidy": tidy,
    }
    failed = []
    with ThreadPoolExecutor(machine.cores()) as pool:
        for name, commands in checks.items():
            print(f"== Lint: {name}", flush=True)
            if not all(list(pool.map(_passes, commands))):
                failed.append(name)
    return failed


def main() -> int:
    parser = argparse.ArgumentParser("./run_all.sh lint", description=__doc__)
    parser.add_argument("text", nargs="*", help="give clang-tidy only the paths that hold this")
    filters = parser.parse_args().text
    os.chdir(ROOT)
    # The pinned tools, ahead of whatever versions the system has.
    os.environ["PATH"] = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    try:
        failed = lint(filters)
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    print(f"FAILED: {', '.join(failed)}" if failed else "Lint is clean.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
