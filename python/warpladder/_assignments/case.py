"""One call of an assignment's `solve`, as an input that the checker can try."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from warpladder._assignments import arguments
from warpladder._assignments.arguments import Argument, Layout
from warpladder._assignments.reference import SCRATCH
from warpladder._catalog.inputs import Input


@dataclass(frozen=True)
class Case(Input):
    """Its type and shape are those of its largest array."""

    layouts: tuple[Layout, ...] = ()
    filled: Callable[[], Sequence[Argument]] = field(default=list, compare=False)
    resized: Callable[[int], "Case"] | None = field(default=None, compare=False)
    """Gives a case like it, whose largest array has about so many elements."""

    @classmethod
    def of(
        cls, about: str, layouts: Sequence[Layout], filled: Callable[[], Sequence[Argument]]
    ) -> "Case":
        arrays = (one for one in layouts if one.shape is not None)
        largest = max(arrays, key=lambda one: (one.name != SCRATCH, one.count))
        return cls(largest.type, largest.matrix, about, layouts=tuple(layouts), filled=filled)

    @property
    def description(self) -> str:
        return f"{self.about} ({', '.join(map(str, self.layouts))})"

    @property
    def can_resize(self) -> bool:
        return False

    def without_values(self, about: str) -> "Case":
        return replace(self, about=about, unfilled=True)

    def miniatures(self, count: int) -> Iterator[Input]:
        small = self.resized(count) if self.resized and count < self.count else self
        yield replace(small, multiprocessors=1)

    def step(self, folder: Path) -> str:
        path = folder / uuid.uuid4().hex
        unfilled = [Argument.unfilled(one) for one in self.layouts]
        arguments.write(unfilled if self.unfilled else self.filled(), path)
        name = str(path).replace("\\", "\\\\").replace('"', '\\"')
        return Input("case", (0,), special=name, runs=self.runs, unfilled=self.unfilled).step(
            folder
        )
