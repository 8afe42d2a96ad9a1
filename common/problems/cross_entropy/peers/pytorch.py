import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warpladder._catalog.torch_peer import Bound, Sides, TorchPeer

if TYPE_CHECKING:
    from torch import Tensor

SHAPES = {"bf16": ("8192x128256", "16384x50257")}
DIFFERENT_ROWS = 61


def scores_and_classes(sides: Sides, _: str) -> list[NDArray[np.int8]]:
    """Small whole numbers, because the classes also arrive in the element type."""
    random, same = np.random.default_rng(1), np.arange(sides[0]) % DIFFERENT_ROWS
    scores = random.integers(-16, 0, (DIFFERENT_ROWS, sides[1]), dtype=np.int8)
    return [scores[same], random.integers(0, 127, DIFFERENT_ROWS, dtype=np.int8)[same]]


def _operation(scores: "Tensor", classes: "Tensor") -> "Tensor":
    import torch

    return torch.nn.functional.cross_entropy(scores, classes.long(), reduction="none")


def _reference(scores: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
    rows = scores[:DIFFERENT_ROWS].astype(np.float64)
    chosen = rows[np.arange(len(rows)), classes[: len(rows)]]
    losses: NDArray[Any] = np.log(np.exp(rows).sum(-1)) - chosen
    return losses


PEER = TorchPeer(
    SHAPES,
    operation=_operation,
    reference=_reference,
    elements_moved=math.prod,
    inputs=scores_and_classes,
    bounds={"bf16": Bound(2**-6)},
    repeats_rows=True,
)
