"""PyTorch's `sum` along one axis."""

import math

import numpy as np

from warpladder._catalog.torch_peer import Sides, TorchPeer

_SHAPES = ("16777216x16", "2097152x128", "16384x16384", "1024x262144", "16x16777216")


def sum_peer(axis: int) -> TorchPeer:
    def elements_moved(sides: Sides) -> int:
        """The totals count if they are over 1% of the input."""
        count, totals = math.prod(sides), math.prod(sides) // sides[axis]
        return count + (totals if 100 * totals > count else 0)

    return TorchPeer(
        {"f32": _SHAPES},
        operation=lambda values: values.sum(axis),
        reference=lambda values: values.sum(axis, np.int32),
        elements_moved=elements_moved,
    )
