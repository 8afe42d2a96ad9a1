"""What the parts of a replay have in common: numbered values, and the source lines."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from warpladder._commands.explain.listing import printable, source_lines
from warpladder._system.paths import published

Json = dict[str, Any]

_SHOWN_WHOLE = 400  # lines
_CONTEXT = 10
_LONGEST_LINE = 300


class Table:
    """Numbers each different value, since a kernel takes the same few steps over and over."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def number(self, value: Hashable) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def values(self) -> list[Any]:
        return list(self._numbers)


class Sources:
    def __init__(self, first: Path) -> None:
        self._files = Table()
        self._wanted: defaultdict[int, set[int]] = defaultdict(set)
        self._files.number(str(first))

    def place(self, file: Path | str, line: int) -> tuple[int, int]:
        number = self._files.number(str(file))
        self._wanted[number].add(line)
        return number, line

    def known(self, file: Path) -> int | None:
        """Its number, if the replay shows it."""
        files = self._files.values()
        return files.index(str(file)) if str(file) in files else None

    def listings(self) -> Iterable[Json]:
        for number, path in enumerate(map(Path, self._files.values())):
            lines = source_lines(path)
            near = {at + by for at in self._wanted[number] for by in range(-_CONTEXT, _CONTEXT + 1)}
            kept = [
                (at, text[:_LONGEST_LINE])
                for at, text in enumerate(lines, start=1)
                if len(lines) <= _SHOWN_WHOLE or at in near
            ]
            yield {"name": printable(published(path)), "lines": kept}
