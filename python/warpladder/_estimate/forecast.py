"""A call's estimate at its problem's headline size, beside what it is to be compared with."""

from dataclasses import dataclass

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.stages import Stage
from warpladder._catalog.variants import LIMIT
from warpladder._estimate import challenges, stored
from warpladder._estimate.cards import Card
from warpladder._estimate.model import Estimate, of_call
from warpladder._estimate.profile import Call
from warpladder._results import Timing


@dataclass(frozen=True)
class Forecast:
    card: Card
    call: Call
    estimate: Estimate
    limit: Timing | None
    """Measured on that card."""
    stage_seconds: float | None = None
    """For an exercise: the estimate for its stage's own kernel."""
    recorded_seconds: float | None = None
    """For a stage: what was measured on that card."""
    of_assignment: bool = False

    @property
    def limit_seconds(self) -> float | None:
        return self.limit.median_s if self.limit else None

    @property
    def gigabytes_per_s(self) -> float:
        """Of the bytes that the limit moves. Zero if the card has no limit for this input."""
        return self.limit.bytes / self.estimate.seconds / 1e9 if self.limit else 0

    @property
    def share_of_limit(self) -> float | None:
        return self.limit_seconds and self.limit_seconds / self.estimate.seconds


def of_stage(stage: Stage, card: Card) -> Forecast | None:
    call = stored.of_stage(stage)
    if not (call and (estimate := of_call(call, card.portrait))):
        return None
    recorded = card.timing(stage.problem, stage.name, call)
    limit = card.timing(stage.problem, LIMIT, call)
    return Forecast(
        card, call, estimate, limit, recorded_seconds=recorded.median_s if recorded else None
    )


def of_answer(call: Call, stage: Stage, card: Card) -> Forecast | None:
    if not (estimate := of_call(call, card.portrait)):
        return None
    own = of_stage(stage, card)
    own_seconds = own.estimate.seconds if own and own.call.shape == call.shape else None
    if isinstance(stage, Assignment):
        limit = challenges.limit_of(stage.name, card.results.gpu) if stage.is_challenge else None
        return Forecast(card, call, estimate, limit, own_seconds, of_assignment=True)
    limit = card.timing(stage.problem, LIMIT, call)
    return Forecast(card, call, estimate, limit, stage_seconds=own_seconds)
