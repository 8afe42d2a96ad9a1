"""The argument `dtype`: the type to which a kernel converts each element as it loads it."""

from typing import Any

from warpladder._arrays.elements import ELEMENTS, FLOATS, INTEGERS


def name_of(dtype: Any) -> str | None:
    """Of PyTorch's dtype, or of whatever `numpy.dtype` takes."""
    if dtype is None or (type(dtype) is str and dtype in ELEMENTS):
        return dtype
    if (name := str(dtype)).startswith("torch."):
        return name.removeprefix("torch.")
    import numpy as np

    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        raise TypeError(f"dtype must be one of NumPy's or PyTorch's, not {dtype!r}") from None


def result_type(given: str, dtype: str | None, usual: str, *, floats_only: bool = False) -> str:
    """`given` is the input's type, and `usual` the result's if there is no `dtype`.

    Half precision is worked out in float32, so an element that it does not hold would never be
    rounded to it, as NumPy's is. A float that is too large for an integer has no defined value.
    """
    if dtype is None or dtype == usual:
        return usual
    choices = [
        *(() if floats_only or given in FLOATS else INTEGERS),
        *(one for one in FLOATS if ELEMENTS[one].size > 2 or ELEMENTS[given].size == 1),
    ]
    if dtype not in choices:
        listed = ", ".join(one for one in ELEMENTS if one in choices or one == usual)
        raise TypeError(f"for x of {given}, dtype must be one of {listed}, not {dtype}")
    return dtype
