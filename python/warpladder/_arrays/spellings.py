"""PyTorch's names for NumPy's arguments: `dim` for `axis`, and `keepdim` for `keepdims`.

A function lists both, as in `axis: int = LAST, *, dim: int | None = None`, and reads
`either(axis, dim)`. A decorator would hide `dim` from type checkers, and slow every call.
"""

from typing import Any


class _Default:
    """Stands for a value, so that it can be told from the same value given by the caller."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)


LAST: Any = _Default(-1)
NONE: Any = _Default(None)
FALSE: Any = _Default(False)
ZERO: Any = _Default(0)


def either(numpys: Any, pytorchs: Any, names: str = "axis or dim") -> Any:
    if type(numpys) is _Default:
        if pytorchs is None:
            return numpys.value
        # PyTorch takes a list of axes, which NumPy refuses.
        return tuple(pytorchs) if type(pytorchs) is list else pytorchs
    if pytorchs is not None:
        raise TypeError(f"pass {names}, not both")
    return numpys


def keeps(keepdims: Any, keepdim: Any) -> bool:
    if keepdims is FALSE:
        return bool(keepdim)
    return bool(either(keepdims, keepdim, "keepdims or keepdim"))
