"""Makes a custom operator of PyTorch's from each record."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from warpladder._arrays import autocast, gradients
from warpladder._arrays.dispatch import untraced
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import OPERATIONS, Operation

_LIBRARY = torch.library.Library("warpladder", "FRAGMENT")


def _split(operation: Operation, arguments: Sequence[Any]) -> tuple[Any, tuple[Any, ...]]:
    count = len(operation.arrays)
    options = [tuple(one) if isinstance(one, list) else one for one in arguments[count:]]
    return arguments[:count], tuple(options)


def _run(operation: Operation, *arguments: Any) -> Any:
    with torch.no_grad():
        return untraced(torch, operation, *_split(operation, arguments))


def _form_of(tensor: Tensor) -> Form:
    """Strides that are made of the sizes can be compared without knowing what those are."""
    form = dense(str(tensor.dtype).removeprefix("torch."), tensor.shape)
    return form if tensor.is_contiguous() else form._replace(strides=tensor.stride())


def _fake(operation: Operation, *arguments: Any) -> Any:
    arrays, options = _split(operation, arguments)
    forms = [None if one is None else _form_of(one) for one in arrays]
    first = arrays[operation.first_in(arrays)]
    results = tuple(
        form and first.new_empty_strided(form.shape, form.strides, dtype=getattr(torch, form.dtype))
        for form in operation.results_for(forms, options, signed=True)
    )
    return results if len(results) > 1 else results[0]


def _save(operation: Operation, ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    gradients.save(operation, ctx, *_split(operation, inputs), output)


def _with_batch_axes(results: Any) -> tuple[Any, Any]:
    if isinstance(results, Tensor):
        return results, 0
    return tuple(results), tuple(None if one is None else 0 for one in results)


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
        return _with_batch_axes(operation.batched(*spread[:count], *arrays[count:], *options))
    each = [
        operator(*(one if one is None else one[index] for one in spread), *options)
        for index in range(batch.batch_size)
    ]
    if isinstance(each[0], Tensor):
        return torch.stack(each), 0
    return _with_batch_axes(
        [None if parts[0] is None else torch.stack(parts) for parts in zip(*each, strict=True)]
    )


def _in_float32(operation: Operation, operator: Any, key: str, *arguments: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(torch.DispatchKeySet(getattr(torch.DispatchKey, key))):
        if not autocast.takes_dtype(operation) or not autocast.is_half(torch, arguments[0]):
            return operator(*autocast.in_float32(torch, arguments))
        # PyTorch leaves out a last argument that is None.
        left_out = [None] * (len(operator._schema.arguments) - len(arguments))
        return operator(*autocast.asking_for_float32((*arguments, *left_out)))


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
        defined.register_autograd(partial(gradients.differentiate, operation), setup_context=save)
    for device in autocast.devices_that_widen(torch, operation):
        key = f"Autocast{device.upper()}"
        _LIBRARY.impl(operation.name, partial(_in_float32, operation, operator, key), key)


for _operation in OPERATIONS.values():
    if _operation.schema:
        _define(_operation)
