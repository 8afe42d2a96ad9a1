"""The arrays in a call, such as `f32[4096]`, and the types of their elements."""

import math
import re
from dataclasses import dataclass

from warpladder._system.errors import UnusableError

SPELLINGS = {
    "f32": ("float",),
    "f64": ("double",),
    "f16": ("__half", "half"),
    "bf16": ("__nv_bfloat16", "nv_bfloat16"),
    "bool": ("bool",),
    "i8": ("int8_t", "char", "signed char"),
    "u8": ("uint8_t", "unsigned char"),
    "i16": ("short", "int16_t"),
    "u16": ("unsigned short", "uint16_t"),
    "i32": ("int", "int32_t"),
    "u32": ("unsigned", "unsigned int", "uint", "uint32_t"),
    "i64": ("int64_t", "long", "long long", "long int", "long long int"),
    "u64": ("uint64_t", "size_t", "unsigned long", "unsigned long long", "unsigned long long int"),
}
"""In C++. The first is taken, unless the function's parameter has another."""

ARRAY = re.compile(
    r"\b(?P<type>[a-z]+\d+|bool)\s*\[(?P<sides>[^]]*)]"
    r"(?:\s*=\s*(?P<value>-?[\d.]+(?:e-?\d+)?)|\s*<\s*(?P<below>\d+))?"
)
_MOST_ELEMENTS = 1 << 30
_USUAL_BELOW = {"bool": 2, "u8": 256, "f32": 1, "f64": 1, "f16": 1, "bf16": 1}


def code_of(cpp_type: str) -> str | None:
    bare = cpp_type.removeprefix("std::")
    return next((code for code, spellings in SPELLINGS.items() if bare in spellings), None)


@dataclass(frozen=True)
class Array:
    type: str
    count: int
    low: float
    width: float
    """Its values lie from `low` up to `low + width`."""


def array_of(found: re.Match[str]) -> Array:
    code, sides = found["type"], re.split(r"[*x,]", found["sides"].replace(" ", ""))
    if code not in SPELLINGS:
        raise UnusableError(
            f"--call: there is no type {code}; the types are {', '.join(SPELLINGS)}"
        )
    if not all(re.fullmatch(r"[0-9]{1,12}", side) for side in sides):
        raise UnusableError(f"--call: {found[0]} needs a size such as 4096 or 64*64")
    if (count := math.prod(map(int, sides))) > _MOST_ELEMENTS:
        raise UnusableError(f"--call: {found[0]} has more than {_MOST_ELEMENTS:,} elements")
    try:
        if found["value"]:
            return Array(code, count, float(found["value"]), 0)
    except ValueError:
        raise UnusableError(f"--call: {found['value']} is no number") from None
    return Array(code, count, 0, int(found["below"] or _USUAL_BELOW.get(code, 100)))
