"""From the launches of a miniature to those of an input that is far too large to simulate.

The miniature is the same call on a small input. The real input's grids come from running only the
host code. What is left to work out is how much each of their blocks does.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from warpladder._estimate.steps import Demand, Step
from warpladder._machine_code.blocks import blocks_of, loops_of
from warpladder._machine_code.kernels import Kernel, declared_as
from warpladder._machine_code.opcodes import kind_of
from warpladder._sim.report import Launch, Place

_ON_GLOBAL = ("global_load", "global_store", "atomic")
# Less than this share of the input is totals, bins or weights, and not a pass over the data.
_MUCH = 1 / 12


@dataclass(frozen=True)
class Scale:
    factor: float
    """The real input's size over the miniature's."""
    input_bytes: float
    """Of the miniature."""
    power: float = 1
    """Of the size, with which the work grows. That of a matrix product is 1.5."""


def _growing_arrays(demands: Sequence[Demand], scale: Scale) -> set[int]:
    """The large ones, and those of which each block uses its own part."""
    used: defaultdict[tuple[int, int], float] = defaultdict(float)
    for step in (step for demand in demands for step in demand.steps if step.array):
        used[step.array, step.array_bytes] = max(used[step.array, step.array_bytes], step.new_bytes)
    return {
        array
        for (array, size), new_bytes in used.items()
        if size >= _MUCH * scale.input_bytes or new_bytes < 2 * size
    }


def _in_larger_array(step: Step, factor: float) -> Step:
    """Atomics that were spread over much of the array stay so."""
    addresses = step.pairs_of_blocks / max(step.clashes_of_blocks, 1e-9)
    spread = factor if addresses * step.width >= _MUCH * step.array_bytes else 1
    return replace(
        step,
        clashes_in_block=step.clashes_in_block / spread,
        clashes_of_blocks=step.clashes_of_blocks / spread,
        array_bytes=round(step.array_bytes * factor),
        random_spreads=step.random_spreads + step.random_sectors * math.log2(factor),
    )


def _lines_that_stream(kernel: Kernel) -> set[Place | None]:
    """Those of the loops that use global memory. Empty if there is no such loop."""
    code = blocks_of(kernel.instructions)
    bodies = (
        [one for block in filter(loop.holds, code) for one in block.instructions]
        for loop in loops_of(code)
    )
    streaming = [body for body in bodies if any(kind_of(one) == "global_load" for one in body)]
    return {place for body in streaming for one in body for place in one.places}


def _enlarged(
    small: Demand, blocks: float, work: float, kernel: Kernel | None, scale: Scale, grown: set[int]
) -> Demand:
    """If its work grows more than its grid, then its blocks' loops go round more often."""
    wider = blocks / small.blocks
    lines: Collection[Place | None] = _lines_that_stream(kernel) if kernel else ()
    steps = []
    for step in small.steps:
        step = step.times(work if step.place in lines or not lines else wider)
        steps.append(_in_larger_array(step, scale.factor) if step.array in grown else step)
    return replace(small, blocks=blocks, steps=steps, hand_overs=small.hand_overs * wider)


def _passes_over_the_data(demand: Demand, scale: Scale) -> bool:
    moved = sum(one.lanes * one.width for one in demand.steps if one.operation in _ON_GLOBAL)
    return moved >= _MUCH * scale.input_bytes


def enlarged(
    miniature: Sequence[Demand], real: Sequence[Launch], kernels: Sequence[Kernel], scale: Scale
) -> Iterator[Demand | None]:
    """One for each real launch. None for a kernel that the miniature did not launch.

    A kernel's largest real launch follows its largest in the miniature, and so on down.
    """
    grown = _growing_arrays(miniature, scale)
    for launch in real:
        own = [one for one in miniature if one.name == launch.name]
        own.sort(key=lambda one: -one.blocks)
        if not own:
            yield None
            continue
        peers = sorted(
            (one for one in real if one.name == launch.name), key=lambda one: -one.blocks
        )
        rank = next(number for number, one in enumerate(peers) if one is launch)
        small = own[min(rank, len(own) - 1)]
        work = launch.blocks / small.blocks
        if rank < len(own) and _passes_over_the_data(small, scale):
            work = scale.factor**scale.power
        kernel = declared_as(small.declaration, kernels)
        demand = _enlarged(small, launch.blocks, work, kernel, scale, grown)
        yield replace(demand, dynamic_shared_bytes=launch.dynamic_shared_bytes)


def _mean(demands: Sequence[Demand]) -> Demand:
    steps: dict[tuple[Place, str, int, int], Step] = {}
    for step in (step.times(1 / len(demands)) for demand in demands for step in demand.steps):
        key = (step.place, step.operation, step.width, step.array)
        before = steps[key].sums() if key in steps else dict.fromkeys(step.sums(), 0)
        steps[key] = replace(
            step, **{name: one + before[name] for name, one in step.sums().items()}
        )
    blocks = sum(one.blocks for one in demands) / len(demands)
    return replace(demands[0], blocks=blocks, steps=list(steps.values()))


def one_round(miniature: Sequence[Demand], rounds: float, scale: Scale) -> Iterator[Demand]:
    """For a call that the host steers, whose real launches are not known: each kernel's mean."""
    grown = _growing_arrays(miniature, scale)
    for name in dict.fromkeys(one.name for one in miniature):
        own = [one for one in miniature if one.name == name]
        small = _mean(own)
        work = scale.factor * len(own) / rounds if small.blocks > 1 else 1
        yield _enlarged(small, max(1, small.blocks * work), work, None, scale, grown)
