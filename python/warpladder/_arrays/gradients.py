"""A record's `backward`, as autograd calls it: from an operator, or with none in between."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

from warpladder._arrays.dispatch import untraced
from warpladder._arrays.operation import Gradients, Operation


def save(
    operation: Operation, ctx: Any, arrays: Sequence[Any], options: tuple[Any, ...], results: Any
) -> None:
    if type(results) is tuple:
        ctx.mark_non_differentiable(*[one for one in results[1:] if one is not None])
        ctx.set_materialize_grads(False)
        tensors = (*results, *arrays)
    else:
        tensors = (results, *arrays)
    ctx.options = options
    ctx.shapes = [None if one is None else one.shape for one in tensors]
    pairs = zip(tensors, operation.saved, strict=True)
    ctx.save_for_backward(*[one if is_saved else None for one, is_saved in pairs])


def differentiate(operation: Operation, ctx: Any, gradient: Any, *_: object) -> Gradients:
    """One for each array, and None for each option."""
    assert operation.backward is not None
    count, of_options = len(operation.arrays), (None,) * len(ctx.options)
    if gradient is None:
        return (None,) * count + of_options
    if torch._C._is_any_autocast_enabled() and torch.is_autocast_enabled(gradient.device.type):
        with torch.autocast(gradient.device.type, enabled=False):
            return differentiate(operation, ctx, gradient)
    pairs = zip(ctx.saved_tensors, ctx.shapes, strict=True)
    saved = [shape if one is None else one for one, shape in pairs]
    needs = {"needed": ctx.needs_input_grad[:count]} if operation.skips_gradients else {}
    return (*operation.backward(gradient, *saved, *ctx.options, **needs), *of_options)


def eager_function(operation: Operation) -> Callable[..., Any]:
    """Takes the arrays and the options. An operator's autograd takes several times as long."""
    count = len(operation.arrays)

    def forward(ctx: Any, *arguments: Any) -> Any:
        arrays, options = arguments[:count], arguments[count:]
        results = untraced(torch, operation, arrays, options)
        save(operation, ctx, arrays, options, results)
        return results

    backward = partial(differentiate, operation)
    function: Any = type(
        "Warpladder" + operation.name.title().replace("_", ""),
        (torch.autograd.Function,),
        {"forward": staticmethod(forward), "backward": staticmethod(backward)},
    )
    apply: Callable[..., Any] = function.apply
    return apply
