import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warpladder._catalog.torch_peer import Bound, Sides, TorchPeer

from ...families.row_map.peers.pytorch import DIFFERENT_ROWS

if TYPE_CHECKING:
    from torch import Tensor


def _inputs(sides: Sides, _: str) -> list[NDArray[Any]]:
    """Shares that add up to about 1, and gradients. All have so few bits that no sum is rounded."""
    random, shape = np.random.default_rng(1), (DIFFERENT_ROWS, sides[1])
    shares = (random.integers(0, 3, shape) / 2 ** round(math.log2(sides[1]))).astype(np.float16)
    gradients = random.integers(-4, 9, shape, dtype=np.int8)
    rows = np.arange(sides[0]) % DIFFERENT_ROWS
    return [shares[rows], gradients[rows]]


def _operation(shares: "Tensor", gradients: "Tensor") -> "Tensor":
    import torch

    result: Tensor = torch.ops.aten._softmax_backward_data(gradients, shares, -1, shares.dtype)
    return result


def _reference(*arrays: NDArray[Any]) -> NDArray[Any]:
    shares, gradients = (one[:DIFFERENT_ROWS].astype(np.float64) for one in arrays)
    result: NDArray[Any] = shares * (gradients - (shares * gradients).sum(-1, keepdims=True))
    return result


PEER = TorchPeer(
    {"bf16": ["174762x768", "32768x4096", "8192x16384"]},
    operation=_operation,
    reference=_reference,
    elements_moved=lambda sides: 3 * math.prod(sides),
    inputs=_inputs,
    bounds={"bf16": Bound(2**-7)},
    repeats_rows=True,
)
