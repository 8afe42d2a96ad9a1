"""The folder of built kernels. Each file ends in its own digest, which shows that it is whole."""

import fcntl
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from warpladder._arrays.plans import Kernel
from warpladder._system.errors import UnusableError
from warpladder._system.paths import BINDINGS, BUILD, HARNESS, LIBRARY

_HALF_HEADERS = {"float16": "cuda_fp16.h", "bfloat16": "cuda_bf16.h"}
_HEADER_SUFFIXES = (".cuh", ".hpp", ".h")
_DIGEST_BYTES = 32


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(files))).hexdigest()


def _headers_in(folder: Path, pattern: str) -> list[Path]:
    return [path for path in folder.glob(pattern) if path.suffix in _HEADER_SUFFIXES]


@cache
def _digest_of_library() -> str:
    headers = [*_headers_in(BINDINGS, "*"), *_headers_in(LIBRARY, "**/*")]
    return digest_of([*headers, HARNESS / "runtime.hpp"])


def includes_of(kernel: Kernel) -> list[Path]:
    return [BINDINGS, HARNESS, LIBRARY, *kernel.binding.includes]


def _source_of(kernel: Kernel, entry: str) -> str:
    lines = [
        *(
            f"#include <{file}>"
            for name, file in _HALF_HEADERS.items()
            if name in kernel.parameters
        ),
        '#include "kernel.cuh"',
        f'#include "{kernel.binding.header}"',
        f"namespace ladder::bindings {{ constexpr auto kBinding = {kernel.in_cpp}; }}",
        f'#include "{entry}"\n',
    ]
    return "\n".join(lines)


def _path_of(kernel: Kernel, source: str, compiler: str) -> Path:
    folders = kernel.binding.includes
    headers = [path for one in folders for glob in ("*", "*/*") for path in _headers_in(one, glob)]
    parts = [source, compiler, _digest_of_library(), kernel.binding.source, digest_of(headers)]
    digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()
    folder = Path(os.environ.get("WARPLADDER_CACHE") or BUILD / "kernels").expanduser().absolute()
    return folder / f"{re.sub(r'[^a-z0-9]+', '_', kernel.title)}_{digest[:16]}"


def _is_whole(path: Path) -> bool:
    content = path.read_bytes() if os.access(path, os.R_OK | os.X_OK) else b""
    return hashlib.sha256(content[:-_DIGEST_BYTES]).digest() == content[-_DIGEST_BYTES:]


def built(
    kernel: Kernel, entry: str, target: str, compiler: str, build: Callable[[Path], Path]
) -> Path:
    """`build` turns a source file into a file beside it. `compiler` is all else that it depends on.

    Of several processes that want a kernel, one builds it and the others wait.
    """
    source = _source_of(kernel, entry)
    path = _path_of(kernel, source, compiler)
    try:
        if _is_whole(path):
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_whole(path):
                return path
            print(f"warpladder: building {kernel.title} for {target}, once.", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                Path(folder, "kernel.cuh").write_text(kernel.binding.source, "utf-8")
                Path(folder, "entry.cu").write_text(source, "utf-8")
                made = build(Path(folder, "entry.cu"))
                with made.open("r+b") as file:
                    file.write(hashlib.sha256(file.read()).digest())
                made.replace(path)
        if not _is_whole(path):
            raise PermissionError("programs in it may not be run")
    except OSError as error:
        raise RuntimeError(
            f"cannot build in {path.parent}: {error}. WARPLADDER_CACHE chooses another folder"
        ) from None
    except UnusableError as error:
        raise RuntimeError(f"cannot build {kernel.title} for {target}: {error}") from None
    return path
