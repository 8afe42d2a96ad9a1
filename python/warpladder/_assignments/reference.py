"""Learns from `reference` which arguments are inputs and which outputs, and what is right."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from warpladder._assignments.arguments import Argument, Array, Layout, Role

SCRATCH = "scratch"
"""The name of an argument that is neither."""

Tolerance = float | tuple[float, float] | None
Reference = Callable[..., object]

_USUAL_TOLERANCE = {"f64": 1e-10, "f32": 1e-4, "f16": 2**-8, "bf16": 2**-5}


def own_copy(name: str, value: Any) -> Any:
    """Dense, and safe from a later case that reuses it. Of scratch memory, only the size counts."""
    if not isinstance(value, np.ndarray):
        return value
    if name == SCRATCH:
        return np.broadcast_to(np.zeros((), value.dtype), value.shape)
    return np.array(value, order="C", ndmin=1)


def _bits(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


def _garbage_like(array: Array) -> Array:
    """As in common/harness/runtime.hpp: NaN for floats, and for integers about -2^31."""
    byte = 0x80 if array.dtype.kind in "iub" else 0xFF
    return np.full(array.nbytes, byte, "u1").view(array.dtype).reshape(array.shape)


def _after(reference: Reference, values: Sequence[Any], spoilt: Collection[int] = ()) -> list[Any]:
    copies = [
        one.copy() if isinstance(one, np.ndarray) and one.flags.writeable else one for one in values
    ]
    for place in spoilt:
        copies[place] = _garbage_like(values[place])
    reference(*copies)
    return copies


def _written(
    reference: Reference, values: Sequence[Any], right: dict[int, Array], places: Collection[int]
) -> dict[int, Array] | None:
    """For each of those arrays, the elements that are overwritten. None if any of them is read.

    An array is not read if garbage in it leads to the same results.
    """
    with suppress(Exception):
        got, written = _after(reference, values, places), {}
        for place, wanted in right.items():
            same = _bits(got[place]) == _bits(wanted)
            if place in places:
                written[place] = same
                untouched = _bits(got[place]) == _bits(_garbage_like(wanted))
                same = same | (untouched & (_bits(wanted) == _bits(values[place])))
            if not same.all():
                return None
        return written
    return None


def _tolerance(code: str, right: Array, given: Tolerance) -> tuple[float, float]:
    """One number is also a share of the array's usual size, so that values near zero can pass."""
    if code not in _USUAL_TOLERANCE:
        return 0, 0
    if isinstance(given, tuple):
        return given
    share = _USUAL_TOLERANCE[code] if given is None else given
    sizes = np.abs(right[np.isfinite(right)].astype(np.float64 if code == "f64" else np.float32))
    return share, share * float(np.median(sizes[:: 1 + sizes.size // 4096])) if sizes.size else 0


def judged(
    reference: Reference, layouts: Sequence[Layout], values: Sequence[Any], tolerance: Tolerance
) -> list[Argument]:
    after = _after(reference, values)
    arrays = (at for at, one in enumerate(layouts) if one.shape is not None and one.name != SCRATCH)
    changed = {at: bool((_bits(after[at]) != _bits(values[at])).any()) for at in arrays}
    # An output that starts as zeros may rightly end so.
    right = {at: after[at] for at in changed if changed[at] or not _bits(values[at]).any()}
    written = _written(reference, values, right, right)
    if written is None:
        each = (_written(reference, values, right, [at]) or {} for at in right)
        written = {at: places for found in each for at, places in found.items()}

    def argument(at: int, layout: Layout) -> Argument:
        if at not in changed:
            return Argument.unfilled(layout)
        given, is_output = values[at], at in written and written[at].any()
        if not (is_output or changed[at]):
            return Argument(layout, Role.INPUT, given)
        places = written[at] if is_output else np.ones(given.shape, bool)
        allowed = _tolerance(layout.type, right[at][places], tolerance)
        if is_output:
            given = np.where(places, _bits(_garbage_like(given)), _bits(given)).view(given.dtype)
        role, size = Role.OUTPUT if is_output else Role.UPDATED, int(places.sum()) * given.itemsize
        return Argument(layout, role, given, right[at], allowed, size)

    return [argument(*pair) for pair in enumerate(layouts)]
