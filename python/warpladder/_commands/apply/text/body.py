"""The numbers below a table's header."""

import re
from array import array
from collections.abc import Iterator, MutableSequence, Sequence

import numpy as np

from warpladder._commands.apply import numbers
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.text import summaries
from warpladder._commands.apply.text.header import Start
from warpladder._commands.apply.text.sample import Row, Sample
from warpladder._commands.apply.text.source import COMMENT, require_room
from warpladder._system.errors import UnusableError

# A cell is an object of 60 bytes or so, and only this many are held at once.
_CELLS_AT_ONCE = 2**14
_SHOWS_DECIMAL_COMMA = re.compile(r"(?m)^-?([\d.]+,\d+|\d+(\.\d{3}){2,}) *$")


def _tables(sample: Sample, start: Start, lines: MutableSequence[int]) -> Iterator[Array]:
    """Some rows at a time. Their lines are added to `lines`."""
    (header, rows), width, cells = start, sample.width, []
    names, first_line = header.cells if header and header.words else None, rows[0].line
    for line, row in sample.source.rows(sample.separator):
        if line < first_line:
            continue
        if row == names:
            raise UnusableError(f"line {line} repeats the header; give --skip-lines {line}")
        if len(row) != width and not sample.fits(Row(line, row)):
            raise sample.ragged(line, len(row))
        lines.append(line)
        cells += row if len(row) == width else (row + [""] * width)[:width]
        if len(cells) >= _CELLS_AT_ONCE:
            yield np.array(cells, object).reshape(-1, width)
            cells = []
    yield np.array(cells, object).reshape(-1, width)


def read_body(
    sample: Sample, start: Start, chosen: list[int], labelled: list[int]
) -> tuple[Array, Sequence[int], dict[int, str]]:
    """The values, each row's line, and the labels that sound like a summary's, by row."""
    layout, lines, parts, hashes = sample.layout, array("i"), [], 0
    empty = [] if layout.columns else sorted(set(range(sample.width)) - {*chosen, *labelled})
    labels: dict[int, str] = {}
    for table in _tables(sample, start, lines):
        require_room(len(lines) * len(chosen))
        above = len(lines) - len(table)
        for row, at in np.argwhere(np.char.strip(table[:, empty].astype("U9")) != ""):
            where = f"line {lines[above + row]}, column {empty[at] + 1}"
            raise UnusableError(f"{where} is filled, and that column is empty above it")
        parts.append(numbers.joined(list(map(str.strip, table[:, chosen].ravel().tolist()))))
        summaries.collect(labels, above, table[:, labelled[:2]])
        hashes += len(re.findall(f"\n{COMMENT}", "\n".join(["", *table[:, 0].tolist()])))
        if sample.width == 1 and not layout.separator and (cut := re.search(r" \d\d\d", parts[-1])):
            raise sample.ragged(lines[above + parts[-1].count("\n", 0, cut.start())], 2)
    if 0 < hashes < len(lines) and layout.comments is None:
        raise UnusableError(
            "some rows start with #; give --comments to drop them, or --no-comments"
        )

    def refusal(index: int, trouble: str) -> UnusableError:
        line, column = lines[index // len(chosen)], chosen[index % len(chosen)] + 1
        cure = f"; mend it, or leave the line out with --skip-lines {line}" * ("--" not in trouble)
        return UnusableError(f"line {line}, column {column}: {trouble}{cure}")

    def expects_points() -> bool:
        # A program writes three decimals always, or else no zero at their end: not 850 and 2.500.
        signs = r"(?m)^-?\d+$", r"\.\d\d0\n"
        is_mixed = all(any(re.search(sign, part) for part in parts) for sign in signs)
        cells = ("\n".join(table.ravel()) for table in _tables(sample, start, array("i")))
        is_ambiguous = sample.separator == ";" or (is_mixed and len(chosen) == 1)
        return not is_ambiguous and not any(map(_SHOWS_DECIMAL_COMMA.search, cells))

    decimal = layout.decimal or numbers.decimal_mark(parts, expects_points, refusal)
    return numbers.parse(parts, decimal, refusal).reshape(-1, len(chosen)), lines, labels
