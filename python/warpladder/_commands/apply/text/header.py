"""Which line is a table's header, and where its data starts.

A line is left out unasked only if it cannot be data. A header has as many names as the rows have
cells, or one fewer over R's row names, and stands above all data. Two readings are refused.
"""

import re
from itertools import dropwhile, pairwise, takewhile

from warpladder._commands.apply.text.layout import SPACES
from warpladder._commands.apply.text.sample import IF_ONE_NUMBER, Row, Sample
from warpladder._system.errors import UnusableError

Start = tuple[Row | None, list[Row]]
"""The header, and the first rows of data."""
_WHOLE = re.compile("-?[0-9]+")


def _is_prose(sample: Sample, row: Row) -> bool:
    return len(row.words) >= max(1, len(row.numbers)) and not sample.has_serial_label(row)


def _is_title(sample: Sample, row: Row) -> bool:
    """Over a table with no header, where a line of several cells may be a ragged row or header."""
    is_cut_up = not sample.fits(row) and (sample.separator == SPACES or sample.width == 1)
    return _is_prose(sample, row) and (len(row.filled) == 1 or is_cut_up)


def _may_precede_header(sample: Sample, row: Row) -> bool:
    is_whole_row = sample.fits(row) and sample.numeric_columns <= row.filled.keys()
    may_be_data = is_whole_row and len(row.words & sample.numeric_columns) <= len(row.numbers)
    return not row.numbers or (not may_be_data and (len(row.filled) == 1 or _is_prose(sample, row)))


def _is_set_off(sample: Sample, row: Row) -> bool:
    """By an empty line, though some files have one after every row."""
    gaps = [b.line - a.line for a, b in pairwise(sample.rows) if a.line >= row.line]
    return gaps[0] > min(gaps[1:], default=1)


def _header_of_words(sample: Sample, top: list[Row]) -> Row | None:
    # A spreadsheet pads its title to the table's width, so the first cell proves nothing.
    over_values = sample.numeric_columns - {min(sample.typical[0].filled)} or sample.numeric_columns
    worded = [row for row in top if sample.fits(row) and row.words & over_values]
    candidates = [row for row in worded if not row.numbers and _is_prose(sample, row)]
    for upper, lower in pairwise(candidates):
        # The lower may be a row of stray words, unless the upper is plainly a title.
        has_label = sample.layout.columns or (lower.cells[0] and not upper.cells[0])
        is_names = not has_label and len(set(lower.filled.values())) > 1
        is_title = upper.cells[0].count(" ") > 1 or _is_set_off(sample, upper)
        if not (is_names or (sample.extent == 1 and is_title)):
            return upper
    return candidates[-1] if candidates else None


def _named_header(sample: Sample, rows: list[Row]) -> Row | None:
    """The line that holds the names given to --column. A small number is a position."""
    wanted = {name.strip().casefold() for name in sample.layout.columns}
    wanted -= {str(position) for position in range(max(sample.width, 999) + 1) if wanted}
    holding = (row for row in rows if wanted and wanted <= set(map(str.casefold, row.cells)))
    return next(filter(sample.fits, holding), None)


def _short_header(sample: Sample, row: Row) -> Row | None:
    """A line that lacks one name may be R's header, a title, or over numbers cut in two."""
    if len(row.cells) != sample.width - 1:
        raise sample.ragged(row.line, len(row.cells))
    if sample.layout.row_names is not None:
        return row
    below = sample.below(row)
    firsts, line = [one.cells[0] for one in below], sample.source.line(below[0].line)
    is_quoted = line.startswith('"') and not re.search(r'"[-\d.,]+"$', line)
    are_labels = len(set(firsts)) == len(below) and not any(0 in one.numbers for one in below)
    counts = firsts == [str(number + 1) for number in range(max(2, len(below)))]
    is_title = _is_title(sample, row) and not sample.layout.header
    if is_title and _is_set_off(sample, row):
        return None
    has_text = any(one.filled.keys() - one.numbers - {0} for one in below)
    is_uncut = not sample.may_cut_numbers and not (has_text and sample.separator == ",")
    if is_quoted or (is_uncut and (are_labels or (counts and not is_title))):
        return row
    # R's row names all differ, and none is a fraction.
    may_be_ids = len(set(firsts)) == len(below) and all(map(str.isdecimal, firsts))
    may_be_cut = sample.may_be_one_column and sample.may_cut_numbers
    if is_title and not may_be_cut and (not may_be_ids or sample.layout.separator == ","):
        return None
    raise UnusableError(
        f"line {below[0].line} has one column more than line {row.line} has names. Give "
        "--row-names if the first column only names the rows, or --no-row-names if the last lacks "
        f"its name; {IF_ONE_NUMBER if may_be_cut else 'quote any cell that holds the separator'}"
    )


def _are_years(row: Row) -> bool:
    return all(re.fullmatch("(19|20)[0-9][0-9]", row.cells[at]) for at in row.numbers)


def _is_numbered_header(sample: Sample, header: Row | None, data: list[Row]) -> bool:
    """Columns can be named by numbers. Under a header, which may be a title, only years count."""
    row, below, cells = data[0], data[1:], list(data[0].filled.values())
    counts = not header and cells == [str(number) for number in range(len(cells))]
    lacks_row_name = not header and row.cells[0] == "" and all(one.cells[0] for one in below)
    over_fractions = not any(_WHOLE.fullmatch(one) for row in below for one in row.filled.values())
    are_whole = not header and len(cells) > 1 and all(map(_WHOLE.fullmatch, cells))
    # So pandas heads columns that have no names, and it writes every float with a point.
    if counts and (lacks_row_name or (are_whole and over_fractions)):
        return True
    is_under_title = header and [sample.source.line(header.line)] == header.cells and row.words
    years = {row.cells[at] for at in row.numbers if _are_years(row)}
    if not (
        lacks_row_name
        or (counts and (over_fractions or (are_whole and not sample.layout.holds_pairs)))
        or (are_whole and over_fractions and len(below) > 1)
        or (not header and row.words and not sample.has_serial_label(row))
        or (len(years) >= (1 if is_under_title else 2) and not any(map(_are_years, below)))
    ):
        return False
    skip = f"--skip {row.line - 1} " * (row is not sample.rows[0])
    as_data = f"--skip {header.line - 1} --header" if header else f"{skip}--no-header"
    raise UnusableError(
        f"{sample.source.quote(row.line)} could be the header or data; give {skip}--header if it "
        f"is the header, {as_data} if it is data, or --skip {row.line} if it is a title"
    )


def _unasked_start(sample: Sample) -> Start:
    rows = sample.rows
    top = list(takewhile(lambda row: _may_precede_header(sample, row), rows))
    if named := _named_header(sample, rows[: len(top) + 1]):
        return named, sample.below(named)
    header = _header_of_words(sample, top)
    for row, first in pairwise(rows[: len(top) + 1] if header is None else ()):
        if len(row.cells) == row.extent == sample.width - 1 and sample.fits(first):
            header = _short_header(sample, row) if row.words and not row.numbers else None
    below_titles = dropwhile(lambda row: _is_title(sample, row), rows)
    data = sample.below(header) if header else list(below_titles)
    if data[1:] and sample.fits(data[0]) and _is_numbered_header(sample, header, data):
        return data[0], data[1:]
    return header, data


def start_of(sample: Sample) -> Start:
    header, data = None, sample.rows
    if sample.layout.header is None:
        header, data = _unasked_start(sample)
    elif sample.layout.header:
        header, data = data[0], data[1:]
        header = header if sample.fits(header) else _short_header(sample, header)
    if not data:
        raise UnusableError("it holds no numbers below its header")
    # 12,000 and 1 234,5 are not how two numbers are written.
    for row in data if sample.may_be_one_column and sample.may_cut_numbers and not header else ():
        if re.fullmatch(r"[-\d.]+[, ]0\d+|[-\d]+ [\d ]+,\d+", sample.separator.join(row.cells[:9])):
            two = "space" if sample.separator == SPACES else ","
            raise UnusableError(
                f"{sample.source.quote(row.line)} could be one number or two; "
                f"give --separator {two} for two; {IF_ONE_NUMBER}"
            )
    return header, data
