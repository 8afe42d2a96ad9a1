"""What tools/measure_for_lessons.py saved, and the region that quotes a program's output."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from warpladder._commands.lessons.page import Page
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

MEASURED = ROOT / "docs" / "course" / "measured.json"


@dataclass(frozen=True)
class Measured:
    gpu: str
    outputs: Mapping[str, Sequence[str]]
    """Each program's lines."""
    profiles: Mapping[str, Mapping[str, float]]
    """For each stage, Nsight Compute's metrics of its longest launch."""

    def caption(self, facts: str = "") -> str:
        return f"\n\n*Measured on {self.gpu}{facts}.*"


@cache
def measured() -> Measured:
    return Measured(**json.loads(MEASURED.read_bytes()))


def output(_: Page, program: str) -> str:
    outputs = measured().outputs
    if program not in outputs:
        raise UnusableError(f"there is no output {program!r}; there are {', '.join(outputs)}")
    text = textwrap.dedent("\n".join(line.rstrip() for line in outputs[program])).strip("\n")
    return f"```text\n{text}\n```{measured().caption()}"
