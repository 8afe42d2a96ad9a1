"""What a results file holds."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

FORMAT_VERSION = 1
# Google Benchmark 1.7 can only skip a case by reporting an error, whose message then starts so.
SKIP_PREFIX = "skipped: "
PORTRAIT = "portrait"
"""Stands where other rows have their problem."""

OF_A_RUN = (
    "kernel_hash",
    "card",
    "date",
    "driver",
    "toolkit",
    "cub_version",
    "torch_version",
    "throttle_check",
)
"""The keys of the context that a problem may have for itself, as PROBLEM/KEY."""

Status = Literal["timed", "skipped", "failed"]


@dataclass(frozen=True)
class Timing:
    median_s: float
    p10_s: float
    p90_s: float
    bytes: int
    scratch_bytes: int | None = None
    noisy: bool = False
    throttled: bool = False
    relative_error: float | None = None
    operations: float = 0
    """For a probe of the portrait: how often it does the thing that it measures."""

    @property
    def gigabytes_per_s(self) -> float:
        return self.bytes / self.median_s / 1e9


@dataclass(frozen=True)
class Row:
    """One case. Only a timed row has a timing, and only the others have a message."""

    problem: str
    variant: str
    element_type: str
    shape: str
    special: str | None
    status: Status
    message: str
    timing: Timing | None

    @property
    def name(self) -> str:
        parts = (self.problem, self.variant, self.element_type, self.shape, self.special)
        return "/".join(part for part in parts if part)

    @property
    def failed(self) -> bool:
        return self.status == "failed"

    @property
    def skipped(self) -> bool:
        return self.status == "skipped"


@dataclass(frozen=True)
class Results:
    gpu: str
    context: Mapping[str, str]
    rows: tuple[Row, ...]
    """Of the problems."""
    probes: tuple[Row, ...] = ()
    """The rows of the card's portrait."""

    def fact(self, key: str, problem: str = "") -> str:
        """Empty if the file does not say. A problem that was recorded apart has its own."""
        return self.context.get(f"{problem}/{key}", self.context.get(key, ""))

    def facts(self, key: str) -> list[str]:
        """Each value that it has for some problem."""
        problems = dict.fromkeys(row.problem for row in self.rows) or [""]
        return list(dict.fromkeys(self.fact(key, problem) for problem in problems))

    @property
    def slug(self) -> str:
        return slug_of(self.gpu)

    @property
    def complete(self) -> bool:
        return self.context.get("complete") != "false"

    @property
    def l2_bytes(self) -> float:
        """Zero if the file does not say."""
        return float(self.context.get("l2_bytes", 0))


def slug_of(gpu: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", gpu.lower()))[:64].rstrip("-") or "gpu"


def sides_of(shape: str) -> tuple[int, ...]:
    """A count; or rows and columns; or a batch, rows and columns."""
    return tuple(map(int, shape.split("x")))


def elements_in(shape: str) -> int:
    return math.prod(sides_of(shape))
