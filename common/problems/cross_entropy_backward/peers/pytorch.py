"""The two calls that autograd makes. They read the log_softmax that its forward pass has saved."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warpladder._catalog.torch_peer import Bound, TorchPeer

from ...cross_entropy.peers.pytorch import DIFFERENT_ROWS, SHAPES, scores_and_classes

if TYPE_CHECKING:
    from torch import Tensor

_SUM = 2  # PyTorch's number for that reduction


def _operation(logarithms: "Tensor", classes: "Tensor") -> "Tensor":
    import torch

    aten, one = torch.ops.aten, logarithms.new_ones(())
    chosen = aten.nll_loss_backward(one, logarithms, classes.long(), None, _SUM, -100, one)
    gradient: Tensor = aten._log_softmax_backward_data(chosen, logarithms, 1, logarithms.dtype)
    return gradient


def _reference(logarithms: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
    gradient: NDArray[Any] = np.exp(logarithms[:DIFFERENT_ROWS].astype(np.float32))
    gradient[np.arange(len(gradient)), classes[: len(gradient)]] -= 1
    return gradient


PEER = TorchPeer(
    SHAPES,
    operation=_operation,
    reference=_reference,
    elements_moved=lambda sides: 2 * math.prod(sides),
    inputs=scores_and_classes,
    bounds={"bf16": Bound(2**-6)},
    repeats_rows=True,
)
