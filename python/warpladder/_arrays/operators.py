"""Makes a custom operator of PyTorch's from each record."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from warpladder._arrays.dispatch import directly
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import OPERATIONS, Gradients, Operation
from warpladder._arrays.places.repeats import repeated

_LIBRARY = torch.library.Library("warpladder", "FRAGMENT")
_HALVES = (torch.float16, torch.bfloat16)


def _split(operation: Operation, arguments: Sequence[Any]) -> tuple[Any, tuple[Any, ...]]:
    count = len(operation.arrays)
    options = [tuple(one) if isinstance(one, list) else one for one in arguments[count:]]
    return arguments[:count], tuple(options)


def _run(operation: Operation, *arguments: Any) -> Any:
    call = operation, *_split(operation, arguments)
    with torch.no_grad():
        return directly(*call) if (result := repeated(torch, *call)) is None else result


def _form_of(tensor: Tensor) -> Form:
    """Strides that are made of the sizes can be compared without knowing what those are."""
    form = dense(str(tensor.dtype).removeprefix("torch."), tensor.shape)
    return form if tensor.is_contiguous() else form._replace(strides=tensor.stride())


def _fake(operation: Operation, *arguments: Any) -> Any:
    arrays, options = _split(operation, arguments)
    forms = [None if one is None else _form_of(one) for one in arrays]
    results = tuple(
        arrays[0].new_empty_strided(form.shape, form.strides, dtype=getattr(torch, form.dtype))
        for form in operation.results_for(forms, options, signed=True)
    )
    return results if len(results) > 1 else results[0]


def _save(operation: Operation, ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    arrays, ctx.options = _split(operation, inputs)
    named = dict(zip(("result", *operation.names), (output, *arrays), strict=True))
    ctx.shapes = [None if one is None else one.shape for one in named.values()]
    ctx.save_for_backward(
        *(one if name in operation.saves else None for name, one in named.items())
    )


def _differentiate(operation: Operation, ctx: Any, gradient: Tensor) -> Gradients:
    assert operation.backward is not None
    pairs = zip(ctx.saved_tensors, ctx.shapes, strict=True)
    saved = [shape if one is None else one for one, shape in pairs]
    with torch.autocast(gradient.device.type, enabled=False):
        return (*operation.backward(gradient, *saved, *ctx.options), *[None] * len(ctx.options))


def _map(operation: Operation, operator: Any, batch: Any, axes: Any, *arguments: Any) -> Any:
    arrays, options = _split(operation, arguments)
    spread = [
        one
        if one is None
        else one.expand(batch.batch_size, *one.shape)
        if axis is None
        else one.movedim(axis, 0)
        for one, axis in zip(arrays, axes, strict=False)
    ]
    count = operation.batched_arrays
    if operation.batched and all(axis is None for axis in axes[count : len(arrays)]):
        return operation.batched(*spread[:count], *arrays[count:], *options), 0
    each = [
        operator(*(one if one is None else one[index] for one in spread), *options)
        for index in range(batch.batch_size)
    ]
    if isinstance(each[0], Tensor):
        return torch.stack(each), 0
    return tuple(torch.stack(parts) for parts in zip(*each, strict=True)), 0


def _in_float32(operator: Any, key: str, *arguments: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(torch.DispatchKeySet(getattr(torch.DispatchKey, key))):
        return operator(
            *(one.float() if getattr(one, "dtype", None) in _HALVES else one for one in arguments)
        )


def _define(operation: Operation) -> None:
    arrays = [f"Tensor{'?' * one.endswith('?')} {one.rstrip('?')}" for one in operation.arrays]
    options, _, results = str(operation.schema).partition("->")
    schema = f"({', '.join(filter(None, [*arrays, options.strip()]))}) -> {results}"
    defined = torch.library.custom_op(
        f"warpladder::{operation.name}", partial(_run, operation), mutates_args=(), schema=schema
    )
    operator = getattr(torch.ops.warpladder, operation.name).default
    defined.register_fake(partial(_fake, operation))
    defined.register_vmap(partial(_map, operation, operator))
    if operation.backward:
        save = partial(_save, operation)
        defined.register_autograd(partial(_differentiate, operation), setup_context=save)
    for key in ("AutocastCPU", "AutocastCUDA") if operation.autocasts_as else ():
        if torch._C._dispatch_has_kernel_for_dispatch_key(f"aten::{operation.autocasts_as}", key):
            _LIBRARY.impl(operation.name, partial(_in_float32, operator, key), key)


for _operation in OPERATIONS.values():
    if _operation.schema:
        _define(_operation)
