"""The challenges' medals, and the recorded times of our own answers."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from warpladder._results import Timing
from warpladder._results.model import slug_of
from warpladder._system.paths import PLOTS

TIMES = PLOTS / "challenges"
BEST = "fast"
MEDALS = {"gold": 1.2, "silver": 2.0}
"""The most time that each allows, over that of our best answer."""
ANY_RIGHT_ANSWER = "bronze"


def medal_at(over_best: float) -> str:
    return next((name for name, bound in MEDALS.items() if over_best <= bound), ANY_RIGHT_ANSWER)


@cache
def recording(gpu: str) -> Mapping[str, Any]:
    path = TIMES / f"{slug_of(gpu)}.json"
    return json.loads(path.read_bytes()) if path.is_file() else {"median_s": {}, "bytes": {}}


def recorded(gpu: str) -> Mapping[str, float]:
    """Seconds, by CHALLENGE/ANSWER and CHALLENGE/limit. Empty for a card that is not recorded."""
    return dict(recording(gpu)["median_s"])


def limit_of(challenge: str, gpu: str) -> Timing | None:
    seconds = recorded(gpu).get(f"{challenge}/limit")
    return (
        Timing(seconds, seconds, seconds, recording(gpu)["bytes"][challenge]) if seconds else None
    )
