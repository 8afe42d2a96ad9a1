"""A kernel at the sizes that are timed, on a GPU with as many multiprocessors as an H100.

Those sizes are far too large to simulate, so there are two kinds of run. A *rehearsal* calls the
host code at the real size, checks every launch, and starts only its first and last blocks. And one
whole run, on an input that is just long enough, takes the paths that only a large grid takes.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probes
from warpladder._commands.exercises.harness import Attempt, Harness
from warpladder._sim.report import Launch
from warpladder._sim.running import Settings

MULTIPROCESSORS = 132

_CARD = f"on a GPU with {MULTIPROCESSORS} multiprocessors, as an H100 has"
# One block that takes two results for each of its 1024 threads still cannot take them all.
_LARGE_GRID = 2049
# About three seconds for the whole runs together. That scans 512 tiles of 8192 elements.
_MOST_STEPS = 150_000_000
# A step of the library's kernels takes three times as long, with its many calls.
_MOST_STEPS_WITH_THE_LIBRARY = _MOST_STEPS // 3
_MOST_ELEMENTS = 9_000_000
_SIZES_OF_A_CASE = (1 << 14, 1 << 17, 1 << 20)
_WHOLE_VECTORS = 16
_SHORT_SIDE = 4
_BYTES_PER_THREAD = 32
# Races do not depend on the size, and looking for them would take most of the memory.
_WHOLE_RUN = Settings(counting=False, races=False)


def _unfilled(given: Input) -> Input:
    about = f"one of the sizes that are timed, {_CARD}"
    return replace(given.without_values(about), multiprocessors=MULTIPROCESSORS)


def rehearse(harness: Harness, given: Input) -> Attempt:
    """On an input of that type and shape, which holds zeros."""
    return harness.attempt([_unfilled(given)], Settings())


def bare_launches(harness: Harness, given: Input) -> Attempt:
    """Each launch's grid, block, cluster and shared bytes. No block is run, so this is quick.

    If the host code reads a result, as the matching does after each round, the list ends there. It
    also ends after 255 launches.
    """
    unfilled = replace(_unfilled(given), multiprocessors=given.multiprocessors)
    return harness.attempt([unfilled], Settings(rehearsal="launches"))


def _covers(one: Input, other: Input) -> bool:
    """A side that is no whole number of vectors often takes a path of its own."""
    sides = zip(one.shape, other.shape, strict=True)
    same_kind = one.type == other.type and (one.shape[-1] % 4 == 0) == (other.shape[-1] % 4 == 0)
    return one != other and same_kind and all(side >= other_side for side, other_side in sides)


def largest(shapes: Sequence[Input]) -> list[Input]:
    return [one for one in shapes if not any(_covers(other, one) for other in shapes)]


def rehearsals(harness: Harness, probes: Probes) -> Iterator[tuple[Input, Attempt]]:
    if probes.timed:
        # Zeros may break an assignment's rules, so none of its blocks is run on them.
        yield probes.timed, bare_launches(harness, _unfilled(probes.timed))
        return
    for given in largest(harness.timed_shapes()):
        yield given, rehearse(harness, given)


def _widest_launches(harness: Harness, given: Input) -> dict[str, Launch]:
    """Of each kernel."""
    attempt = bare_launches(harness, _unfilled(given))
    return {one.name: one for one in sorted(attempt.launches, key=lambda one: one.blocks)}


def _length_to_fill(harness: Harness, longest: Input, axis: int) -> int:
    """The shortest side that makes the grids of the longest, or at least large ones.

    Zero if even the longest makes no large grid.
    """
    launches = _widest_launches(harness, longest).values()
    blocks = max((one.blocks for one in launches), default=0)
    wanted, least = min(blocks, _LARGE_GRID), _WHOLE_VECTORS
    wide = [one for one in launches if one.blocks >= wanted]

    def blocks_at(length: int) -> int:
        found = _widest_launches(harness, longest.with_side(axis, length))
        return min((found[one.name].blocks if one.name in found else 0 for one in wide), default=0)

    across = longest.count // longest.shape[axis]
    most = min(longest.shape[axis], _MOST_ELEMENTS // across)
    if wide and blocks_at(longest.shape[axis] // 2) == blocks:
        # Such a grid may be the same for any input, and all of its blocks must have some of it.
        threads = blocks * math.prod(wide[0].block)
        elements = threads * _BYTES_PER_THREAD // longest.element_bytes
        wanted, least = blocks, max(least, elements // across)
    elif blocks < MULTIPROCESSORS:
        return 0
    if least >= most or blocks_at(most) < wanted:
        return most
    if blocks_at(least) >= wanted:
        return least
    lengths = range(least, most, _WHOLE_VECTORS)
    return min(most, least + _WHOLE_VECTORS * bisect_left(lengths, wanted, key=blocks_at))


def _runs_up_to(harness: Harness, full: Input, axis: int, most_steps: int) -> Iterator[Attempt]:
    """Two short runs show how the cost grows, and the third goes as far as that allows."""

    def run(length: float) -> Attempt:
        side = min(full.shape[axis], math.ceil(length / _WHOLE_VECTORS) * _WHOLE_VECTORS)
        return harness.attempt([full.with_side(axis, side)], _WHOLE_RUN)

    short, costs = full.shape[axis] / 32, []
    for length in (short / 4, short):
        yield (attempt := run(length))
        costs.append(max(1, sum(launch.steps for launch in attempt.launches)))
        if 2 * costs[-1] > most_steps:
            return
    power = max(1, math.log(costs[1] / costs[0], 4))
    # What the two have in common does not grow: a large grid costs much, even with nothing to do.
    growing = max(1, costs[1] - costs[0]) / (1 - 4**-power)
    yield run(short * ((most_steps - costs[1]) / growing) ** (1 / power))


def _growing_cases(harness: Harness, timed: Input) -> Iterator[Attempt]:
    for count in _SIZES_OF_A_CASE:
        given = replace(next(timed.miniatures(count)), multiprocessors=MULTIPROCESSORS)
        yield (
            attempt := harness.attempt(
                [replace(given, about=f"{given.about}, {_CARD}")], _WHOLE_RUN
            )
        )
        steps = sum(launch.steps for launch in attempt.launches)
        if given.count == timed.count or 8 * steps > _MOST_STEPS_WITH_THE_LIBRARY:
            return


def large_grids(harness: Harness, probes: Probes, *, with_library: bool) -> Iterator[Attempt]:
    """Along each axis in turn, with the other kept short. Stop at the first that goes wrong."""
    if probes.timed:
        yield from _growing_cases(harness, probes.timed)
        return
    given = probes.for_a_large_grid or probes.large
    given = replace(given, about=f"{given.about}, {_CARD}", multiprocessors=MULTIPROCESSORS)
    shapes = [one.shape for one in harness.timed_shapes() if one.type == given.type]
    axes = range(len(given.shape) if shapes else 0)
    most_steps = _MOST_STEPS_WITH_THE_LIBRARY if with_library else _MOST_STEPS
    for axis in axes:
        shape = max(shapes, key=lambda one: one[axis])
        thin = replace(given, shape=tuple(min(side, _SHORT_SIDE) for side in shape))
        length = _length_to_fill(harness, thin.with_side(axis, shape[axis]), axis)
        if length == 0:
            continue
        yield from _runs_up_to(harness, thin.with_side(axis, length), axis, most_steps // len(axes))
