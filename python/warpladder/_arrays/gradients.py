"""A record's `backward`, as autograd calls it: from an operator, or with none in between."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, cast

import torch

from warpladder._arrays import autocast
from warpladder._arrays.dispatch import untraced, untraced_in_float32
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
    ctx.options, ctx.widens = options, False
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
    if ctx.widens:
        saved = autocast.in_float32(torch, saved)
    needs = {"needed": ctx.needs_input_grad[:count]} if operation.skips_gradients else {}
    return (*operation.backward(gradient, *saved, *ctx.options, **needs), *of_options)


def _function(operation: Operation, **members: Any) -> Any:
    name = "Warpladder" + operation.name.title().replace("_", "")
    members["backward"] = staticmethod(partial(differentiate, operation))
    return type(name, (torch.autograd.Function,), members)


def eager_function(operation: Operation, *, widens: bool) -> Callable[..., Any]:
    """Takes the arrays and the options. An operator's autograd takes several times as long.

    Where autocast `widens`, it saves the arrays as they were given, and not their larger copies.
    """
    count, run = len(operation.arrays), untraced_in_float32 if widens else untraced

    def forward(ctx: Any, *arguments: Any) -> Any:
        arrays, options = arguments[:count], arguments[count:]
        results = run(torch, operation, arrays, options)
        save(operation, ctx, arrays, options, results)
        ctx.widens = widens
        return results

    # Function's own `apply` only adds checks for functorch, whose tensors never come here.
    base: Any = super(torch.autograd.Function, _function(operation, forward=staticmethod(forward)))
    return cast(Callable[..., Any], base.apply)


@cache
def transformable_function(operation: Operation) -> Callable[..., Any]:
    """The same for torch.func.grad and its kin, which refuse an operator's own autograd."""
    count, operator = len(operation.arrays), getattr(torch.ops.warpladder, operation.name).default

    def forward(*arguments: Any) -> Any:
        return operator(*arguments)

    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        save(operation, ctx, inputs[:count], inputs[count:], output)
        ctx.widens = autocast.widens(torch, operation, inputs[:count])

    steps = {"forward": staticmethod(forward), "setup_context": staticmethod(setup_context)}
    return cast(Callable[..., Any], _function(operation, generate_vmap_rule=True, **steps).apply)
