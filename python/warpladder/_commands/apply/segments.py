"""The problems that cut the first axis into segments, at offsets from a second file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import warpladder as wl
from warpladder._arrays.operations.segments import require_usable_offsets
from warpladder._commands.apply import files
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.numbers import Array, whole_numbers
from warpladder._commands.apply.request import Request
from warpladder._commands.apply.text.layout import Layout
from warpladder._commands.apply.widening import addable, as_numbers
from warpladder._system.errors import UnusableError
from warpladder._views.wording import plural


def _is_text(path: Path) -> bool:
    return path.suffix.lower() not in (".npy", *files.IMAGE_SUFFIXES)


def read(request: Request, most_values: int) -> list[Input]:
    """The flags are for one file: a --skip for the values' title must not drop an offset."""
    values, offsets = request.paths
    if not _is_text(values):
        return [
            files.read(values, Layout(), most_values),
            files.read(offsets, request.layout, most_values),
        ]
    source = files.read(values, request.layout, most_values)
    try:
        return [source, files.read(offsets, Layout(), most_values)]
    except UnusableError as error:
        if "--" not in str(error):
            raise
        raise UnusableError(
            f"{error}. Here such flags are for {values}, so save the offsets as one plain column"
        ) from error


def _offsets_in(source: Input) -> Array:
    values = source.values
    if values.size == 0 or values.size != max(values.shape):
        raise UnusableError(f"the offsets must be one column or one row, but {source}")
    whole = whole_numbers(values) if values.dtype.kind == "f" else values
    if whole is None or whole.dtype == bool:
        raise UnusableError(f"{source.path}: offsets must be exact whole numbers")
    return whole.ravel()


def solve(request: Request, source: Input, cuts: Input) -> Array:
    offsets = _offsets_in(cuts)
    if source.is_text and len(source.values) == 1 < offsets[-1]:
        note(f"{source.path} has one row, so that is what the offsets cut.")
        source = replace(source, values=source.values[0])
    length = len(source.values)
    try:
        require_usable_offsets(offsets, length)
    except ValueError as error:
        raise UnusableError(f"{cuts.path}: {error}") from error
    if outside := length - int(offsets[-1]) + int(offsets[0]):
        note(
            f"{cuts.path}: the offsets run from {offsets[0]} to {offsets[-1]}, which leaves "
            f"{plural(outside, 'row')} in no segment; to take all, start at 0 and end at {length}."
        )
    if empty := int(np.sum(offsets[1:] == offsets[:-1])):
        note(f"{cuts.path}: found {plural(empty, 'empty segment')}.")

    name = request.problem.replace("scan", "cumsum")
    adds = name in ("segment_sum", "segment_cumsum")
    values = addable(source) if adds else as_numbers(source)
    if name == "segment_mean" and values.dtype == np.float16:
        values = values.astype(np.float32)
    result = getattr(wl, name)(values, offsets.astype(np.int64))
    return np.ascontiguousarray(result, np.int64 if adds and result.dtype.kind == "u" else None)
