"""What a call will do, worked out from its arrays' forms alone, so that it can be remembered."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form


class Binding(NamedTuple):
    """A function template in common/bindings."""

    header: str
    function: str
    signature: str
    """The kind of each word that it takes: `in`, `out`, `int` or `float`."""
    source: str = ""
    """Code that comes before the header."""
    includes: tuple[Path, ...] = ()
    """The folders of that code's headers."""
    borrows: bool = False
    """Its scratch memory comes from the framework, for one call, and is not a kept workspace."""

    def words_of(self, numbers: Sequence[float]) -> bytes:
        kinds = [kind for kind in self.signature.split() if kind in ("int", "float")]
        pairs = zip(kinds, numbers, strict=True)
        codes = ["d" if kind == "float" else "q" if one < 0 else "Q" for kind, one in pairs]
        return struct.pack("".join(codes), *numbers)


class Kernel(NamedTuple):
    title: str
    binding: Binding
    parameters: tuple[str, ...]
    """Of the template. Element types stand by their names in NumPy."""

    @property
    def in_cpp(self) -> str:
        spelt = [ELEMENTS[one].in_cpp if one in ELEMENTS else one for one in self.parameters]
        return f"{self.binding.function}<{', '.join(spelt)}>"

    def require_signature(self, built: str) -> None:
        if built != self.binding.signature:
            raise RuntimeError(
                f"{self.in_cpp} takes '{built}', but its record says '{self.binding.signature}'"
            )


class Launch(NamedTuple):
    """What a planner decides."""

    parameters: tuple[str, ...]
    layouts: Sequence[Form | None]
    """How the kernel wants each input and each result. What lies otherwise is copied."""
    numbers: Sequence[float]
    in_place: bool = False
    """A result may take the place of an input that lies as it does."""
    way: str = ""
    """In words, if the function has several kernels for a type."""
    binding: Binding | None = None
    """If it is not the record's."""


class Plan(NamedTuple):
    kernel: Kernel
    gathers: tuple[Form | None, ...]
    """For each input that the kernel wants in another layout."""
    written: tuple[Form | None, ...]
    """The results as the kernel writes them."""
    results: tuple[Form | None, ...]
    words: bytes
    in_place: bool
    refusal: str
    largest: int
    """The elements of its largest array."""
