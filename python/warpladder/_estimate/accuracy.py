"""The estimates for the stages and the everyday programs, against their measured times."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from warpladder._catalog.stages import all_stages
from warpladder._estimate import challenges, forecast, stored
from warpladder._estimate.cards import Card
from warpladder._estimate.model import of_call
from warpladder._results import elements_in
from warpladder._system.paths import PLOTS

EVERYDAY_TIMES = PLOTS / "everyday"
LARGE_STEP = 1.3


@dataclass(frozen=True)
class Point:
    name: str
    measured: float
    estimated: float
    elements: int = 1

    @property
    def ratio(self) -> float:
        return self.estimated / self.measured

    @property
    def is_miss(self) -> bool:
        return abs(math.log2(self.ratio)) > 1


def median_error(points: Sequence[Point]) -> float:
    return median(abs(one.ratio - 1) for one in points)


def of_stages(card: Card) -> list[Point]:
    found = {name: forecast.of_stage(stage, card) for name, stage in all_stages().items()}
    return [
        Point(name, one.recorded_seconds, one.estimate.seconds, elements_in(one.call.shape))
        for name, one in found.items()
        if one and one.recorded_seconds
    ]


def of_everyday(card: Card) -> list[Point]:
    """Each is named with its folder. Empty if they were not timed on that card."""
    path = EVERYDAY_TIMES / f"{card.results.slug}.json"
    times = json.loads(path.read_bytes())["median_s"] if path.is_file() else {}
    records = stored.records_in(stored.EVERYDAY)
    found = {name: of_call(stored.call_in(records[name]), card.portrait) for name in records}
    return [
        Point(name, times[name], one.seconds)
        for name, one in found.items()
        if one and name in times
    ]


def large_steps(stages: Sequence[Point]) -> Iterator[tuple[str, bool]]:
    """The stages that change the time much, and whether the estimate goes the same way."""
    by_name = {one.name: one for one in stages}
    for after in stages:
        if before := by_name.get(all_stages()[after.name].builds_on or ""):
            sizes = after.elements / before.elements
            gain = sizes * before.measured / after.measured
            if max(gain, 1 / gain) >= LARGE_STEP:
                yield after.name, (gain > 1) == (sizes * before.estimated > after.estimated)


def of_medals(card: Card) -> dict[str, tuple[str, str]]:
    """For each of our answers to the challenges, its medal by the estimate and as measured."""
    times, records = challenges.recorded(card.results.gpu), stored.records_in(stored.CHALLENGES)
    found = {name: of_call(stored.call_in(records[name]), card.portrait) for name in records}
    estimates = {name: one.seconds for name, one in found.items() if one and name in times}

    def medal(name: str, seconds: Mapping[str, float]) -> str:
        best = f"{name.partition('/')[0]}/{challenges.BEST}"
        return challenges.medal_at(seconds[name] / seconds[best])

    return {name: (medal(name, estimates), medal(name, times)) for name in estimates}
