"""What this machine has: GPUs, the CUDA toolkit and processor cores."""

import ctypes
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warpladder._system import cuda
from warpladder._system.errors import UnusableError
from warpladder._system.paths import BUILD, INSTALLED, OWN_BUILD

OLDEST_CAPABILITY = 75
OLDEST_CUDA = 12
TOOLKIT_FOLDER = "toolkit"
"""In the build folder. run_all.sh puts PyPI's nvcc there, where no other package can change it."""

_USUAL_NVCC = "/usr/local/cuda/bin/nvcc"
# PyTorch and JAX install parts of a toolkit too, so one from PyPI counts only with all of these.
_TOOLKIT_PARTS = ("bin/nvcc", "include/cccl", "lib/libcudart_static.a")

# From the driver's cuda.h.
_STUB_LIBRARY = 34
_NO_DEVICE = 100
_COMPUTE_MODE = 20
_CAPABILITY_MAJOR = 75
_CAPABILITY_MINOR = 76


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: int
    """90 for sm_90."""
    shareable: bool = True
    """Clusters often let only one process use a GPU at a time."""
    card: str = ""
    """Tells two of one model apart. It is a digest of the card's UUID, which stays private."""


@dataclass(frozen=True)
class Driver:
    gpus: tuple[Gpu, ...] = ()
    """Numbered as CUDA numbers them, so CUDA_VISIBLE_DEVICES applies."""
    trouble: str = ""
    """Why there are none."""
    newest_cuda: int | None = None
    """The major release, such as 12. Programs from a newer toolkit do not start."""


def _describe(number: int) -> Gpu:
    def attribute(which: int) -> int:
        return cuda.ask("cuDeviceGetAttribute", which, device)

    device, name = cuda.ask("cuDeviceGet", number), ctypes.create_string_buffer(256)
    cuda.call("cuDeviceGetName", name, len(name), device)
    capability = 10 * attribute(_CAPABILITY_MAJOR) + attribute(_CAPABILITY_MINOR)
    uuid = ctypes.create_string_buffer(16)
    cuda.call("cuDeviceGetUuid_v2", uuid, device)
    shareable, card = attribute(_COMPUTE_MODE) == 0, hashlib.sha256(uuid.raw).hexdigest()[:8]
    return Gpu(name.value.decode(errors="replace"), capability, shareable, card)


@cache
def driver() -> Driver:
    """Asks the driver itself: containers and WSL often have a GPU but no nvidia-smi."""
    try:
        status = cuda.library().cuInit(0)
    except OSError:
        return Driver(trouble="no NVIDIA driver is installed")
    if status == cuda.NOT_INITIALISED:
        return Driver(trouble=cuda.AFTER_FORK)
    if status not in (0, _STUB_LIBRARY, _NO_DEVICE):
        return Driver(trouble=f"the NVIDIA driver fails with error {status} (check nvidia-smi)")
    gpus = tuple(map(_describe, range(0 if status else cuda.ask("cuDeviceGetCount"))))
    if not gpus:
        return Driver(trouble="no NVIDIA GPU is visible")
    return Driver(gpus, newest_cuda=cuda.ask("cuDriverGetVersion") // 1000)


def gpu(number: int) -> Gpu:
    gpus = driver().gpus
    if number >= len(gpus):
        choices = ", ".join(f"{index} ({one.name})" for index, one in enumerate(gpus))
        raise UnusableError(f"there is no GPU {number}; this machine has {choices}")
    if gpus[number].capability < OLDEST_CAPABILITY:
        raise UnusableError(
            f"{gpus[number].name} is older than sm_{OLDEST_CAPABILITY}; choose another GPU"
        )
    return gpus[number]


@cache
def _release_of(nvcc: str) -> int | None:
    """The major one, such as 13. None if it does not say."""
    try:
        said = subprocess.run([nvcc, "--version"], capture_output=True, check=False).stdout
    except OSError:
        return None
    release = re.search(rb"release (\d+)", said)
    return int(release[1]) if release else None


def _candidates() -> Iterator[str]:
    yield from ("nvcc", _USUAL_NVCC)
    for place in (*map(Path, sys.path), BUILD / TOOLKIT_FOLDER, OWN_BUILD / TOOLKIT_FOLDER):
        for folder in sorted(place.glob("nvidia/cu[0-9]*")):
            if all((folder / part).exists() for part in _TOOLKIT_PARTS):
                yield str(folder / "bin" / "nvcc")


def nvcc() -> Path | None:
    """The one that CUDACXX names; or else the machine's, unless it is too old; or else PyPI's."""
    if chosen := os.environ.get("CUDACXX"):
        found = shutil.which(chosen)
    else:
        programs = filter(None, map(shutil.which, _candidates()))
        usable = (one for one in programs if (_release_of(one) or OLDEST_CUDA) >= OLDEST_CUDA)
        found = next(usable, None)
    return Path(found).absolute() if found else None


def no_nvcc() -> str:
    """The words for its absence."""
    if chosen := os.environ.get("CUDACXX"):
        return f"nvcc was not found (CUDACXX names {chosen}, which is no program)"
    cure = 'pip install "warpladder[nvcc]"' if INSTALLED else "./run_all.sh install-nvcc"
    return f"nvcc was not found (run {cure}, or set CUDACXX to one of CUDA 12 or 13)"


def why_no_gpu(device: int | None = None) -> str | None:
    """None if kernels can be built here and run on that GPU, or by default on any."""
    gpus = driver().gpus if device is None else driver().gpus[device : device + 1]
    if not gpus:
        return driver().trouble
    if all(one.capability < OLDEST_CAPABILITY for one in gpus):
        return f"{gpus[0].name} is older than sm_{OLDEST_CAPABILITY}"
    if (compiler := nvcc()) is None:
        return no_nvcc()
    newest = driver().newest_cuda
    if newest and (release := _release_of(str(compiler))) and release > newest:
        return (
            f"the NVIDIA driver runs programs of up to CUDA {newest}, and {compiler} is of CUDA "
            f"{release} (update the driver, or install CUDA {max(newest, OLDEST_CUDA)} and set "
            "CUDACXX to its nvcc)"
        )
    return None


def library_flags(compiler: Path) -> list[str]:
    """For linking. PyPI's nvcc 13.0 looks for its libraries in lib64, which is not there."""
    toolkit = compiler.parents[1]
    is_misled = (toolkit / "lib/libcudart_static.a").exists() and not (toolkit / "lib64").exists()
    return [f"-L{toolkit / 'lib'}"] if is_misled else []


def cores() -> int:
    return len(os.sched_getaffinity(0))


def compiler_environment() -> dict[str, str]:
    """A cluster's CUDA module puts its headers in CPATH, where they would hide the simulator's.

    In CPLUS_INCLUDE_PATH they are still found, but last.
    """
    environment = dict(os.environ)
    if first := environment.pop("CPATH", ""):
        folders = (first, environment.get("CPLUS_INCLUDE_PATH"))
        environment["CPLUS_INCLUDE_PATH"] = os.pathsep.join(filter(None, folders))
    return environment
