"""The stages, as their folders describe them."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warpladder._system.errors import UnusableError
from warpladder._system.paths import HUNTS, LIBRARY, ROOT, STAGES


@dataclass(frozen=True)
class Stage:
    """Or a bug hunt, which is an exercise with no place on a ladder."""

    name: str
    title: str
    problem: str
    builds_on: str | None
    g80_gain: float | None
    is_hunt: bool = False
    order: str | None = None
    """Of the blocks, in which its idea shows, if the simulator's usual one hides it."""

    @property
    def number(self) -> str:
        return self.name.partition("_")[0]

    @property
    def folder(self) -> Path:
        return (HUNTS if self.is_hunt else STAGES) / self.name

    @property
    def kernel(self) -> Path:
        """Our own answer. A course that was exported for a class has none."""
        return self.folder / "kernel.cuh"

    @property
    def work_file(self) -> str:
        """The name of the learner's."""
        return "kernel.cuh"

    def source_hash(self) -> str:
        """Changes whenever the kernel does, or a library header that it includes."""
        paths, texts = [self.kernel], []
        for path in paths:
            texts.append(path.read_text("utf-8"))
            for name in re.findall(r"#include <(warpladder/.+)>", texts[-1]):
                if LIBRARY / name not in paths:
                    paths.append(LIBRARY / name)
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def _read(path: Path) -> Stage:
    try:
        facts = json.loads(path.read_bytes())
        return Stage(
            name=path.parent.name,
            title=facts["title"],
            problem=facts["problem"],
            builds_on=facts.get("builds_on"),
            g80_gain=facts.get("g80_gain"),
            is_hunt=path.parents[1] == HUNTS,
            order=facts.get("order"),
        )
    except KeyError as error:
        raise UnusableError(f"{path} has no {error}") from error
    except (ValueError, TypeError) as error:
        raise UnusableError(f"{path} is not a JSON object: {error}") from error


@cache
def all_stages() -> dict[str, Stage]:
    """By folder name, in ladder order."""
    return {path.parent.name: _read(path) for path in sorted(STAGES.glob("*/stage.json"))}


@cache
def all_hunts() -> dict[str, Stage]:
    return {path.parent.name: _read(path) for path in sorted(HUNTS.glob("*/stage.json"))}


def all_exercises() -> dict[str, Stage]:
    return all_stages() | all_hunts()


def find_among(text: str, among: Mapping[str, Stage]) -> Stage:
    wanted = Path(text.strip()).name.lower()
    for stage in among.values():
        if wanted == stage.name or (wanted.zfill(2) == stage.number and wanted):
            return stage
    raise UnusableError(f"there is no stage {text!r}; the stages are {', '.join(among)}")


def find_stage(text: str) -> Stage:
    """Takes a number (3 or 03), a folder name, or the folder's path."""
    return find_among(text, all_stages())


def find_exercise(text: str) -> Stage:
    """The same, and takes a bug hunt too."""
    return find_among(text, all_exercises())


def kernel_hash() -> str:
    """Changes whenever a stage's kernel or the library does."""
    digest = hashlib.sha256()
    sources = [*STAGES.glob("*/kernel.cuh"), *LIBRARY.rglob("*.cuh"), *LIBRARY.rglob("*.hpp")]
    for path in sorted(sources):
        digest.update(f"{path.relative_to(ROOT)}\0{path.read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:16]
