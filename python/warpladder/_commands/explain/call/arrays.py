"""The arrays in a call, such as `f32[4096]`, and the types of their elements."""

import math
import re
from dataclasses import dataclass

from warpladder._sim.spellings import SPELLINGS
from warpladder._system.errors import UnusableError

ARRAY = re.compile(
    r"\b(?P<type>[a-z]+\d+|bool)\s*\[(?P<sides>[^]]*)]"
    r"(?:\s*=\s*(?P<value>-?[\d.]+(?:e-?\d+)?)|\s*<\s*(?P<below>\d+))?"
)
_MOST_ELEMENTS = 1 << 30
_USUAL_BELOW = {"bool": 2, "u8": 256, "f32": 1, "f64": 1, "f16": 1, "bf16": 1}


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
