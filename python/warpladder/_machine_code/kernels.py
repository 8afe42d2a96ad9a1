"""The kernels in a compiled file, and which of them a simulated launch ran."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from warpladder._machine_code.listing import Instruction, functions_in
from warpladder._sim.report import Place

_ENTRY = re.compile(r"Compiling entry function '(.*?)'")
# nvcc and Clang give different names to what has none in the source.
_UNNAMED = re.compile(r"\(anonymous namespace\)::|_INTERNAL_\w+::|__nv_static_\w+?__(?=_Z)| \[.*")


@dataclass(frozen=True)
class Resources:
    registers: int
    """For each thread, like the next two."""
    spilled_bytes: int = 0
    local_bytes: int = 0
    """Spills, and arrays that could not be kept in registers."""
    shared_bytes: int = 0
    """For each block."""


@dataclass(frozen=True, eq=False)
class Kernel:
    declaration: str
    resources: Resources
    instructions: Sequence[Instruction]

    @cached_property
    def home(self) -> Place | None:
        """Where it begins."""
        return next((one.places[-1] for one in self.instructions if one.places), None)

    @cached_property
    def _addresses(self) -> dict[str, int]:
        return {label: one.address for one in self.instructions for label in one.labels}

    def text_of(self, instruction: Instruction) -> str:
        return instruction.text(self._addresses)

    def own_line(self, instruction: Instruction) -> Place | None:
        """A line in a header counts for the line of the kernel's own file that calls it."""
        file = self.home and self.home.file
        return next((place for place in instruction.places if place.file == file), self.home)

    def by_line(self) -> dict[Place | None, list[Instruction]]:
        """In the order of the source."""
        lines: defaultdict[Place | None, list[Instruction]] = defaultdict(list)
        for one in self.instructions:
            lines[self.own_line(one)].append(one)
        return dict(sorted(lines.items(), key=lambda pair: pair[0].line if pair[0] else 0))


def _resources(report: str) -> Resources:
    def amount(words: str) -> int:
        found = re.search(rf"(\d+) {words}", report)
        return int(found[1]) if found else 0

    return Resources(
        *map(amount, ("registers", "bytes spill stores", "bytes stack frame", "bytes smem"))
    )


def kernels_in(listing: str, report: str) -> list[Kernel]:
    """From what nvdisasm and ptxas print."""
    functions = functions_in(listing)
    _, *parts = _ENTRY.split(report)
    reports = dict(zip(parts[::2], parts[1::2], strict=True))
    symbols = [symbol for symbol in reports if functions.get(symbol)]
    declarations = subprocess.run(
        ["c++filt"],
        input="\n".join(_UNNAMED.sub("", symbol) for symbol in symbols),
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    return [
        Kernel(_UNNAMED.sub("", declaration), _resources(reports[symbol]), functions[symbol])
        for symbol, declaration in zip(symbols, declarations, strict=True)
    ]


def _bare_name(declaration: str) -> str:
    return re.split("[ :]", re.split("[<(]", declaration)[0])[-1]


def declared_as(declaration: str, kernels: Sequence[Kernel]) -> Kernel | None:
    """The two compilers spell some types differently, such as a lambda's: the nearest is taken."""
    wanted = _UNNAMED.sub("", declaration)
    namesakes = [one for one in kernels if _bare_name(one.declaration) == _bare_name(wanted)]
    if same := next((one for one in namesakes if one.declaration == wanted), None):
        return same
    return max(
        namesakes,
        key=lambda one: SequenceMatcher(None, one.declaration, wanted).ratio(),
        default=None,
    )
