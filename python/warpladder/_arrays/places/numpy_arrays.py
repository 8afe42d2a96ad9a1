"""NumPy's arrays, and whatever else it can read."""

from functools import cache
from typing import Any

import numpy as np

from warpladder._arrays.checks import kind_of
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, View
from warpladder._arrays.places.host import HostPlace
from warpladder._arrays.places.place import is_on_gpu


@cache
def _name_of(dtype: np.dtype[Any]) -> str:
    """NumPy takes microseconds to work it out."""
    return dtype.name


def form_of(array: Any) -> Form:
    """Of a NumPy or a CuPy array."""
    each = max(array.itemsize, 1)
    return Form(_name_of(array.dtype), array.shape, tuple(step // each for step in array.strides))


def _is_plain(array: Any) -> bool:
    in_step = all(stride % max(array.itemsize, 1) == 0 for stride in array.strides)
    return in_step and bool(array.dtype.isnative and array.flags.aligned)


class NumpyPlace(HostPlace):
    def _view(self, name: str, array: Any) -> View:
        if is_on_gpu(array):
            raise ValueError(f"{name} is on a GPU, and the first array is on the host")
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be lost")
        array = np.asarray(array)
        if not _is_plain(array):
            array = array.astype(array.dtype.newbyteorder("="))
        return View(array.ctypes.data, form_of(array), array, array.flags.writeable)

    def _view_of_out(self, out: Any) -> View:
        if not isinstance(out, np.ndarray) and not is_on_gpu(out):
            raise TypeError(f"out must be a numpy.ndarray, not a {kind_of(out)}")
        view = self._view("out", out)
        if not _is_plain(out):
            raise ValueError("out must be aligned, and in this machine's byte order")
        return view

    def _empty(self, form: Form) -> Any:
        order = form.order
        if order == tuple(sorted(order)):
            return np.empty(form.shape, form.dtype)
        strides = [stride * ELEMENTS[form.dtype].size for stride in form.strides]
        return np.ndarray(form.shape, form.dtype, strides=strides)

    def _finish(self, result: Any, *, is_out: bool) -> Any:
        return result if is_out or result.ndim > 0 else result[()]
