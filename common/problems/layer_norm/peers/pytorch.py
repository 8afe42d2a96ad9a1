from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...families.row_map.peers.pytorch import EPSILON, normalising_peer

if TYPE_CHECKING:
    from torch import Tensor


def _operation(values: "Tensor", weight: "Tensor", bias: "Tensor") -> "Tensor":
    import torch

    return torch.nn.functional.layer_norm(values, weight.shape, weight, bias, EPSILON)


def _reference(values: NDArray[Any], weight: NDArray[Any], bias: NDArray[Any]) -> NDArray[Any]:
    centred: NDArray[Any] = values - values.mean(-1, keepdims=True)
    centred *= weight / np.sqrt(values.var(-1, keepdims=True) + EPSILON)
    centred += bias
    return centred


PEER = normalising_peer(_operation, _reference, scales=2)
