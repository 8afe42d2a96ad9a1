"""How long each part of the card is busy with a launch, however many warps there are to feed it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from warpladder._estimate.caches import Route
from warpladder._estimate.causes import Cause, Part
from warpladder._estimate.profile import Access, Profile
from warpladder._estimate.steps import LINE_BYTES, SECTOR_BYTES, Step
from warpladder._results.portrait import Portrait

Routes = Mapping[Access, Route]
"""Of the accesses to global memory."""

_UNITS = {
    "float": (Cause.FLOAT, "multiply_add_rate/f32"),
    "double": (Cause.DOUBLE, "multiply_add_rate/f64"),
    "multiply": (Cause.INTEGER, "multiply_add_rate/u32"),
    "logic": (Cause.INTEGER, "logic_rate/u32"),
    "special": (Cause.SPECIAL, "special_rate/f32"),
    "barrier": (Cause.BARRIERS, "barrier_rate/u32"),
}


def _loads(step: Step) -> bool:
    return step.operation == "global_load"


def lone_sector(step: Step, card: Portrait, among_bytes: float) -> float:
    """The cost of a sector that shares its request with no neighbour."""
    return card.cost("scattered_load" if _loads(step) else "scattered_store", among_bytes)


def memory(routes: Routes, card: Portrait) -> Iterator[Part]:
    moved: Counter[bool] = Counter()
    for access, route in routes.items():
        moved.update({_loads(access.step): route.past_l2})
    # Memory is slower when it must keep turning from reading to writing.
    mixed = 2 * min(moved[True], moved[False]) / max(moved.total(), 1)

    for access, route in routes.items():
        step = access.step
        one_way = card.cost("read" if _loads(step) else "write", math.inf)
        each = SECTOR_BYTES * ((1 - mixed) * one_way + mixed * card.cost("copy", math.inf))
        # A sector that is only partly written has to be read first.
        is_partial = not _loads(step) and step.lanes * step.width < 0.9 * step.new_bytes
        in_order = route.past_l2 * each * (2 if is_partial else 1)

        random = route.random * lone_sector(step, card, route.random_bytes)
        in_l2 = route.random * lone_sector(step, card, card.within_l2)
        leaves_gaps = 2 * step.new_bytes < step.new_lines * LINE_BYTES <= 1.01 * step.array_bytes
        if step.operation != "atomic" and random - in_l2 > in_order:
            yield Cause.SCATTERED_IN_MEMORY, step.place, random
        elif leaves_gaps and route.past_l2 >= step.new_sectors:
            apart = step.new_lines * lone_sector(step, card, math.inf)
            yield Cause.SCATTERED_IN_MEMORY, step.place, max(in_order, apart)
        else:
            yield Cause.BYTES, step.place, in_order


def l2_loads(routes: Routes, card: Portrait) -> Iterator[Part]:
    return _l2(routes, card, "global_load", card.cost("read", card.within_l2))


def l2_stores(profile: Profile, routes: Routes, card: Portrait) -> Iterator[Part]:
    yield from _l2(routes, card, "global_store", card.cost("write"))
    # L1 keeps a copy of local memory, but passes each store on.
    for place, count in profile.instructions.get("local_store", {}).items():
        yield Cause.LOCAL, place, count * LINE_BYTES * card.cost("write")


def _l2(routes: Routes, card: Portrait, operation: str, for_a_byte: float) -> Iterator[Part]:
    for access, route in routes.items():
        if (step := access.step).operation != operation:
            continue
        together = route.past_l1 * SECTOR_BYTES * for_a_byte
        apart = route.past_l1 * step.lines / step.sectors * lone_sector(step, card, card.within_l2)
        scattered = Cause.SCATTERED_LOADS if _loads(step) else Cause.SCATTERED_STORES
        is_scattered = apart > together and step.lines > 4 * step.needed
        yield scattered if is_scattered else Cause.L2_BYTES, step.place, max(together, apart)


def atomics(routes: Routes, card: Portrait, blocks_at_once: float) -> Iterator[Part]:
    """Their cost depends on how many addresses they are spread over at any one time."""
    for access in routes:
        if (step := access.step).operation != "atomic":
            continue
        addresses = step.array_bytes / step.width
        if step.clashes_of_blocks:
            addresses = min(addresses, step.pairs_of_blocks / step.clashes_of_blocks)
        if step.clashes_in_block:
            addresses = min(addresses, blocks_at_once * step.pairs_in_block / step.clashes_in_block)
        is_one = addresses < 1.5
        size = 1 if is_one else addresses * step.width
        if access.one_for_warp:
            seconds = step.requests * card.cost("atomic", size)
        elif step.lanes >= 3 * step.sectors and step.turns < 0.1 * step.lanes:
            seconds = step.lanes * card.cost("atomic_line/f32", size)
        else:
            seconds = step.lanes * card.cost("atomic/f32" if access.is_float else "atomic", size)
        yield Cause.ONE_ADDRESS if is_one else Cause.MANY_ADDRESSES, step.place, seconds


def one_pass(access: Access, card: Portrait) -> float:
    if access.step.operation == "shared_atomic":
        return card.cost("shared_atomic/f32" if access.is_float else "shared_atomic")
    return card.cost("constant_load" if access.step.operation == "constant_load" else "shared_load")


def _cause_of_passes(access: Access) -> Cause:
    step = access.step
    if step.operation in ("constant_load", "shared_atomic"):
        return Cause.CONSTANTS if step.operation == "constant_load" else Cause.SHARED_ATOMICS
    least = max(step.needed, step.lanes * step.width / LINE_BYTES)
    if step.operation.startswith("shared"):
        return Cause.BANK_CONFLICTS if step.passes > 1.5 * least else Cause.SHARED
    return Cause.UNCOALESCED if step.passes > 1.5 * least else Cause.REQUESTS


def l1(profile: Profile, card: Portrait) -> Iterator[Part]:
    """L1, shared memory and shuffles are one unit."""
    for access in profile.accesses:
        yield _cause_of_passes(access), access.step.place, access.passes * one_pass(access, card)
    yield from _instructions(profile, "shuffle", Cause.SHUFFLES, card.cost("shuffle_rate"))
    for kind in ("local_load", "local_store"):
        yield from _instructions(profile, kind, Cause.LOCAL, card.cost("shared_load"))


def _instructions(profile: Profile, kind: str, cause: Cause, each: float) -> list[Part]:
    lines = profile.instructions.get(kind, {})
    return [(cause, place, count * each) for place, count in lines.items()]


def units(profile: Profile, card: Portrait) -> Iterator[list[Part]]:
    """For each unit that calculates, and then for the schedulers, which issue every instruction."""
    for kind, (cause, probe) in _UNITS.items():
        yield _instructions(profile, kind, cause, card.cost(probe))
    each = card.cost("issue_rate/f32")
    yield [
        part
        for kind in profile.instructions
        for part in _instructions(profile, kind, Cause.ISSUE, each)
    ]
