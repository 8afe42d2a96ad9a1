"""A text file as lines and rows. It is read a block at a time, and never held whole as text."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from warpladder._commands.apply.text.layout import SEPARATORS, SPACES, Layout
from warpladder._system.errors import UnusableError

MOST_BYTES = 100_000_000
MOST_VALUES = 2**23
SAMPLED_ROWS = 200
# Not a spreadsheet's #N/A or #REF!, nor a column that is headed #.
COMMENT = r"[ \t]*#(?!N/A|[A-Z/0]+[!?]|[,;|])"
_NO_CELL_OF_DIGITS = r'(?!.*[,;|\t]"?-?\.?\d|[^\s#]+ +-?\d)'


def require_room(count: int) -> None:
    if count > MOST_VALUES:
        raise UnusableError(f"text may hold at most {MOST_VALUES:,} values; save it as .npy")


class Source:
    def __init__(self, path: Path, layout: Layout) -> None:
        if path.stat().st_size > MOST_BYTES:
            raise UnusableError(f"text may be at most {MOST_BYTES // 10**6} MB; save it as .npy")
        data = path.read_bytes()
        require_room(data.count(b"\n") - SAMPLED_ROWS)
        self.layout, self._path, self._encoding = layout, path, json.detect_encoding(data)

    def _blocks(self) -> Iterator[list[str]]:
        comment = re.compile(COMMENT if self.layout.comments else COMMENT + _NO_CELL_OF_DIGITS)
        # Numbers are ASCII, so a header in some other code page does no harm.
        with self._path.open(encoding=self._encoding, errors="replace") as file:
            yield ["\n" for _ in islice(file, min(self.layout.skip, MOST_BYTES))]
            while block := file.readlines(2**16):
                if "\0" in (text := "".join(block)):
                    raise UnusableError("it is not text, .npy, PNG, JPEG or TIFF")
                if len(text) > MOST_VALUES:  # one line, whose cells would take gigabytes
                    require_room(max(map(block[-1].count, SEPARATORS.values())))
                if "#" in text and self.layout.comments is not False:
                    block = ["\n" if comment.match(line) else line for line in block]
                yield block

    def lines(self) -> Iterator[str]:
        """Comments, and lines under --skip, are empty, so that the others keep their numbers."""
        return chain.from_iterable(self._blocks())

    def line(self, number: int) -> str:
        return next(islice(self.lines(), number - 1, None)).strip()

    def quote(self, number: int) -> str:
        return f"line {number}, {self.line(number)[:60]!r},"

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, each with the number of the line on which it starts."""
        lines, start, skipped = self.lines(), 1, self.layout.skip_lines
        if separator == SPACES:  # R's write.table puts a backslash before a quote
            lines = (line.replace("\t", " ").replace('\\"', '""').strip() for line in lines)
        # Strictly, or a stray quote would join rows into one cell.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if "".join(cells).strip() and start not in skipped:
                    yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise UnusableError(f"line {start} cannot be split into cells: {error}") from error
