"""What `apply` is asked to do, and whether that makes sense."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

from warpladder._commands.apply import files
from warpladder._commands.apply.text.layout import SEPARATORS, Layout
from warpladder._system.errors import UnusableError

MOST_BINS = 2**24


@dataclass(frozen=True)
class Request:
    problem: str
    paths: Sequence[Path]
    layout: Layout
    at: str | None
    peak: float | None
    out: Path | None
    as_json: bool
    device: int
    axis: int | None
    epsilon: float | None
    bins: int | None
    range: tuple[float, float] | None
    factor: float | None
    descending: bool | None
    counts: bool | None

    def level(self) -> Decimal:
        """Not a float, which would round a large whole number."""
        if self.at is None:
            raise UnusableError(f"{self.problem} needs --at T")
        try:
            if not (level := Decimal(self.at)).is_nan():
                return level
        except InvalidOperation:
            pass
        raise UnusableError(f"--at takes a number, not {self.at!r}")

    def check(self) -> None:
        if self.problem in ("threshold", "select"):
            self.level()
        if self.peak is not None and not 1e-150 < self.peak < 1e150:
            raise UnusableError(f"--peak takes a positive, finite number, not {self.peak:g}")
        if self.epsilon is not None and not 0 <= self.epsilon < 1e38:
            raise UnusableError(f"--epsilon takes a number from 0 to 1e38, not {self.epsilon:g}")
        if self.factor is not None and not (abs(self.factor) < 1e38 and len(self.paths) == 1):
            raise UnusableError("--factor takes a number below 1e38, in place of the file for a")
        if (
            self.problem in ("recurrence", "sort_pairs")
            and self.layout.columns
            and self.paths[:1] == self.paths[1:]
        ):
            raise UnusableError(
                "--column applies to both files; name the file once, and two columns"
            )
        if self.bins is not None and not 0 < self.bins <= MOST_BINS:
            raise UnusableError(f"--bins takes 1 to {MOST_BINS:,}, not {self.bins:,}")
        if self.range and not -math.inf < self.range[0] <= self.range[1] < math.inf:
            raise UnusableError("--range takes two finite numbers, the lower first")
        if self.layout.separator not in (None, *SEPARATORS):
            choices = " ".join(SEPARATORS)
            raise UnusableError(
                f"--separator takes one of {choices}, not {self.layout.separator!r}"
            )
        if self.layout.decimal not in (None, ".", ","):
            raise UnusableError(f"--decimal takes . or , and not {self.layout.decimal!r}")
        if self.out:
            files.require_writable(self.out, self.paths)
