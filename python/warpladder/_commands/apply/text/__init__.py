"""CSV, TSV and plain columns, as people, spreadsheets, R and pandas save them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.text import summaries
from warpladder._commands.apply.text.body import read_body
from warpladder._commands.apply.text.columns import columns_of
from warpladder._commands.apply.text.header import start_of
from warpladder._commands.apply.text.layout import Layout
from warpladder._commands.apply.text.sample import sample_of
from warpladder._commands.apply.text.source import Source
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural


def read_table(path: Path, layout: Layout, note: Callable[[str], None]) -> Array:
    """Always has two dimensions."""
    sample = sample_of(source := Source(path, layout))
    if not sample.rows:
        note("it holds no rows")
        return np.zeros((0, 0), np.int64)
    if not sample.typical:
        raise UnusableError(f"it holds no numbers, from {source.quote(sample.rows[0].line)} on")
    header, rows = start = start_of(sample)
    chosen, labelled = columns_of(sample, header, rows)
    values, lines, labels = read_body(sample, start, chosen, labelled)

    if header:
        note(f"took {source.quote(header.line)} as the header")
    elif rows[0].cells in (["0"], ["0", "1"]) and layout.header is None:
        note(f"took line {lines[0]} as data; if it only numbers the columns, give --header")
    if others := lines[-1] - len(lines) - bool(header):
        note(f"left out {plural(others, 'line')} with no row: titles, comments or empty lines")
    if labelled and not layout.columns:
        note("left out the first column, which only names the rows; --no-row-names keeps it")
    if layout.all_rows or not labelled:
        return values
    with np.errstate(all="ignore"):
        found = summaries.by_label(values, labels)
        if found == [len(values) - 1] and summaries.is_close(values[-1], values[:-1].sum(0, float)):
            note(f"left out {source.quote(lines[-1])} which is the total of the others")
            return values[:-1]
        found = found or summaries.by_numbers(values, lambda row: source.line(lines[row]))
    if not found:
        return values
    raise UnusableError(
        f"{source.quote(lines[found[0]])} could be data or a summary of other rows; give "
        f"--all-rows if it is data, or --skip-lines {','.join(str(lines[row]) for row in found)} "
        "to leave it out, with any others like it"
    )
