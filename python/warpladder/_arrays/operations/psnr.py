"""The peak signal-to-noise ratio."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from warpladder._arrays.checks import real_number, require_dtype, require_shape
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.forms import Form, Shape, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.plans import Binding, Launch

PEAKS = {"uint8": 255.0, "uint16": 65535.0, "float32": 1.0, "float64": 1.0}


def _results(shape: Shape, a: Form, b: Form, _: object) -> list[Form]:
    require_dtype("a", a, list(PEAKS))
    require_dtype("b", b, [a.dtype])
    require_shape("b", b, a.shape)
    if a.size == 0:
        raise ValueError("a and b are empty, so they have no mean error")
    return [dense("float64", shape)]


def _plan(results: Sequence[Form], a: Form, b: Form, peak: float | None) -> Launch:
    parameters = a.dtype, "warpladder::Psnr" if results[0].shape else "DecibelsAlone"
    numbers = a.size, PEAKS[a.dtype] if peak is None else peak
    return Launch(parameters, [a.packed(), b.packed(a.order), *results], numbers)


def _in_pytorch(a: Any, b: Any) -> Any:
    import torch

    peak = PEAKS[str(a.dtype).removeprefix("torch.")]
    return -10 * (torch.nn.functional.mse_loss(a.float(), b.float()) / peak**2).log10()


PSNR = Operation(
    "psnr",
    ("a", "b"),
    Binding("reductions.cuh", "psnr", "in in out int float"),
    partial(_results, ()),
    _plan,
    "float? peak -> Tensor",
    "peak must be positive and finite, and uint16 may have at most 2**32 samples",
    peer=_in_pytorch,
    autocasts_as="mse_loss",
)
ERROR_AND_PSNR = replace(PSNR, results=partial(_results, (2,)), schema=None)
"""Gives the mean squared error too."""


def psnr(a: Array, b: Array, *, peak: float | None = None, out: Array | None = None) -> Array:
    """`10 * log10(peak**2 / mean((a - b)**2))`, in dB. The peak is by default 255, 65535 or 1."""
    return call(PSNR, (a, b), (None if peak is None else real_number("peak", peak),), out)
