"""Which columns hold the numbers."""

import re
from collections.abc import Sequence
from itertools import takewhile

from warpladder._commands.apply.text.sample import Row, Sample
from warpladder._system.errors import UnusableError

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")


def _index(wanted: str, names: Sequence[str], width: int) -> int:
    matches = [at for at, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
    if len(matches) == 1:
        return matches[0]
    if not matches and re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    named = f", or one of {', '.join(repr(name[:40]) for name in names[:20])}" if names else ""
    trouble = "names several columns" if matches else "is not a column"
    raise UnusableError(f"{wanted!r} {trouble}; give a number from 1 to {width}{named}")


def columns_of(sample: Sample, header: Row | None, rows: list[Row]) -> tuple[list[int], list[int]]:
    """Those to read, and the others that are filled, which hold labels."""
    layout, names = sample.layout, header.cells if header else []
    if header and not sample.fits(header) and layout.row_names is not False:
        names = ["", *names]
    whole_rows = [row.cells for row in rows if len(row.cells) == sample.width]
    filled = [at for at, cells in enumerate(zip(*whole_rows, strict=True)) if any(cells)]
    if layout.columns:
        values = [_index(wanted, names, sample.width) for wanted in layout.columns]
        return values, [at for at in filled if at not in values]

    # pandas and R save the rows' names as first columns that have no name themselves.
    unnamed = takewhile(lambda at: at < len(names) and _UNNAMED.fullmatch(names[at]), filled)
    labels = list(unnamed) if layout.row_names is None else filled[: layout.row_names]
    if not (values := filled[len(labels) :]):
        raise UnusableError("it holds no column beside the rows' names")
    for at in sorted(sample.typical[0].words.difference(labels, *(row.numbers for row in rows))):
        raise UnusableError(f"column {at + 1} holds text; choose those with numbers with --column")
    return values, labels
