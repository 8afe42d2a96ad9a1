"""Estimates a launch's time from its profile and a card's portrait.

Each part of the card would need some time for its share of the work if nothing else held it up.
Those times are the terms. They overlap, so the launch takes little more than the largest.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from warpladder._estimate import rates, waiting
from warpladder._estimate.caches import routes_of
from warpladder._estimate.causes import Cause, Part, Resource
from warpladder._estimate.profile import Call, Profile
from warpladder._machine_code.occupancy import occupancy_of
from warpladder._results.portrait import Portrait
from warpladder._sim.report import Place

USUAL_ERROR = 0.2
"""The median error that an estimate admits to. A test holds it against the recorded times."""


@dataclass(frozen=True)
class Term:
    resource: Resource
    parts: Sequence[Part]

    @property
    def seconds(self) -> float:
        return sum(seconds for _, _, seconds in self.parts)

    @property
    def blame(self) -> tuple[Cause, Place | None]:
        """Its largest cause, and the line that has most of that."""
        causes: defaultdict[Cause, Counter[Place | None]] = defaultdict(Counter)
        for cause, place, seconds in self.parts:
            causes[cause].update({place: seconds})
        cause = max(causes, key=lambda one: causes[one].total())
        return cause, causes[cause].most_common(1)[0][0]


@dataclass(frozen=True)
class Estimate:
    seconds: float
    terms: Sequence[Term]
    """Largest first."""

    def time_of(self, resource: Resource) -> float:
        return sum(term.seconds for term in self.terms if term.resource is resource)


def _term(resource: Resource, *rivals: Iterable[Part], times: float = 1) -> Term:
    """Rivals work side by side, so only the busiest counts."""
    scaled = ([(cause, place, seconds * times) for cause, place, seconds in one] for one in rivals)
    return max((Term(resource, parts) for parts in scaled), key=lambda term: term.seconds)


def _largest_first(terms: Iterable[Term]) -> list[Term]:
    return sorted((term for term in terms if term.seconds > 0), key=lambda term: -term.seconds)


def _smooth_maximum(values: Sequence[float], sharpness: float) -> float:
    largest = max(values)
    return float(largest * sum((one / largest) ** sharpness for one in values) ** (1 / sharpness))


def sharpness_of(card: Portrait) -> float:
    """How well waiting and work overlap, from `in_flight` where they take equally long."""
    fewest, alone = next(iter(card.curves["in_flight/u32"].items()))
    at_best = card.cost("in_flight", math.inf)
    slower = card.cost("in_flight", fewest * alone / at_best) / at_best
    return 1 / math.log2(min(max(slower, 1.05), 2))


def estimate(
    profile: Profile, card: Portrait, warm: Collection[int] = (), *, is_first: bool = True
) -> Estimate:
    """The `warm` arrays are in L2 when it starts. A launch that follows another costs less."""
    held = occupancy_of(profile.resources, profile.threads, card.room)
    routes = routes_of(profile, card, held, warm)
    in_global = {
        a: route for a, route in zip(profile.accesses, routes, strict=True) if a.step.sectors
    }
    at_once = min(profile.blocks, held.blocks * card.multiprocessors)
    waves = math.ceil(profile.blocks / at_once)
    # The launch lasts as long as the multiprocessor that gets most blocks.
    share = profile.blocks / card.multiprocessors
    uneven = math.ceil(share) / share

    starts = profile.blocks * card.cost("block_start", profile.threads)
    work = [
        _term(Resource.MEMORY, rates.memory(in_global, card)),
        _term(
            Resource.L2, rates.l2_loads(in_global, card), rates.l2_stores(profile, in_global, card)
        ),
        _term(Resource.ATOMICS, rates.atomics(in_global, card, at_once)),
        _term(Resource.L1, rates.l1(profile, card), times=uneven),
        _term(Resource.INSTRUCTIONS, *rates.units(profile, card), times=uneven),
        _term(Resource.STARTS, [(Cause.STARTS, None, starts)]),
        _term(Resource.HAND_OVERS, waiting.between_blocks(profile, card)),
    ]
    waits = _term(Resource.WAITING, waiting.in_a_block(profile, routes, card), times=waves)
    launch = card.cost("launch", 1 if is_first else math.inf)

    # Different parts of the card get in each other's way less than waiting gets in theirs.
    sharpness = sharpness_of(card)
    busy = _smooth_maximum([term.seconds for term in work], 2 * sharpness)
    seconds = _smooth_maximum([busy, waits.seconds], sharpness) + launch
    launching = _term(Resource.LAUNCH, [(Cause.LAUNCH, None, launch)])
    return Estimate(seconds, _largest_first([*work, waits, launching]))


def fits(profile: Profile, card: Portrait) -> bool:
    """Only a launch that does has an estimate."""
    return occupancy_of(profile.resources, profile.threads, card.room).blocks > 0


def in_turn(profiles: Iterable[Profile], card: Portrait) -> Iterator[Estimate]:
    """L2 starts empty, and then keeps the arrays that were used last, as far as they fit."""
    kept: dict[int, int] = {}
    for number, profile in enumerate(profiles):
        used = {one.step.array: one.step.array_bytes for one in profile.accesses if one.step.array}
        if sum(used.values()) > card.l2_bytes / 2:
            kept = {}
        yield estimate(profile, card, kept, is_first=number == 0)
        kept = {array: size for array, size in kept.items() if array not in used} | used
        while sum(kept.values()) > card.l2_bytes / 2:
            del kept[next(iter(kept))]


def total(estimates: Sequence[Estimate], times: Sequence[float] = ()) -> Estimate:
    """Each is taken so many times, or else once."""
    pairs = list(zip(estimates, times or [1] * len(estimates), strict=True))
    parts: defaultdict[Resource, list[Part]] = defaultdict(list)
    for one, repeats in pairs:
        for term in one.terms:
            parts[term.resource] += _term(term.resource, term.parts, times=repeats).parts
    seconds = sum(one.seconds * repeats for one, repeats in pairs)
    return Estimate(seconds, _largest_first(Term(*pair) for pair in parts.items()))


def of_call(call: Call, card: Portrait) -> Estimate | None:
    if not (call.launches and all(fits(one, card) for one in call.launches)):
        return None
    estimates = list(in_turn(call.launches, card))
    if not call.rounds:
        return total(estimates)
    wait = card.cost("round_trip")
    estimates.append(Estimate(wait, [_term(Resource.LAUNCH, [(Cause.HOST, None, wait)])]))
    return total(estimates, [call.rounds] * len(estimates))
