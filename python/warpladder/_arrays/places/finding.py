"""Which place an array is in. A framework's module is loaded with the first of its arrays."""

import sys
from collections.abc import Callable
from typing import Any

from warpladder._arrays.places.place import Place, is_on_gpu

_FINDERS: dict[type, Callable[[str, Any], Place]] = {}


def _is_of(array: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(array, getattr(sys.modules[module], name))


def _find_other(name: str, array: object) -> Place:
    if is_on_gpu(array):
        from warpladder._arrays.places.dlpack import DlpackPlace

        return DlpackPlace(name, array)
    from warpladder._arrays.places.numpy_arrays import NumpyPlace

    return NumpyPlace()


def _finder_for(array: object) -> Callable[[str, Any], Place]:
    if _is_of(array, "torch", "Tensor"):
        from warpladder._arrays.places.tensors import find_for_tensor

        return find_for_tensor
    if _is_of(array, "cupy", "ndarray"):
        from warpladder._arrays.places.cupy_arrays import CupyPlace

        return CupyPlace
    return _find_other


def place_of(name: str, array: object) -> Place:
    if array is None:
        raise TypeError(f"{name} must be an array, not None")
    if (finder := _FINDERS.get(type(array))) is None:
        finder = _FINDERS[type(array)] = _finder_for(array)
    return finder(name, array)
