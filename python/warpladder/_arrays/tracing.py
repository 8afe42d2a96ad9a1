"""When PyTorch has to see a call, and what it is shown. Importing this does not load PyTorch."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

from warpladder._arrays.checks import kind_of
from warpladder._arrays.operation import Operation

_torch: Any = None


def loaded_torch() -> Any:
    """PyTorch, or None if nothing has imported it.

    The answer is kept so that torch.compile never meets `sys.modules`. It would walk through the
    whole dictionary, and fail if a module was imported meanwhile.
    """
    global _torch
    if _torch is None:
        _torch = sys.modules.get("torch")
    return _torch


@cache
def _usual_keys(torch: Any) -> int:
    keys = torch.DispatchKeySet(torch.DispatchKey.BackendSelect)
    return int(keys.add(torch.DispatchKey.ADInplaceOrView).raw_repr())


def is_tracing(torch: Any) -> bool:
    """Every tracer, mode and transform adds a key of its own."""
    return bool(torch._C._dispatch_tls_local_include_set().raw_repr() & ~_usual_keys(torch))


def needs_gradient(torch: Any, arrays: Sequence[Any]) -> bool:
    if torch.is_grad_enabled():
        for one in arrays:
            if isinstance(one, torch.Tensor) and one.requires_grad:
                return True
    return False


def needs_formula(gradient: Any) -> bool:
    """Whether a backward pass must be made of differentiable calls, and not of its fused kernel.

    That is so for a gradient of higher order, and for the batches of a vectorized `jacobian`.
    """
    torch = loaded_torch()
    if torch.is_grad_enabled():
        return True
    is_batched = torch._C._functorch.is_legacy_batchedtensor
    return not torch.compiler.is_dynamo_compiling() and bool(is_batched(gradient))


def _is_under_func_grad(torch: Any) -> bool:
    if torch.compiler.is_dynamo_compiling():
        return False
    functorch = torch._C._functorch
    transforms = functorch.get_interpreter_stack() or ()
    return any(one.key() == functorch.TransformType.Grad for one in transforms)


def needs_operator(torch: Any, arrays: Sequence[Any]) -> bool:
    for one in arrays:
        if isinstance(one, torch.Tensor) and (
            (type(one) is not torch.Tensor and type(one) is not torch.nn.Parameter)
            or (one.is_meta and one.requires_grad)
            or torch._C._functorch.is_functorch_wrapped_tensor(one)
        ):
            return True
    return is_tracing(torch) or torch.autograd.forward_ad._current_level >= 0


def require_no_trace(torch: Any) -> None:
    if not is_tracing(torch):
        return
    from torch.fx.experimental.proxy_tensor import get_proxy_mode

    if torch.jit.is_tracing() or get_proxy_mode():
        raise RuntimeError("this call waits for a number from the device, so it cannot be traced")


def require_no_gradient(torch: Any, name: str, tensor: Any, *, may_have_one: bool = False) -> None:
    if not may_have_one and tensor.requires_grad and torch.is_grad_enabled():
        raise RuntimeError(
            f"{name} requires a gradient, which this call would drop: the function has none, or "
            f"was given out=. Pass {name}.detach(), or call it under torch.no_grad()"
        )
    forward = torch.autograd.forward_ad
    # A transform may hide the tangent under its own wrapper.
    if forward._current_level >= 0 and (
        torch._C._are_functorch_transforms_active()
        or forward.unpack_dual(tensor).tangent is not None
    ):
        raise RuntimeError(f"{name} has a forward-mode gradient, which this call would drop")


def through_operator(
    operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: Any
) -> Any:
    torch = loaded_torch()
    has_gradient = operation.backward is not None and out is None
    for name, one in zip((*operation.arrays, "out?"), (*arrays, out), strict=True):
        if one is None and name.endswith("?"):
            continue
        if not isinstance(one, torch.Tensor):
            raise TypeError(f"{name.rstrip('?')} must be a torch.Tensor, not {kind_of(one)}")
        require_no_gradient(torch, name.rstrip("?"), one, may_have_one=has_gradient)
    operator = getattr(torch.ops.warpladder, operation.name).default
    if has_gradient and _is_under_func_grad(torch):
        from warpladder._arrays.gradients import transformable_function

        operator = transformable_function(operation)
    try:
        if out is None:
            return operator(*arrays, *options)
        with torch.autocast(out.device.type, enabled=False):
            results = operator(*arrays, *options)
    except NotImplementedError as error:
        raise TypeError(f"{operation.name} does not take these tensors: {error}") from error

    first, *others = results if isinstance(results, tuple) else [results]
    if (out.shape, out.dtype) != (first.shape, first.dtype):
        error_kind = TypeError if out.shape == first.shape else ValueError
        raise error_kind(f"out must have shape {tuple(first.shape)} and dtype {first.dtype}")
    return (out.copy_(first), *others) if others else out.copy_(first)
