"""Arrays on the host. Each kernel takes them to a GPU and back, or to the simulator."""

import ctypes
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warpladder._arrays.building import gpu_library
from warpladder._arrays.building.host_arrays import HostArray
from warpladder._arrays.elements import ELEMENTS, bits_of
from warpladder._arrays.forms import View
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.place import Place, Views
from warpladder._arrays.plans import Plan
from warpladder._system import cuda
from warpladder._system.machine import why_no_gpu

MOST_IN_SIMULATOR = 2**23

chosen_gpu = ContextVar("chosen_gpu", default=0)


@cache
def why_simulated() -> str | None:
    if (why := why_no_gpu(0)) == cuda.AFTER_FORK:
        raise RuntimeError(why)
    return why


def _bits(view: View) -> NDArray[Any]:
    low, high = view.form.reach
    memory = (ctypes.c_char * (high - low)).from_address(view.address + low)
    strides = [stride * ELEMENTS[view.form.dtype].size for stride in view.form.strides]
    return np.ndarray(view.form.shape, bits_of(view.form.dtype), memoryview(memory), -low, strides)


def elements_of(view: View) -> NDArray[Any]:
    return _bits(view).view(view.form.dtype)


def _host_array(view: View | None, *, is_result: bool) -> HostArray:
    if view is None:
        return HostArray()
    low, high = view.form.reach
    has_gaps = high - low > view.form.size * ELEMENTS[view.form.dtype].size
    return HostArray(view.address + low, high - low, -low, has_gaps or not is_result, is_result)


class HostPlace(Place):
    def plan(self, operation: Operation, views: Views, *options: object) -> Plan:
        plan = super().plan(operation, views, *options)
        if operation.check_on_host:
            operation.check_on_host(*views)
        return plan

    def _memory(self, size: int) -> tuple[int, object]:
        memory = np.empty(size, np.uint8)
        return memory.ctypes.data, memory

    def _copy(self, source: View, target: View) -> None:
        np.copyto(_bits(target), _bits(source))

    def _read(self, address: int, size: int) -> bytes:
        return ctypes.string_at(address, size)

    def _require_room(self, elements: int) -> None:
        super()._require_room(elements)
        if elements > MOST_IN_SIMULATOR and (why := why_simulated()):
            raise ValueError(
                f"an array has {elements:,} elements, and the simulator takes at most "
                f"{MOST_IN_SIMULATOR:,}. It is used because {why}"
            )

    def _launch(self, plan: Plan, views: Views) -> None:
        arrays = [_host_array(one, is_result=n >= len(plan.gathers)) for n, one in enumerate(views)]
        words = bytes(8 * len(views)) + plan.words
        if why_simulated():
            from warpladder._arrays.building import simulated

            simulated.call(plan, words, arrays)
        else:
            library = gpu_library.load(plan.kernel, chosen_gpu.get())
            with cuda.OnDevice(chosen_gpu.get()):
                library.call_on_host(plan, words, arrays)
