"""Parses the standard headers once for all kernels: they are half of each one's compile time."""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

_HEADERS = ("algorithm", "functional", "future", "map", "memory", "optional", "sstream", "vector")
FLAGS = [word for header in _HEADERS for word in ("-include", header)]
"""For the preprocessor, which then puts them all ahead of the file itself."""


def precompile(
    text: str, folder: Path, run_clang: Callable[[Sequence[str]], object]
) -> tuple[list[str], str]:
    """Flags that stand in for the start of a preprocessed file, and the rest of that file.

    What is kept in `folder` is named after its text, so it is never out of date.
    """
    marker, _, after = text.partition("\n")
    start, _, rest = after.partition(f"{marker} 2\n")
    name = hashlib.sha256(start.encode(errors="surrogateescape")).hexdigest()[:16]
    header, compiled = folder / f"{name}.h", folder / f"{name}.pch"
    if not compiled.is_file():
        draft = folder / f"{uuid.uuid4()}.tmp"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draft.write_text(start, "utf-8", errors="surrogateescape")
            draft.replace(header)
            # Without -c, the flags that conda gives its Clang for the linker would make it link.
            as_header = ["-c", "-x", "c++-header", "-fpch-instantiate-templates"]
            run_clang([*as_header, str(header), "-o", str(draft)])
            draft.replace(compiled)
        except OSError:  # a folder that is full or read-only must only cost time
            return [], text
    flags = ("-include-pch", str(compiled), "-fno-validate-pch")
    return [word for flag in flags for word in ("-Xclang", flag)], f"{marker}\n{rest}"
