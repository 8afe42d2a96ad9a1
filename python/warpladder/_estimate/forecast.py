"""A call's estimate at its problem's headline size, beside what it is to be compared with."""

from dataclasses import dataclass

from warpladder._catalog.stages import Stage
from warpladder._estimate import stored
from warpladder._estimate.cards import Card
from warpladder._estimate.model import Estimate, of_call
from warpladder._estimate.profile import Call


@dataclass(frozen=True)
class Forecast:
    card: Card
    call: Call
    estimate: Estimate
    limit_seconds: float | None
    """Measured on that card."""
    stage_seconds: float | None = None
    """For an exercise: the estimate for its stage's own kernel."""
    recorded_seconds: float | None = None
    """For a stage: what was measured on that card."""

    @property
    def share_of_limit(self) -> float | None:
        return self.limit_seconds and self.limit_seconds / self.estimate.seconds


def of_stage(stage: Stage, card: Card) -> Forecast | None:
    call = stored.of_stage(stage)
    if not (call and (estimate := of_call(call, card.portrait))):
        return None
    recorded = card.seconds_of(stage.problem, stage.name, call.type, call.shape)
    limit = card.limit(stage.problem, call.type, call.shape)
    return Forecast(card, call, estimate, limit, recorded_seconds=recorded)


def of_answer(call: Call, stage: Stage, card: Card) -> Forecast | None:
    if not (estimate := of_call(call, card.portrait)):
        return None
    own = of_stage(stage, card)
    own_seconds = own.estimate.seconds if own and own.call.shape == call.shape else None
    limit = card.limit(stage.problem, call.type, call.shape)
    return Forecast(card, call, estimate, limit, stage_seconds=own_seconds)
