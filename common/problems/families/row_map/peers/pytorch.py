"""PyTorch's softmax and norms."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warpladder._catalog.torch_peer import Bound, Sides, TorchPeer

if TYPE_CHECKING:
    from torch import Tensor

EPSILON = 1e-5
_SHAPES = ("1048576x256", "65536x4096", "8192x32768", "5341x50257", "2048x131072")
# The rows repeat, so that the reference takes no longer than the timing.
DIFFERENT_ROWS = 61


def _inputs(sides: Sides, scales: int) -> list[NDArray[np.int8]]:
    """Small whole numbers, which every type holds. Then a weight and a bias, as far as wanted."""
    random = np.random.default_rng(1)
    rows = random.integers(-8, 9, (DIFFERENT_ROWS, sides[1]), dtype=np.int8)
    others = [random.integers(1, 3, sides[1], dtype=np.int8) for _ in range(scales)]
    return [rows[np.arange(sides[0]) % len(rows)], *others]


def normalising_peer(
    operation: Callable[..., "Tensor"], reference: Callable[..., NDArray[Any]], scales: int = 0
) -> TorchPeer:
    """`reference` is given float64."""

    def on_each_row(values: NDArray[Any], *others: NDArray[Any]) -> NDArray[Any]:
        rows = reference(values[:DIFFERENT_ROWS].astype(np.float64), *others)
        return rows.astype(np.float32)

    # A norm's terms can cancel, so its error is not only relative. PyTorch may round a 16-bit
    # value before it is weighted, and the reference is rounded too.
    errors = {"f32": 2**-15, "bf16": 2**-6}
    return TorchPeer(
        dict.fromkeys(errors, _SHAPES),
        operation=operation,
        reference=on_each_row,
        elements_moved=lambda sides: 2 * math.prod(sides),
        inputs=lambda sides, _: _inputs(sides, scales),
        bounds={name: Bound(error, error if scales else 0) for name, error in errors.items()},
        repeats_rows=True,
    )
