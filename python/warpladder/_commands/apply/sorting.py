"""The problems that put values in order."""

from dataclasses import replace

import numpy as np

import warpladder as wl
from warpladder._commands.apply.files import Input, note
from warpladder._commands.apply.lines import axis_of
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.request import Request
from warpladder._system.errors import UnusableError


def sort(request: Request, source: Input) -> Array:
    """Gives the sorted values, or for argsort their indices."""
    function, axis = getattr(wl, request.problem), axis_of(source, request.axis)
    return np.ascontiguousarray(function(source.values, axis, descending=request.descending))


def sort_pairs(request: Request, *inputs: Input) -> Array:
    """The values in the order of their keys; or of a table of two columns, both."""
    keys, values = inputs[0], inputs[-1]
    if len(inputs) == 1:
        if keys.values.shape[1:] != (2,):
            raise UnusableError(
                f"one file must have two columns, keys and values, but {keys}; "
                "choose them with --column, or give a second file"
            )
        note(f"{keys.path}: the first column is taken as the keys, and the second as the values.")
        keys, values = (replace(keys, values=column) for column in keys.values.T)
    if np.squeeze(keys.values).shape != np.squeeze(values.values).shape:
        raise UnusableError(f"each key needs one value, but {keys} and {values}")
    pair = wl.sort_pairs(
        keys.values,
        values.values.reshape(keys.values.shape),
        axis_of(keys, request.axis),
        descending=bool(request.descending),
    )
    return np.column_stack(pair) if len(inputs) == 1 else pair[1].reshape(values.values.shape)


def unique(request: Request, source: Input) -> tuple[Array, dict[str, Array]]:
    """With --counts, records: a count is no float, and a large integer is none either."""
    values, counts = wl.unique(source.values, return_counts=True)
    result = values
    if request.counts:
        result = np.empty(len(values), [("value", values.dtype), ("count", counts.dtype)])
        result["value"], result["count"] = values, counts
    return result, {"values": values, "counts": counts}
