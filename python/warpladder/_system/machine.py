"""What this machine has: GPUs, the CUDA toolkit and processor cores."""

import ctypes
import hashlib
import os
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warpladder._system import cuda
from warpladder._system.errors import UnusableError

OLDEST_CAPABILITY = 75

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
    return Driver(gpus, "" if gpus else "no NVIDIA GPU is visible")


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


def nvcc() -> Path | None:
    """The one that CUDACXX names, or else the first on PATH or in the toolkit's usual folder."""
    chosen = os.environ.get("CUDACXX")
    candidates = [chosen] if chosen else ["nvcc", "/usr/local/cuda/bin/nvcc"]
    found = next(filter(None, map(shutil.which, candidates)), None)
    return Path(found).absolute() if found else None


def why_no_gpu() -> str | None:
    """None if kernels can be built for a GPU here and run on it."""
    gpus = driver().gpus
    if not gpus:
        return driver().trouble
    if all(one.capability < OLDEST_CAPABILITY for one in gpus):
        return f"{gpus[0].name} is older than sm_{OLDEST_CAPABILITY}"
    if nvcc() is None:
        return "nvcc was not found (install CUDA 12 or 13, or set CUDACXX to its nvcc)"
    return None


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
