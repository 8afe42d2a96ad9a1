"""Cells of text as numbers, with the decimal and grouping marks that spreadsheets write."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Refusal = Callable[[int, str], Exception]
"""Makes the error for a cell, from its index and what is wrong with it."""

_OTHER_MARK = {".": ",", ",": "."}
# Plain, no-break and thin spaces, and the Swiss apostrophes.
_GROUPING = " \u00a0\u202f\u2009'\u2019"
_MINUS = "\u2212"
_SIGN = f"[-+{_MINUS}]?"
_EITHER_MARK = rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}$"
_CLEAR_MARK = rf"^(?!{_EITHER_MARK}){_SIGN}[\d{_GROUPING}]*[.,]\d[-+\d.,eE]*$"


def _pattern(decimal: str) -> re.Pattern[str]:
    group, point = f"[{_OTHER_MARK[decimal]}{_GROUPING}]", re.escape(decimal)
    plain = rf"(?:\d{{1,400}}(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"
    grouped = rf"[1-9]\d{{0,2}}({group})\d{{3}}(?:\1\d{{3}}){{0,99}}(?:{point}\d*)?"
    return re.compile(rf"{_SIGN}(?:{plain}|{grouped}|inf|infinity|nan)", re.ASCII | re.IGNORECASE)


_NUMBER = {decimal: _pattern(decimal) for decimal in _OTHER_MARK}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def whole_numbers(values: Array) -> Array | None:
    """As integers, if every value is whole and too small to have been rounded on its way here."""
    exact_below = 2.0 ** (np.finfo(values.dtype).nmant + 1)
    whole = np.all((np.abs(values) < exact_below) & (values == np.floor(values)))
    return values.astype(np.int64) if whole else None


def joined(cells: Sequence[str]) -> str:
    """As one text, which takes a tenth of their memory. Each is followed by a newline."""
    text = "\n".join([*cells, ""])
    is_even = text.count("\n") == len(cells)
    return text if is_even else joined([cell.replace("\n", "\\n") for cell in cells])


def _first(pattern: str, parts: Sequence[str]) -> tuple[int, str] | None:
    """The index and the text of the first cell in which it finds something."""
    before = 0
    for part in parts:
        if found := re.search(pattern, part, re.MULTILINE):
            start = part.rfind("\n", 0, found.start()) + 1
            return before + part.count("\n", 0, start), part[start : part.index("\n", start)]
        before += part.count("\n")
    return None


def decimal_mark(parts: Sequence[str], expects_points: Callable[[], bool], refusal: Refusal) -> str:
    """`parts` are from `joined`. The question is asked only if 1.234 could be a thousand."""
    if not any("." in part or "," in part for part in parts):
        return "."
    if clear := _first(_CLEAR_MARK, parts):
        return "." if _NUMBER["."].fullmatch(clear[1]) else ","
    ambiguous = _first(f"^{_EITHER_MARK}", parts)
    if ambiguous and ("," in ambiguous[1] or not expects_points()):
        trouble = f"{ambiguous[1]!r} could have a decimal or a thousands mark"
        raise refusal(ambiguous[0], f"{trouble}; give --decimal . or --decimal ,")
    return "."


def _cells(parts: Sequence[str]) -> Iterator[str]:
    return chain.from_iterable(part.split("\n")[:-1] for part in parts)


def _values(parts: Sequence[str], refusal: Refusal) -> Array:
    """Raises ValueError for a cell that Python does not take for a number."""
    if _first(r"[^-+0-9\n]", parts) is None:
        for dtype in [np.int64] if _first("-0*[1-9]", parts) else [np.int64, np.uint64]:
            with suppress(OverflowError):
                return np.fromiter(map(int, _cells(parts)), dtype)
        index, cell = max(enumerate(_cells(parts)), key=lambda pair: abs(int(pair[1])))
        raise refusal(index, f"{cell[:40]} does not fit in 64 bits")
    values = np.fromiter(map(float, _cells(parts)), np.float64)
    for index, cell in enumerate(_cells(parts)) if np.isinf(values).any() else ():
        if abs(float(cell)) == np.inf and "inf" not in cell.lower():
            raise refusal(index, f"{cell[:40]} is too large for a float")
    whole = whole_numbers(values)
    return values if whole is None else whole


def parse(parts: list[str], decimal: str, refusal: Refusal) -> Array:
    """`parts` are from `joined`, and are rewritten in place to save memory."""
    if decimal == "." and _first(r"[^-+0-9.eE\n]", parts) is None:
        with suppress(ValueError):  # the slow way finds the cell
            return _values(parts, refusal)
    if misfit := _first(rf"(?ai)^(?!{_NUMBER[decimal].pattern}\n).*\n", parts):
        index, cell = misfit
        trouble = "has a different decimal mark" if is_number(cell) else "is not a number"
        raise refusal(index, f"{cell[:40]!r} {trouble}" if cell else "the cell is empty")
    plain = str.maketrans(decimal + _MINUS, ".-", _GROUPING + _OTHER_MARK[decimal])
    for index, part in enumerate(parts):
        parts[index] = part.translate(plain)
    return _values(parts, refusal)
