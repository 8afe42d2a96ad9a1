"""How long a block takes if it has the card to itself, and how long blocks wait for each other."""

from collections.abc import Iterator, Sequence

from warpladder._estimate.caches import Route, latencies
from warpladder._estimate.causes import Cause, Part
from warpladder._estimate.profile import Profile, Wait
from warpladder._estimate.rates import lone_sector, one_pass
from warpladder._results.portrait import Portrait

_PROBES = {
    "plain": "multiply_add_latency/f32",
    "double": "multiply_add_latency/f64",
    "special": "special_latency/f32",
    "shuffle": "shuffle_latency",
    "fence": "fence_latency",
    **dict.fromkeys(
        ("shared_load", "shared_atomic", "constant_load", "local_load"), "shared_latency"
    ),
}


def _for_loads(wait: Wait, routes: Sequence[Route], card: Portrait) -> float:
    """As long as the slowest of them takes."""
    left, seconds = 1.0, 0.0
    for number, count in sorted(wait.loads, key=lambda load: -routes[load[0]].latency):
        chance = min(left, count * routes[number].misses)
        seconds, left = seconds + chance * routes[number].latency, left - chance
    return seconds + left * latencies(card)[0]


def _for_passes(profile: Profile, routes: Sequence[Route], card: Portrait) -> Iterator[Part]:
    """A latency is that of one pass and one line. A request that needs more takes them in turn."""
    for access, route in zip(profile.accesses, routes, strict=True):
        step = access.step
        more = max(0, access.passes - access.issued) * one_pass(access, card)
        if step.sectors:
            lines = route.past_l1 / step.sectors * (step.lines - step.needed)
            more = max(more, lines * lone_sector(step, card, card.within_l2))
        cause = Cause.UNCOALESCED if step.sectors else Cause.BANK_CONFLICTS
        of_one_warp = step.busiest / step.requests / profile.blocks
        yield cause, step.place, more * card.multiprocessors * of_one_warp


def in_a_block(profile: Profile, routes: Sequence[Route], card: Portrait) -> Iterator[Part]:
    costs = {kind: card.cost(probe) for kind, probe in _PROBES.items()}
    costs["barrier"] = card.cost("barrier_latency", profile.threads)
    # The probe's loop also counts, compares and calculates once in each trip.
    costs["branch"] = max(0, card.cost("loop_latency/f32") - 3 * costs["plain"])

    barriers = [wait for wait in profile.waits if wait.kind == "barrier"]
    on_chip = sum(wait.times * costs.get(wait.kind, 0) for wait in profile.waits)
    # Where barriers come thick and fast, the few steps between them belong to their chain.
    is_thick = on_chip < 10 * costs["barrier"] * sum(wait.times for wait in barriers)
    for wait in profile.waits:
        if wait.kind not in costs:
            yield Cause.LOAD_LATENCY, wait.place, wait.times * _for_loads(wait, routes, card)
        elif is_thick:
            busiest = max(barriers, key=lambda one: one.times)
            yield Cause.BARRIERS, busiest.place, wait.times * costs[wait.kind]
        else:
            yield Cause.DEPENDENT, wait.place, wait.times * costs[wait.kind]
    yield from _for_passes(profile, routes, card)
    yield Cause.STARTS, None, card.cost("block_turnover", profile.threads)


def between_blocks(profile: Profile, card: Portrait) -> Iterator[Part]:
    if profile.hand_overs:
        fences = sum(wait.times for wait in profile.waits if wait.kind == "fence")
        each = card.cost("hand_over") + fences * card.cost("fence_latency")
        yield Cause.HAND_OVERS, profile.hand_over_place, profile.hand_overs * each
