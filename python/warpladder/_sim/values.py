"""Reads the values in a trace. hooks/layouts.py describes their layouts."""

import math
import struct
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

Number = int | float | str

_TYPES = {
    **{"f": ("f32", "f"), "d": ("f64", "d"), "h": ("f16", "e"), "b": ("bf16", "H")},
    **{"c": ("i8", "b"), "s": ("i16", "h"), "i": ("i32", "i"), "l": ("i64", "q")},
    **{"C": ("u8", "B"), "S": ("u16", "H"), "I": ("u32", "I"), "L": ("u64", "Q")},
    **{"1": ("int8", "B"), "2": ("int16", "h"), "4": ("int32", "i"), "8": ("int64", "q")},
    "p": ("b64", "Q"),
}
_BITS = {1: ("b8", "B"), 2: ("b16", "H"), 4: ("b32", "I")}


class Field(NamedTuple):
    offset: int
    type: str
    """Such as f32 or u8. The sign of an int32 is not known, and b32 is only a part of a number."""
    code: str
    """As for `struct`."""


@cache
def fields_of(layout: str) -> tuple[Field, ...]:
    """The numbers in one lane's value."""
    fields, at = [], 0
    while at < len(layout):
        letter = layout[at]
        run = len(layout) - at - len(layout[at:].lstrip(letter))
        name, code = _TYPES.get(letter, ("", "x"))
        size = struct.calcsize(f"<{code}")
        if letter != "x" and (not name or run < size or at % size):
            size = max(one for one in _BITS if one <= run and at % one == 0)
            name, code = _BITS[size]
        if name:
            fields.append(Field(at, name, code))
        at += size
    return tuple(fields)


def _number(data: bytes, field: Field) -> Number:
    (value,) = struct.unpack_from(f"<{field.code}", data, field.offset)
    if field.type == "bf16":
        (value,) = struct.unpack("<f", struct.pack("<I", value << 16))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value  # type: ignore[no-any-return]


def _of_lanes(layout: str, data: str) -> list[Number | list[Number]]:
    raw, width = bytes.fromhex(data), len(layout)
    lanes = (
        [_number(raw[at : at + width], field) for field in fields_of(layout)]
        for at in range(0, len(raw), width)
    )
    return [numbers[0] if len(numbers) == 1 else numbers for numbers in lanes]


def with_values(step: Mapping[str, Any]) -> dict[str, Any]:
    """A step of the simulator's report, as docs/reference/simulator.md describes it."""
    hidden = ("layout", "data", "data_before", "moment", "followed")
    shown = {key: value for key, value in step.items() if key not in hidden}
    if layout := step.get("layout"):
        shown["types"] = [field.type for field in fields_of(layout)]
        shown["values"] = _of_lanes(layout, step["data"])
        if "data_before" in step:
            shown["old_values"] = _of_lanes(layout, step["data_before"])
        if "sources" in step:
            offered = dict(zip(step["lanes"], shown["values"], strict=True))
            shown["received"] = [offered.get(source) for source in step["sources"]]
    return shown
