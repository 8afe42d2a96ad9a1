"""CuPy's arrays, on its current stream."""

from typing import Any

import cupy

from warpladder._arrays.checks import kind_of
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, View
from warpladder._arrays.places.gpu import GpuPlace
from warpladder._arrays.places.numpy_arrays import form_of
from warpladder._system import cuda


class CupyPlace(GpuPlace):
    def __init__(self, _: str, first: Any) -> None:
        device = first.device.id
        super().__init__(device, cupy.cuda.get_current_stream(device).ptr)

    def _view(self, name: str, array: Any) -> View:
        if not isinstance(array, cupy.ndarray):
            raise TypeError(f"{name} must be a cupy.ndarray, as the first is, not {kind_of(array)}")
        if array.device.id != self.device:
            raise ValueError(f"{name} is on GPU {array.device.id}, and the first on {self.device}")
        if any(number % array.itemsize for number in (array.data.ptr, *array.strides)):
            raise ValueError(f"{name} is not aligned to its elements")
        return View(array.data.ptr, form_of(array), array)

    def _scratch_for_one_call(self, size: int) -> tuple[int, object]:
        """CuPy's pool would lend it again while a graph, or a destroyed stream, still uses it."""
        memory = cupy.cuda.malloc_async(size)
        return memory.ptr, memory

    def _memory(self, size: int) -> tuple[int, object]:
        if cuda.is_capturing(self.stream):
            return self._scratch_for_one_call(size)
        memory = cupy.cuda.alloc(size)
        return memory.ptr, memory

    def _empty(self, form: Form) -> Any:
        strides = tuple(stride * ELEMENTS[form.dtype].size for stride in form.strides)
        return cupy.ndarray(form.shape, form.dtype, cupy.cuda.alloc(form.reach[1]), strides)

    def _new(self, form: Form) -> tuple[Any, View]:
        result = self._empty(form)
        return result, View(result.data.ptr, form, result)
