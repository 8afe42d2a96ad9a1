"""A file's first rows, and the separator and the width that they show."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice, pairwise

from warpladder._commands.apply.numbers import is_number
from warpladder._commands.apply.text.layout import NONE, SEPARATORS
from warpladder._commands.apply.text.source import SAMPLED_ROWS, Source
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural

_SAMPLED_COLUMNS = 1000
_SAMPLED_CELLS = 20_000
# Not a number, but no name either: a slip, a number with a unit, or a missing value.
_FAILED_NUMBER = re.compile(
    r"(?i)\W{0,2}\d[\d.,]*\s?(\D{0,3}|[a-z_]\d+)|#[a-z/0]+[!?]|#?n[./]?a\.?|null|none|[-\u2013?.]+"
)
_DIGITS = re.compile("[0-9]+")
IF_ONE_NUMBER = "if a line is one number, give --separator none and --decimal , or --decimal ."


class Row:
    def __init__(self, line: int, cells: list[str]) -> None:
        self.line, self.cells = line, [cell.strip() for cell in cells]
        self.filled = {at: cell for at, cell in enumerate(self.cells[:_SAMPLED_COLUMNS]) if cell}
        self.numbers = {at for at, cell in self.filled.items() if is_number(cell)}
        others = self.filled.keys() - self.numbers
        self.words = {at for at in others if not _FAILED_NUMBER.fullmatch(self.cells[at])}
        self.extent = next(at + 1 for at in reversed(range(len(cells))) if self.cells[at])


class Sample:
    def __init__(self, source: Source, separator: str) -> None:
        self.source, self.layout, self.separator = source, source.layout, separator
        self.rows: list[Row] = []
        for line, cells in islice(source.rows(separator), SAMPLED_ROWS):
            self.rows.append(Row(line, cells))
            if len(self.rows) > max(5, _SAMPLED_CELLS // len(cells)):
                break
        # The later rows with numbers are far enough down to be data.
        later = [row for row in self.rows if row.numbers]
        later = later[len(later) // 2 :]
        widths = Counter(len(row.cells) for row in later)
        self.width = max(widths, key=widths.__getitem__, default=0)
        self.typical = [row for row in later if len(row.cells) == self.width]
        self.extent = max((row.extent for row in self.typical), default=0)
        self.numeric_columns = {at for row in self.typical for at in row.numbers}
        # The separator could stand inside a number in every row, as in 1,5 or 1 500.
        self.may_cut_numbers = all(
            any(is_number(separator.join(pair)) for pair in pairwise(row.filled.values()))
            for row in self.typical
        )
        self.may_be_one_column = not self.layout.separator and any(
            row.cells[1:] and is_number(separator.join(row.cells[:9])) for row in self.rows
        )

    def fits(self, row: Row) -> bool:
        """Separators at a row's end do not count, unless a cut number could have pushed them on."""
        may_have_slipped = bool(self.layout.columns) and self.may_cut_numbers
        return len(row.cells) == self.width or (row.extent == self.extent and not may_have_slipped)

    def below(self, row: Row) -> list[Row]:
        return self.rows[self.rows.index(row) + 1 :]

    def has_serial_label(self, row: Row) -> bool:
        """Whether a label differs from a later one only in its digits, as dates and ids do."""
        later = [other.filled for other in self.typical[-5:] if other.line > row.line]
        forms = {(at, _DIGITS.sub("0", cell)) for filled in later for at, cell in filled.items()}
        numbered = (at for at in row.words if _DIGITS.search(row.cells[at]))
        return any((at, _DIGITS.sub("0", row.cells[at])) in forms for at in numbered)

    def ragged(self, line: int, width: int) -> UnusableError:
        return UnusableError(
            f"line {line} has {plural(width, 'column')}, but line {self.typical[0].line} has "
            f"{self.width}; mend it, or leave it out with --skip-lines {line}"
            + f"; {IF_ONE_NUMBER}"
            * (self.may_be_one_column or self.width == 1)
        )


def _separator_score(sample: Sample) -> tuple[bool, bool, bool]:
    """Of a separator: whether it suits most lines, suits a header, and leaves only numbers."""
    alike = list(filter(sample.fits, sample.rows))
    # In a sentence a space follows, and in a number a digit.
    inside = re.escape(sample.separator.strip(" ")) + r"[ \d]"
    worded = (sample.source.line(row.line) for row in alike if not row.numbers)
    has_header = any(not re.search(inside, line) for line in worded)
    only_numbers = all(row.numbers == row.filled.keys() for row in sample.typical)
    return 2 * len(alike) > len(sample.rows), has_header, only_numbers


def sample_of(source: Source) -> Sample:
    """The separator is judged by the data, since a title or a label can hold any punctuation."""
    if source.layout.separator:
        return Sample(source, SEPARATORS[source.layout.separator])
    text = "".join(islice(filter(str.strip, source.lines()), SAMPLED_ROWS))
    # Under a decimal comma, commas can only separate cells that are quoted.
    is_decimal = source.layout.decimal == "," and '",' not in text and ',"' not in text
    samples = []
    for separator in SEPARATORS.values():
        if separator in text and not (separator == "," and is_decimal):
            with suppress(UnusableError):  # the wrong one trips over quotes
                samples.append(Sample(source, separator))
    best = max((one for one in samples if one.width > 1), key=_separator_score, default=None)
    # In one column, a lone 1,5 may be a ragged row.
    return best or Sample(source, NONE if is_decimal else ",")
