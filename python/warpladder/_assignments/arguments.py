"""The arguments of one call of `solve`, and their file: common/problems/assignment reads it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_CODES = {
    **{f"{name}{bits}": f"{name[0]}{bits}" for name in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
    "bool": "bool",
}


class Role(Enum):
    NUMBER = "n"
    INPUT = "i"
    OUTPUT = "o"
    UPDATED = "u"
    SCRATCH = "s"


def code_of(array: Array) -> str | None:
    return _CODES.get(array.dtype.name) if array.dtype.isnative else None


@dataclass(frozen=True)
class Layout:
    """All of an argument but an array's values."""

    name: str
    type: str
    """Of a number, "i64" or "f64"."""
    shape: tuple[int, ...] | None
    """None for a number."""
    number: float = 0

    @classmethod
    def of(cls, name: str, value: Any) -> "Layout":
        if isinstance(value, np.ndarray):
            return cls(name, code_of(value) or "", value.shape)
        if isinstance(value, int | np.integer | np.bool_):
            return cls(name, "i64", None, int(value))
        return cls(name, "f64", None, float(value))

    @property
    def count(self) -> int:
        return 0 if self.shape is None else math.prod(self.shape)

    @property
    def matrix(self) -> tuple[int, ...]:
        """A count, or else rows and columns."""
        shape = self.shape or (1,)
        return (math.prod(shape[:-1]), shape[-1]) if len(shape) > 1 else shape

    def __str__(self) -> str:
        if self.shape is None:
            return f"{self.name} = {self.number}"
        return f"{self.name} {self.type}[{'x'.join(map(str, self.shape or (1,)))}]"


@dataclass(frozen=True, eq=False)
class Argument:
    layout: Layout
    role: Role
    before: Array | None = None
    after: Array | None = None
    """None for an input, which must stay as it was."""
    tolerance: tuple[float, float] = (0, 0)
    """Relative, and absolute."""
    bytes_written: int = 0

    @classmethod
    def unfilled(cls, layout: Layout) -> "Argument":
        return cls(layout, Role.NUMBER if layout.shape is None else Role.SCRATCH)

    def line(self) -> str:
        one = self.layout
        if self.role is Role.NUMBER:
            # A long long carries the bits of an unsigned one.
            whole = (int(one.number) + 2**63) % 2**64 - 2**63 if one.type == "i64" else 0
            words: list[object] = [whole, float(one.number)]
        else:
            words = [*self.tolerance, len(one.matrix), *one.matrix]
        return " ".join(map(str, [one.name, self.role.value, one.type, *words]))


def write(arguments: Sequence[Argument], path: Path) -> None:
    read = (one.before for one in arguments if one.role in (Role.INPUT, Role.UPDATED))
    moved = (
        sum(one.nbytes for one in read if one is not None),
        sum(one.bytes_written for one in arguments),
    )
    lines = [f"{moved[0]} {moved[1]} {len(arguments)}", *(one.line() for one in arguments)]
    with path.open("wb") as file:
        file.write("".join(f"{line}\n" for line in lines).encode())
        for values in (values for one in arguments for values in (one.before, one.after)):
            if values is not None:
                file.write(values.reshape(-1).view("u1").data)
