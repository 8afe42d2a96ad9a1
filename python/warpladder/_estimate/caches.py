"""Where the sectors of each access come from: L1, L2 or memory.

A sector is still in a cache if few enough other bytes have gone through since its last use. The
portrait's curve of latency against working set says how many are few enough.
"""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from warpladder._estimate.profile import Access, Profile
from warpladder._estimate.steps import LINE_BYTES
from warpladder._machine_code.occupancy import Occupancy
from warpladder._results.portrait import Portrait


@dataclass(frozen=True)
class Route:
    """Of one access's sectors."""

    past_l1: float = 0
    past_l2: float = 0
    """If they come in a good order."""
    random: float = 0
    """Those that come in none. The portrait has their cost, by the bytes that they fall in."""
    random_bytes: float = 1
    latency: float = 0
    """Of a request that misses L1."""
    misses: float = 0
    """The share of the requests that do."""


def latencies(card: Portrait) -> tuple[float, float, float]:
    """Of L1, L2 and memory."""
    l1, l2, memory = (card.cost("latency", size) for size in (1, card.within_l2, math.inf))
    return l1, l2, memory


def _share_between(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low))) if high > low else 1


def routes_of(
    profile: Profile, card: Portrait, held: Occupancy, warm: Collection[int]
) -> list[Route]:
    """For each access. The `warm` arrays are in L2 when the launch starts."""
    l1, l2, memory = latencies(card)
    blocks_each = min(held.blocks, math.ceil(profile.blocks / card.multiprocessors))
    warps_each = blocks_each * held.warps / held.blocks
    all_warps = min(profile.blocks / blocks_each, card.multiprocessors) * warps_each

    def misses_l1(size: float) -> float:
        """Shared memory takes its room from L1."""
        size += blocks_each * profile.resources.shared_bytes
        return _share_between(card.cost("latency", size), l1, l2)

    def misses_l2(size: float) -> float:
        return _share_between(card.cost("latency", size), l2, memory)

    wanted: Counter[tuple[int, bool]] = Counter()
    for one in profile.accesses:
        wanted.update({(one.step.array, one.step.operation == "global_load"): one.step.new_bytes})

    def route(access: Access) -> Route:
        step = access.step
        if not step.sectors:
            return Route()
        # Blocks that use the same sectors are taken to run at about the same time.
        uses = wanted[step.array, step.operation == "global_load"] / max(step.array_bytes, 1)
        first_on_card = 0 if step.array in warm else 1 / max(uses, 1)
        first_on_sm = max(misses_l1(step.array_bytes), min(1, card.multiprocessors / max(uses, 1)))

        reused = step.sectors - step.new_sectors
        gap = (2 ** (step.reuse_gaps / reused) if reused else 0) * LINE_BYTES
        lost_by_l1 = misses_l1(min(gap * warps_each, step.array_bytes))
        lost_by_l2 = misses_l2(min(gap * all_warps, step.array_bytes))
        if access.skips_l1:
            first_on_sm = lost_by_l1 = 1

        random, orderly = step.random_sectors, step.new_sectors - step.random_sectors
        random_bytes = 2 ** (step.random_spreads / random) if random else 1
        random *= 1 if access.skips_l1 else misses_l1(random_bytes)
        past_l1 = orderly * first_on_sm + random + reused * lost_by_l1
        past_l2 = step.new_sectors * first_on_card + reused * lost_by_l2
        far = min(1, past_l2 / max(past_l1, 1))
        # A request waits for its slowest lane.
        far = 1 - (1 - far) * (1 - misses_l2(random_bytes)) ** (random / max(step.new_requests, 1))
        new = step.new_requests / step.needed
        misses = new * first_on_sm + (1 - new) * lost_by_l1
        return Route(past_l1, past_l2, random, random_bytes, l2 + far * (memory - l2), misses)

    return [route(access) for access in profile.accesses]
