"""Runs nvcc on a source, in a folder of its own."""

import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from warpladder._system.compilers import run_compiler
from warpladder._system.temporary import temporary_folder

ENTRY = "entry.cu"
ARCHITECTURE = "sm_90"

_FLAGS = ["-std=c++17", "-allow-unsupported-compiler"]


@dataclass(frozen=True)
class Unit:
    """What nvcc is given."""

    text: str
    preprocessor_flags: Sequence[str] = ()
    """As GCC takes them, with absolute paths."""
    flags: Sequence[str] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    """By name, the texts of those that are in no folder."""
    architecture: str = ARCHITECTURE


def under_its_name(path: Path, text: str) -> str:
    """A copy of a file, for which the compilers still name the original."""
    name = str(path).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'#line 1 "{name}"\n{text}'


@dataclass(frozen=True)
class Workshop:
    nvcc: Path
    unit: Unit
    folder: Path
    unwanted: threading.Event | None

    def run(self, *flags: str) -> tuple[int, str]:
        command = [
            *_FLAGS,
            f"-arch={self.unit.architecture}",
            *self.unit.flags,
            "-Xcompiler=@flags",
            *flags,
            ENTRY,
        ]
        return run_compiler([self.nvcc, *command], self.folder, self.unwanted)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8", "surrogateescape")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8", "surrogateescape")


@contextmanager
def workshop_for(nvcc: Path, unit: Unit, unwanted: threading.Event | None) -> Iterator[Workshop]:
    with temporary_folder() as folder:
        workshop = Workshop(nvcc, unit, folder, unwanted)
        workshop.write(ENTRY, unit.text)
        for name, text in unit.headers.items():
            workshop.write(f"given/{name}", text)
        # nvcc splits its arguments at commas and hands them to a shell, so no name of a user's may
        # be among them. GCC reads these from the file itself.
        flags = ["-Igiven", *unit.preprocessor_flags]
        workshop.write(
            "flags", "\n".join(re.sub(r"""[\s'"\\]""", r"\\\g<0>", one) for one in flags)
        )
        yield workshop
