"""Builds the C++ programs with CMake, for a GPU or for the simulator."""

import fcntl
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from warpladder._system import machine, prebuilt, processes
from warpladder._system.errors import UnusableError
from warpladder._system.paths import BUILD, INSTALLED, OWN_BUILD, ROOT, shown
from warpladder._system.temporary import require_room

Backend = Literal["gpu", "simulator", "compile-only"]
"""The last is the GPU's code, unoptimised. Its own folder keeps it from ever being timed."""

_STAMP = "configured.json"
_SHOWN_LINES = 40

# The Debian package to name when CMake's error holds this text.
_PACKAGES = {
    "CMAKE_CXX_COMPILER": "g++",
    "CMAKE_MAKE_PROGRAM": "ninja-build",
    "WARPLADDER_CLANG": "clang",
    '"Boost"': "libboost-context-dev",
    '"boost_context"': "libboost-context-dev",
    '"nlohmann_json"': "nlohmann-json3-dev",
    "benchmark-populate": "libbenchmark-dev",
    "googletest-populate": "libgtest-dev",
}


class MissingPackageError(UnusableError):
    """The build needs something that is not installed, as against a source that is broken."""


def _missing(what: str, packages: Sequence[str]) -> MissingPackageError:
    cure = "Install it" if INSTALLED else "Run ./run_all.sh, or install it yourself"
    return MissingPackageError(
        f"{what} needs {' and '.join(packages)}. {cure} "
        f"(on Debian and Ubuntu: apt-get install {' '.join(packages)})"
    )


def _options(backend: Backend) -> dict[str, str]:
    options: dict[str, str] = {"WARPLADDER_BACKEND": backend}
    if backend == "compile-only":
        options = {"WARPLADDER_BACKEND": "gpu", "WARPLADDER_COMPILE_ONLY": "ON"}
    if backend == "simulator":
        # Resolved, so that switching to or from a virtual environment recompiles nothing.
        return options | {"Python3_EXECUTABLE": str(Path(sys.executable).resolve())}
    nvcc = machine.nvcc()
    if nvcc is None:
        raise MissingPackageError(machine.no_nvcc())
    capabilities = sorted({gpu.capability for gpu in machine.driver().gpus})
    cub = os.environ.get("WARPLADDER_CUB", "")
    return options | {
        "CMAKE_CUDA_COMPILER": str(nvcc),
        "WARPLADDER_CUB": cub and str(Path(cub).resolve()),
        "WARPLADDER_CAPABILITIES": ";".join(map(str, capabilities or [machine.OLDEST_CAPABILITY])),
    }


def _cache(folder: Path) -> dict[str, str]:
    path = folder / "CMakeCache.txt"
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.MULTILINE))


def _is_stale(folder: Path, cache: dict[str, str], options: dict[str, str]) -> bool:
    """CMake cannot carry on in a folder that has moved, or whose tools have changed."""
    places = {"CMAKE_HOME_DIRECTORY": ROOT, "CMAKE_CACHEFILE_DIR": folder}
    if "CMAKE_CUDA_COMPILER" in options:
        places["CMAKE_CUDA_COMPILER"] = Path(options["CMAKE_CUDA_COMPILER"])
    moved = any(Path(cache.get(key, "")).resolve() != places[key].resolve() for key in places)
    tools = ("CMAKE_COMMAND", "CMAKE_MAKE_PROGRAM", "CMAKE_CXX_COMPILER")
    ccache = cache.get("WARPLADDER_CCACHE", "")
    lost_ccache = ccache.startswith("/") and not shutil.which(ccache)
    return moved or lost_ccache or not all(shutil.which(cache.get(tool, "")) for tool in tools)


def _cmake(arguments: Sequence[str | Path], log: Path) -> str | None:
    """Its output if it fails."""
    environment = machine.compiler_environment()
    if (nvcc := machine.nvcc()) and (flags := machine.library_flags(nvcc)):
        # nvcc adds this to its own link line, from which CMake learns where the libraries are.
        environment["LIBRARIES"] = " ".join(f'"{flag}"' for flag in flags)
    with log.open("wb") as output:
        status = processes.call(["cmake", *arguments], output, environment)
    return log.read_text("utf-8", errors="replace") if status else None


def _failure(what: str, output: str, log: Path) -> UnusableError:
    require_room()
    lines = output.strip().splitlines()
    errors = (number for number, line in enumerate(lines) if re.search(r"\b[Ee]rror\b", line))
    first = next(errors, max(0, len(lines) - _SHOWN_LINES))
    excerpt = "\n".join(line[:300] for line in lines[first : first + _SHOWN_LINES])
    return UnusableError(f"{what} failed:\n{excerpt}\nThe whole output is in {shown(log)}")


def _configure(backend: Backend, folder: Path, *, tests: bool) -> None:
    options = _options(backend)
    cache = _cache(folder)
    if folder.exists() and (not cache or _is_stale(folder, cache, options)):
        shutil.rmtree(folder)
        cache = {}
    folder.mkdir(exist_ok=True)

    # The cache alone cannot tell: CMake writes one even when it fails.
    stamp, log = folder / _STAMP, folder / "configure.log"
    has_tests = cache.get("WARPLADDER_TESTS") == "ON"
    if stamp.is_file() and stamp.read_text() == json.dumps(options) and (has_tests or not tests):
        return
    stamp.unlink(missing_ok=True)
    arguments = [f"-D{key}={value}" for key, value in options.items()]
    arguments.append(f"-DWARPLADDER_TESTS={'ON' if tests else 'OFF'}")
    if not cache and shutil.which("ninja"):
        arguments.append("-GNinja")
    if output := _cmake(["-S", ROOT, "-B", folder, *arguments], log):
        errors = output.partition("CMake Error")[2]
        if packages := sorted({name for sign, name in _PACKAGES.items() if sign in errors}):
            raise _missing(f"the {backend} build", packages)
        raise _failure(f"configuring the {backend} build", output, log)
    stamp.write_text(json.dumps(options))


@contextmanager
def _exclusive(backend: Backend) -> Iterator[None]:
    """Two commands at once would otherwise write the same objects."""
    try:
        BUILD.mkdir(parents=True, exist_ok=True)
        with (BUILD / f"{backend}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        raise UnusableError(f"cannot build in {shown(BUILD)}: {error.strerror}") from error


def configure(backend: Backend, *, tests: bool = False) -> Path:
    """Returns the build folder, ready to build in."""
    if shutil.which("cmake") is None:
        raise _missing("building", ["cmake"])
    folder = BUILD / backend
    with _exclusive(backend):
        _configure(backend, folder, tests=tests)
    return folder


def has_been_used(backend: Backend) -> bool:
    return any((folder / backend / _STAMP).is_file() for folder in (BUILD, OWN_BUILD))


def build(backend: Backend, targets: Sequence[str], *, tests: bool = False) -> Path:
    """Builds the targets, or all if none is named. Returns the folder; programs are in its bin/."""
    digest = prebuilt.digest_of_sources("" if backend == "simulator" else str(_options(backend)))
    if BUILD != OWN_BUILD and prebuilt.are_built(OWN_BUILD / backend, targets, digest):
        return OWN_BUILD / backend
    folder = configure(backend, tests=tests)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(machine.cores())
    log = folder / "build.log"
    with _exclusive(backend):
        arguments = ["--parallel", jobs, "--target", *(targets or ["all"])]
        if output := _cmake(["--build", folder, *arguments], log):
            raise _failure(f"the {backend} build", output, log)
        prebuilt.note_built(folder, targets, digest)
    return folder
