"""Why a stage gains more on one card than on another, by the estimates for both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from warpladder._catalog.problems import described
from warpladder._catalog.stages import Stage, find_stage
from warpladder._commands.compare.runs import Run
from warpladder._estimate import forecast
from warpladder._estimate.cards import Card
from warpladder._estimate.causes import Resource
from warpladder._estimate.forecast import Forecast
from warpladder._results.portrait import portrait_of

# Smaller differences between two cards' gains are within the estimate's error.
_LEAST_DIFFERENCE = 1.05
_LEAST_IN_WEIGHT = 0.1


@dataclass(frozen=True)
class Change:
    """A stage and the one that it builds on, on one card."""

    run: Run
    gain: float
    """Measured."""
    before: Forecast
    after: Forecast

    @property
    def estimated_gain(self) -> float:
        return self.before.estimate.seconds / self.after.estimate.seconds

    def saving(self, resource: Resource) -> float:
        return self.before.estimate.time_of(resource) - self.after.estimate.time_of(resource)

    def weight(self, resource: Resource) -> float:
        """Before the change: that term over the largest."""
        return self.before.estimate.time_of(resource) / self.before.estimate.terms[0].seconds


@dataclass(frozen=True)
class Reason:
    stage: Stage
    least: Change
    most: Change

    @property
    def shortens(self) -> Resource:
        """Most, on the card where the stage gains most."""
        return max(Resource, key=self.most.saving)

    @property
    def shortens_a_lesser_term(self) -> bool:
        """Then it gains only as far as that term came near the longest."""
        weights = [one.weight(self.shortens) for one in (self.least, self.most)]
        return self.least.gain > 1 and weights[0] + _LEAST_IN_WEIGHT < weights[1]

    @property
    def is_explained(self) -> bool:
        is_near = all(0.5 < one.estimated_gain / one.gain < 2 for one in (self.least, self.most))
        return is_near and self.most.estimated_gain > 1.01 * self.least.estimated_gain


def cards_in(runs: Sequence[Run]) -> dict[Run, Card]:
    """The first run with a portrait of each model."""
    firsts: dict[str, tuple[Run, Card]] = {}
    for run in runs:
        if run.results.gpu not in firsts and (portrait := portrait_of(run.results)):
            firsts[run.results.gpu] = run, Card(run.results, portrait)
    return dict(firsts.values())


def _change(stage: Stage, run: Run, card: Card) -> Change | None:
    before = forecast.of_stage(find_stage(stage.builds_on), card) if stage.builds_on else None
    after = forecast.of_stage(stage, card)
    if not (before and after and before.recorded_seconds and after.recorded_seconds):
        return None
    if before.call.shape != after.call.shape:
        return None
    return Change(run, before.recorded_seconds / after.recorded_seconds, before, after)


def reasons_for(problem: str, cards: dict[Run, Card]) -> Iterator[Reason]:
    for stage in described(problem).stages if len(cards) > 1 else ():
        changes = [one for pair in cards.items() if (one := _change(stage, *pair))]
        changes.sort(key=attrgetter("gain"))
        if changes and changes[-1].gain >= _LEAST_DIFFERENCE * changes[0].gain:
            yield Reason(stage, changes[0], changes[-1])
