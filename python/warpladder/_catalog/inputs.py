"""An input to try a kernel on, and the harness's verdict."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

FEW_MULTIPROCESSORS = 4
"""The targets assume it, whatever the environment says."""


@dataclass(frozen=True)
class Input:
    type: str
    shape: tuple[int, ...]
    """A count; or rows and columns; or a batch, rows and columns."""
    about: str = "seeded values"
    values: Callable[[int], Sequence[float]] | Sequence[float] = ()
    """Given outright, or made from the count. If there are none, the problem's seeded data."""
    offset: int = 0
    special: str = ""
    runs: int = 1
    multiprocessors: int = FEW_MULTIPROCESSORS
    """Of the simulated GPU."""
    unfilled: bool = False
    """Such an input can have any size, but a kernel is only rehearsed on it, and not judged."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def element_bytes(self) -> int:
        return 1 if self.type == "bool" else int(self.type.lstrip("bfiu")) // 8

    @property
    def size(self) -> str:
        return "x".join(map(str, self.shape))

    @property
    def description(self) -> str:
        return f"size {self.size}, {self.type}, {self.about}"

    @property
    def is_on_a_real_card(self) -> bool:
        return self.multiprocessors > FEW_MULTIPROCESSORS

    @property
    def can_resize(self) -> bool:
        return callable(self.values) or not self.values

    def with_side(self, axis: int, length: int) -> "Input":
        return replace(self, shape=(*self.shape[:axis], length, *self.shape[axis + 1 :]))

    def without_values(self, about: str) -> "Input":
        return Input(self.type, self.shape, about, unfilled=True)

    def miniatures(self, count: int) -> Iterator["Input"]:
        """Of about that many elements, for one multiprocessor. The longest rows come first."""
        given = replace(self, multiprocessors=1)
        if len(given.shape) == 1:
            yield given.with_side(0, min(count, given.count))
            return
        *_, all_rows, all_columns = given.shape
        rows = 1 << max(0, math.floor(math.log2(count / all_columns)))
        yield replace(given, shape=(min(rows, all_rows), all_columns))
        while (rows := 2 * rows) <= min(all_rows, count // 32):
            yield replace(given, shape=(rows, count // rows))

    def step(self, folder: Path) -> str:
        """As common/check/plan.hpp reads it. Any file that it names is written into the folder."""
        values = self.values(self.count) if callable(self.values) else self.values
        words = [self.type, self.runs, self.offset, f'"{self.special}"', int(self.unfilled)]
        return " ".join(map(str, [*words, len(self.shape), *self.shape, len(values), *values]))


@dataclass(frozen=True)
class Mistake:
    """A wrong result."""

    input: Input
    got: str
    expected: str
    values: Mapping[str, Any] | None = None
    """The inputs and the outputs, where the call got as far as a result."""
    place: int | None = None
    """Of the first wrong value, counted through all the outputs."""
    output: str = ""
    """The start of what the kernel printed for this input."""

    @property
    def threw(self) -> bool:
        """A CUDA call failed, or `launch` threw an exception. `got` is then the message."""
        return self.expected == "no error"
