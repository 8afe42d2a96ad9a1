from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...families.row_map.peers.pytorch import EPSILON, normalising_peer

if TYPE_CHECKING:
    from torch import Tensor


def _operation(values: "Tensor", weight: "Tensor") -> "Tensor":
    import torch

    return torch.nn.functional.rms_norm(values, weight.shape, weight, EPSILON)


def _reference(values: NDArray[Any], weight: NDArray[Any]) -> NDArray[Any]:
    weighted: NDArray[Any] = values * weight
    weighted /= np.sqrt(np.mean(values**2, -1, keepdims=True) + EPSILON)
    return weighted


PEER = normalising_peer(_operation, _reference, scales=1)
