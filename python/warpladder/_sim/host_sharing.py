"""Says whether a program's host code can race with its streams.

Only then does that code get hooks, which slow it down. The answer is needed for all the files
before any is compiled, so it goes by their text, and errs towards yes.
"""

import re
from collections.abc import Sequence
from pathlib import Path

_SHARING = re.compile(
    rb"cudaMallocHost|cudaHostAlloc|cudaHostRegister\b|cudaMallocManaged|__managed__"
    rb"|cudaLaunchHostFunc|cudaStreamAddCallback"
)
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]', re.MULTILINE)


def shares_with_host(
    sources: Sequence[Path], folders: Sequence[Path], defines: Sequence[str]
) -> bool:
    if _SHARING.search(" ".join(defines).encode(errors="surrogateescape")):
        return True
    waiting, seen = list(sources), set()
    while waiting:
        file = waiting.pop()
        try:
            if file.resolve() in seen or not file.is_file():
                continue
            seen.add(file.resolve())
            text = file.read_bytes()
        except OSError:
            continue  # the compiler will say so, if it needs the file
        if _SHARING.search(text):
            return True
        names = [name.decode(errors="surrogateescape") for name in _INCLUDE.findall(text)]
        waiting += (folder / name for name in names for folder in (file.parent, *folders))
    return False
