"""Names the constructs in a program that the simulator does not have."""

import re
from collections.abc import Mapping
from pathlib import Path

from warpladder._sim.tokens import Token, users_files
from warpladder._system.errors import UnusableError
from warpladder._system.paths import LIBRARY, ROOT

SIMULATOR_HEADERS = ROOT / "common" / "sim" / "include"

STAND_INS = "absent_libraries"
"""The name of the folder for them."""

_EMPTY_NAMESPACES = {"thrust", "cub", "nvcuda", "wmma"}
_CUDA_NAME = re.compile(
    r"cuda[A-Z]\w+|cu[A-Z]\w+|CU(?:BLAS|RAND|FFT|SPARSE|DNN)_\w+|__[a-z]\w+"
    r"|(?:cublas|curand|cufft|cusparse|cusolver|cudnn|nccl|npp|nvml|nvtx|atomic)[A-Z_a-z]\w+"
    r"|(?:tex|surf)[123]D\w*|texture|nvcuda|wmma|cub|thrust|clock64|curand"
    r"|CUtensorMap\w*|CU_TENSOR_MAP_\w+|cp_(?:reduce_)?async_bulk_tensor\w*|tensormap_\w+"
)
_TOOLKIT_HEADER = re.compile(
    r'^\s*#\s*include\s*[<"]((?:cub|thrust|cuda|cooperative_groups|nvtx3)/[^>"]+'
    r'|(?:cu(?:da_|blas|rand|fft|sparse|solver|dnn|Complex)|npp|nccl|nv|mma|sm_\d)[^>"]*\.h)[>"]'
)
_UNDECLARED_HALF = re.compile(
    r"(?:undeclared identifier|unknown type name) '((?:__)?(half|nv_bfloat16)2?)'"
)
_UNTYPED_KERNEL = re.compile(r"no matching member function for call to '(cudaLaunch\w*Kernel)'")
_NOT_IN_LIBRARY = re.compile(r"no (?:member|template|type) named '(\w+)' in namespace 'warpladder'")

OUTSIDE = "outside the simulator's subset"
"""In every message about a construct that is, or may be, valid CUDA."""


def refusal(place: str, construct: str) -> str:
    return f"{place}: {construct} is {OUTSIDE} of CUDA (see docs/reference/simulator.md)"


class ToolkitHeaderError(UnusableError):
    """A file asks for headers of the toolkit that the simulator lacks."""

    def __init__(self, places: Mapping[str, str]) -> None:
        super().__init__(
            "\n".join(refusal(at, f"the header <{one}>") for one, at in places.items())
        )
        self.places = places


def stand_in_for(header: str, folder: Path) -> None:
    """Writes one that declares nothing to call, so that only a program that uses it is refused."""
    path = folder / header
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#include <warpladder_sim/absent_library.h>\n", "utf-8")


def caveat(diagnostics: str) -> str:
    """For a name that may be a slip, or a part of CUDA that the patterns here do not know."""
    if found := _UNTYPED_KERNEL.search(diagnostics):
        return f"\nA kernel that reaches {found[1]} as a `void*` variable is {OUTSIDE}"
    if found := _UNDECLARED_HALF.search(diagnostics):
        header = "cuda_fp16.h" if found[2] == "half" else "cuda_bf16.h"
        return f"\nThe type {found[1]} needs #include <{header}>"
    if found := _NOT_IN_LIBRARY.search(diagnostics):
        defines = re.compile(rf"^(?:[^\s/].*)?\b{found[1]}(?:\(| \{{)", re.MULTILINE)
        for path in sorted((LIBRARY / "warpladder").glob("*.cuh")):
            if defines.search(path.read_text("utf-8")):
                return f"\nwarpladder::{found[1]} needs #include <warpladder/{path.name}>"
        return ""
    if not re.search("undeclared identifier|unknown type name|no member named", diagnostics):
        return ""
    return f"\nIf CUDA has that name, it is {OUTSIDE} (see docs/reference/simulator.md)"


def _came_from_toolkit(header: str, expanded: str) -> bool:
    """A name such as cuda_utils.h may be a user's, found through CPATH. Its folder tells."""
    folders = set(re.findall(rf'^# \d+ "(.*)/{re.escape(header)}"', expanded, re.MULTILINE))
    return any("/" in header or Path(folder, "cuda_runtime.h").is_file() for folder in folders)


def toolkit_headers(expanded: str, diagnostics: str) -> dict[str, str]:
    """Where a file asks for each header of the toolkit, installed or not."""
    places: dict[str, str] = {}
    own = users_files(expanded)
    for path in filter(Path.is_file, own):
        lines = path.read_text("utf-8-sig", errors="replace").split("\n")
        for number, line in enumerate(lines, start=1):
            found = _TOOLKIT_HEADER.match(line)
            if not found or ".." in found[1] or (SIMULATOR_HEADERS / found[1]).is_file():
                continue
            if any(file.match(found[1]) for file in own) or f"{STAND_INS}/{found[1]}" in expanded:
                continue
            if f"'{found[1]}'" in diagnostics or _came_from_toolkit(found[1], expanded):
                places.setdefault(found[1], f"{path}:{number}")
    return places


def refuse_installed_headers(expanded: str) -> None:
    """One from a toolkit on the system's include path may compile, but has nothing to link with."""
    if places := toolkit_headers(expanded, ""):
        raise ToolkitHeaderError(places)


def missing_names(tokens: list[Token], diagnostics: str) -> list[str]:
    """For a file that failed to compile: its CUDA names that the compiler complained about."""
    if _UNDECLARED_HALF.search(diagnostics):
        return []  # without their header, the intrinsics of halves look missing too
    declared = set(re.findall(r"\w+", "".join(token.gap for token in tokens))) - _EMPTY_NAMESPACES
    first_use: dict[str, Token] = {}
    for token in tokens:
        if _CUDA_NAME.fullmatch(token.text) and token.text not in declared:
            first_use.setdefault(token.text, token)
    return [
        refusal(token.place, f"`{name}`")
        for name, token in first_use.items()
        if f"'{name}'" in diagnostics
    ]
