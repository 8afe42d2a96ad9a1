from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...families.row_map.peers.pytorch import normalising_peer


def _reference(values: NDArray[Any]) -> NDArray[Any]:
    powers: NDArray[Any] = np.exp(values - values.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers


PEER = normalising_peer(lambda values: values.softmax(-1), _reference)
