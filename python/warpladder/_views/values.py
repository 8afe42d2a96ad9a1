"""A wrong result as text: its inputs, and its outputs beside the right ones.

The values come as common/harness/cases/exhibit.cpp writes them, and docs/course/exercises.md
describes. Brackets mark the wrong ones, so the marks need no colour.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any

from warpladder._views.wording import plural

Array = Mapping[str, Any]
Values = Mapping[str, Sequence[Array]]

_UNSET = "unset"
_GAP = "..."
_SIZE_MAX = 2**64 - 1
_SEEN_AT_A_GLANCE = 16
_APART = " " * 4
_INDENT = " " * 2


def _number(value: float | str | None) -> str:
    if value is None:
        return _UNSET
    if value == _SIZE_MAX:
        return "SIZE_MAX"
    return str(value).lower().removesuffix(".0")


def _cells(array: Array, key: str) -> list[list[str]]:
    """Each cell has room for its brackets, so that the digits stay in line."""
    marks = array.get("wrong") if key == "values" else None
    return [
        [
            f"[{_number(value)}]" if marks and marks[row][column] else f" {_number(value)} "
            for column, value in enumerate(values)
        ]
        for row, values in enumerate(array[key])
    ]


def _named_cells(array: Array) -> Iterator[tuple[str, list[list[str]]]]:
    if "expected" not in array:
        yield array["name"], _cells(array, "values")
        return
    yield f"your {array['name']}", _cells(array, "values")
    yield f"right {array['name']}", _cells(array, "expected")


def _with_gaps(indices: Sequence[int], length: int) -> list[int | None]:
    """The places in `indices`, with None wherever some of the array is left out."""
    places: list[int | None] = []
    for at, (before, index) in enumerate(zip([-1, *indices], [*indices, length], strict=True)):
        places += [None] * (index > before + 1) + [at] * (at < len(indices))
    return places


def _in_bands(rows: Sequence[Sequence[str]], width: int) -> Iterator[list[str]]:
    """A table, cut into parts that fit. Each repeats the labels in the first column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    bands: list[list[int]] = [[]]
    for column in range(1, len(widths)):
        used = widths[0] + sum(widths[one] for one in (*bands[-1], column))
        if bands[-1] and used > width and rows[0][column].strip() != _GAP:
            bands.append([])
        bands[-1].append(column)
    for band in bands:
        yield [
            row[0].ljust(widths[0]) + "".join(row[one].rjust(widths[one]) for one in band)
            for row in rows
        ]


def _axis(array: Array) -> tuple[str, Sequence[int], int] | None:
    """Of an array that is one line: what its places are called, those shown, and how many."""
    rows, columns = [1, *array["shape"]][-2:]
    if rows == 1:
        name = array["counted_by"] if len(array["shape"]) == 1 else "column"
        return name, array["columns"], columns
    return ("row", array["rows"], rows) if columns == 1 else None


def _lines(arrays: Sequence[Array], width: int) -> Iterator[list[str]]:
    """Arrays that are one line each, and have their places in common."""
    name, indices, length = _axis(arrays[0]) or ("", (), 0)
    places = _with_gaps(indices, length)
    rows = [[f"{name} ", *(f" {_GAP} " if at is None else f" {indices[at]} " for at in places)]]
    for array in arrays:
        for label, cells in _named_cells(array):
            line = [cell for row in cells for cell in row]
            rows.append([f"{label} ", *("" if at is None else line[at] for at in places)])
    return _in_bands(rows, width)


def _matrices(arrays: Sequence[Array], width: int) -> Iterator[list[str]]:
    """Side by side where they fit."""
    blocks: list[list[str]] = []
    for array in arrays:
        rows, columns = array["rows"], array["columns"]
        down, across = map(_with_gaps, (rows, columns), array["shape"])
        for label, cells in _named_cells(array):
            table = [
                ["column ", *(f" {_GAP} " if at is None else f" {columns[at]} " for at in across)]
            ]
            for row in down:
                line = ["" if row is None or at is None else cells[row][at] for at in across]
                table.append([_GAP if row is None else f"row {rows[row]} ", *line])
            blocks += ([label, *band] for band in _in_bands(table, width))
    widths = [max(map(len, block)) for block in blocks]
    if sum(widths) + len(_APART) * (len(blocks) - 1) > width:
        yield from blocks
        return
    yield [_APART.join(map(str.ljust, row, widths)) for row in zip_longest(*blocks, fillvalue="")]


def _numbers(inputs: Sequence[Array], outputs: Sequence[Array]) -> Iterator[list[str]]:
    if inputs:
        yield [", ".join(f"{one['name']} = {_number(one['values'][0][0])}" for one in inputs)]
    if outputs:
        rows = [["", " yours ", " right "]]
        for one in outputs:
            rows.append([f"{one['name']} ", *(cells[0][0] for _, cells in _named_cells(one))])
        yield from _in_bands(rows, width=1000)


def place_text(array: Array) -> str:
    """Names an output's first wrong value, such as `output[3][5]`."""
    return f"{array['name']}{''.join(f'[{index}]' for index in array['first_wrong'])}"


def first_wrong(values: Values) -> Array:
    return next(one for one in values["outputs"] if one["wrong_count"])


def legend(values: Values) -> str:
    outputs = values["outputs"]
    sentences = ["Wrong values are in [brackets]."]
    for one in outputs:
        if one["wrong_count"] and math.prod(one["shape"]) > _SEEN_AT_A_GLANCE:
            wrong, count = one["wrong_count"], plural(math.prod(one["shape"]), "value")
            verb = "is wrong:" if wrong == 1 else "are wrong, and the first is"
            sentences.append(f"{wrong:,} of the {count} {verb} {place_text(one)}.")
    pairs = [
        cell
        for one in outputs
        for row in zip(one["values"], one["expected"], one["wrong"], strict=True)
        for cell in zip(*row, strict=True)
    ]
    if any(None in (got, right) for got, right, _ in pairs):
        sentences.append(f'"{_UNSET}" is the garbage that the check puts there before each call.')
    if any(got != right and None not in (got, right) and not wrong for got, right, wrong in pairs):
        sentences.append("Differences that are not marked are within what rounding allows.")
    return " ".join(sentences)


def tables_of(values: Values, width: int) -> list[str]:
    """As lines, with an empty one after each table."""
    inputs, outputs, room = values["inputs"], values["outputs"], width - len(_INDENT)
    arrays = [one for one in (*inputs, *outputs) if one["shape"]]
    given, results = ([one for one in some if not one["shape"]] for some in (inputs, outputs))
    blocks = [*_numbers(given, [])]
    blocks += [[f"{one['name']} is empty"] for one in arrays if 0 in one["shape"]]
    for axis, group in groupby((one for one in arrays if 0 not in one["shape"]), _axis):
        blocks += (_lines if axis else _matrices)(list(group), room)
    blocks += _numbers([], results)
    return [(_INDENT + line).rstrip() for block in blocks for line in (*block, "")]
