"""PyTorch's tensors: on its current stream, or on the host."""

import operator
import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import torch

from warpladder._arrays import tracing
from warpladder._arrays.building import gpu_library
from warpladder._arrays.checks import kind_of
from warpladder._arrays.elements import EVERY
from warpladder._arrays.forms import Form, View
from warpladder._arrays.operation import Operation
from warpladder._arrays.places import repeats, scratch
from warpladder._arrays.places.gpu import GpuPlace
from warpladder._arrays.places.host import HostPlace
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Plan

_NAMES = {getattr(torch, name, None): name for name in EVERY}
_PLAIN = (torch.Tensor, torch.nn.Parameter)
_is_transformed = torch._C._functorch.is_functorch_wrapped_tensor


def _stands_for_another(tensor: torch.Tensor) -> bool:
    kind = type(tensor)
    if kind not in _PLAIN and kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return True
    return bool(_is_transformed(tensor) or torch._is_functional_tensor(tensor))


def _guard_for(tensor: torch.Tensor | None) -> Callable[[Any], bool]:
    if tensor is None:
        return partial(operator.is_, None)
    guards = torch._C._dynamo.guards
    guard = guards.TensorGuards(tensor, dynamic_dims_sizes=None, dynamic_dims_strides=None)
    return cast(Callable[[Any], bool], guard.check)


class _Tensors(Place):
    signs_sums = True
    home: torch.device

    def _view(self, name: str, array: Any) -> View:
        if not isinstance(array, torch.Tensor):
            raise TypeError(f"{name} must be a torch.Tensor, as the first is, not {kind_of(array)}")
        if array.device != self.home:
            raise ValueError(f"{name} is on {array.device}, and the first array on {self.home}")
        if array.layout is not torch.strided or array.is_nested:
            raise TypeError(f"{name} must be a dense tensor, not a sparse or nested one")
        tracing.require_no_gradient(torch, name, array)
        if _stands_for_another(array):
            raise TypeError(f"{name} only stands for a tensor, so this call cannot read its values")
        # The zeros that autograd makes for a missing gradient have no memory.
        tensor = array.clone() if array._is_zerotensor() or array.is_neg() else array
        name = _NAMES.get(tensor.dtype) or str(tensor.dtype)
        form = Form(name, tuple(tensor.shape), tensor.stride())
        return View(tensor.data_ptr(), form, tensor, tensor is array)

    def _new(self, form: Form) -> tuple[Any, View]:
        result = self._empty(form)
        return result, View(result.data_ptr(), form, result)

    def _empty(self, form: Form) -> Any:
        dtype = getattr(torch, form.dtype)
        return torch.empty_strided(form.shape, form.strides, dtype=dtype, device=self.home)

    def _finish(self, result: Any, *, is_out: bool) -> Any:
        if is_out:  # so that a backward pass which saved it notices
            torch.autograd.graph.increment_version(result)
        return result


class TensorsOnHost(_Tensors, HostPlace):
    home = torch.device("cpu")


class TensorsOnGpu(_Tensors, GpuPlace):
    def __init__(self, device: int) -> None:
        super().__init__(device, torch._C._cuda_getCurrentRawStream(device))
        self.home = torch.device("cuda", device)
        self._current_device = torch._C._cuda_getDevice()
        self._switches = self._current_device != device

    def _memory(self, size: int) -> tuple[int, object]:
        memory = torch.empty(size, dtype=torch.uint8, device=self.home)
        return memory.data_ptr(), memory

    def _allocator(self, form: Form | None) -> Callable[[], Any]:
        if form is None:
            return lambda: None
        layout, dtype = (form.shape, form.strides), getattr(torch, form.dtype)
        if self._switches:
            return partial(torch.empty_strided, *layout, dtype=dtype, device=self.home)
        return partial(torch._C._dynamo.guards._empty_strided_cuda, *layout, dtype)

    def _repeat(self, plan: Plan, arrays: Sequence[Any], first: View | None) -> repeats.Repeat:
        kept = scratch.kept_for(self.device, self.stream)
        library = gpu_library.load(plan.kernel, self.device)
        launch: Callable[[bytes], int] = partial(library.call, kept.context)
        if plan.kernel.binding.borrows:
            launch = partial(self._call_with_loan, library)
        if self._switches:
            launch = self._on_device(launch)
        each = [self._allocator(form) for form in plan.results]
        allocate = each[0] if len(each) == 1 else lambda: tuple([one() for one in each])
        fits = [_guard_for(one) for one in arrays]
        pack = struct.Struct(f"{len(arrays) + len(each)}Q").pack
        in_place = plan.in_place and plan.results == (first and first.form,)
        return repeats.Repeat(fits, allocate, pack, launch, plan.words, kept, in_place)

    def call(
        self, operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: Any
    ) -> Any:
        views = self.views(operation.arrays, arrays)
        plan = self.plan(operation, views, *options)
        result = self.run(plan, views, out)
        if out is not None or any(plan.gathers) or plan.written != plan.results:
            return result
        as_given = all(view is None or view.writable for view in views)
        launched = any(form and form.size > 0 for form in plan.results)
        if as_given and launched and not tracing.is_tracing(torch):
            first = arrays[operation.first_in(arrays)]
            key = repeats.key_of(torch, operation, first, options, self._current_device)
            repeats.remember(key, self._repeat(plan, arrays, views[0]))
        return result


def find_for_tensor(name: str, tensor: Any) -> Place:
    if tensor.is_cuda:
        return TensorsOnGpu(tensor.get_device())
    if tensor.device.type != "cpu":
        raise ValueError(f"{name} is on {tensor.device}, and must be on a CUDA device or the CPU")
    return TensorsOnHost()
