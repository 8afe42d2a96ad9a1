"""All that a launch asks of a card, from the simulator's counts and the compiler's machine code.

A profile has no time in it, so one profile serves for every card.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod

from warpladder._estimate.chain import FROM_MEMORY, waits_of
from warpladder._estimate.steps import Step, steps_in
from warpladder._estimate.trips import trips_of
from warpladder._machine_code.blocks import blocks_of, loops_of
from warpladder._machine_code.kernels import Kernel, Resources
from warpladder._machine_code.listing import Instruction
from warpladder._machine_code.occupancy import LANES
from warpladder._machine_code.opcodes import kind_of, width_of
from warpladder._sim.report import Launch, Place

_ON_MEMORY = (
    *("global_load", "global_store", "atomic", "constant_load"),
    *("shared_load", "shared_store", "shared_atomic"),
)


@dataclass(frozen=True, eq=False)
class Access:
    """A step of the source on memory, as the compiler carried it out."""

    step: Step
    issued: float
    """Requests, where `step` has those that the simulator saw."""
    passes: float
    skips_l1: bool = False
    is_float: bool = False
    """Of an atomic. In shared memory, that makes it a loop which tries until it gets through."""
    one_for_warp: bool = False
    """The compiler combines the lanes' operands, and makes one atomic of them."""


@dataclass(frozen=True)
class Wait:
    kind: str
    place: Place
    times: float
    """In one block, for the warp that has most to do."""
    loads: tuple[tuple[int, float], ...] = ()
    """Those in flight together: the number of each one's access, and how many there are."""


@dataclass(frozen=True)
class Profile:
    name: str
    blocks: float
    threads: int
    resources: Resources
    instructions: Mapping[str, Mapping[Place, float]]
    """By kind and by line, for all warps together."""
    accesses: Sequence[Access]
    waits: Sequence[Wait]
    hand_overs: float = 0
    """From block to block, one after another."""
    hand_over_place: Place | None = None


def _accesses(steps: Sequence[Step], issued: Mapping[Instruction, float]) -> list[Access]:
    on_line: defaultdict[Place | None, list[Instruction]] = defaultdict(list)
    for one in issued:
        on_line[one.place].append(one)
    accesses = []
    for step in (one for one in steps if one.operation in _ON_MEMORY and one.needed > 0):
        made = [one for one in on_line[step.place] if kind_of(one) == step.operation]
        words = {word for one in made for word in one.modifiers}
        peers = [s for s in steps if (s.place, s.operation) == (step.place, step.operation)]
        share = step.needed / sum(one.needed for one in peers)
        requests = min(step.requests, share * sum(issued[one] for one in made))
        if not made and step.operation != "constant_load":  # which may be a plain operand
            requests = step.needed
        in_turns = step.operation == "shared_atomic" and "POPC" not in words
        each = (step.turns if in_turns else step.passes) / step.needed
        # The compiler joins neighbouring accesses into a wide one, which takes no more passes.
        width = max(map(width_of, made), default=0)
        each = max(each, width / 8) if step.operation.startswith("shared") else each
        one_for_warp = step.operation.endswith("atomic") and any(
            one.name in ("VOTEU", "REDUX") for one in on_line[step.place]
        )
        accesses.append(
            Access(
                step,
                requests,
                requests * (1 if one_for_warp else each),
                skips_l1="STRONG" in words or step.operation != "global_load",
                is_float=bool(words & {"F32", "F64", "CAST"}),
                one_for_warp=one_for_warp,
            )
        )
    return accesses


def _loads(makers: Sequence[Instruction], accesses: Sequence[Access]) -> Counter[int]:
    found: Counter[int] = Counter()
    for one in makers:
        fitting = {
            number: access.step.needed
            for number, access in enumerate(accesses)
            if (access.step.place, access.step.operation) == (one.place, kind_of(one))
        }
        found.update({number: count / sum(fitting.values()) for number, count in fitting.items()})
    return found


def profile_of(launch: Launch, kernel: Kernel) -> Profile | None:
    """None if the launch was not counted to its end."""
    if not (launch.demand and launch.finished):
        return None
    steps, blocks, threads = steps_in(launch.demand), prod(launch.grid), prod(launch.block)
    warps = blocks * -(-threads // LANES)
    code = blocks_of(kernel.instructions)
    loops = loops_of(code)
    average = trips_of(code, loops, steps, lambda step: step.requests / warps)
    busiest = trips_of(code, loops, steps, lambda step: step.busiest / blocks)
    if not (average and busiest):
        return None

    # A line in a header counts for the line of the kernel's own file that calls it.
    home = next((one.places[-1] for one in kernel.instructions if one.places), None)
    if home is None:
        return None

    def shown(one: Instruction) -> Place:
        return next((place for place in one.places if place.file == home.file), home)

    issued = {
        one: average.blocks[block] * warps
        for block in code
        for one in block.instructions
        if average.blocks[block] > 0
    }
    instructions: defaultdict[str, Counter[Place]] = defaultdict(Counter)
    for one, times in issued.items():
        is_parameter = one.name == "LDC" and "c[0x0]" in one.operands
        instructions["other" if is_parameter else kind_of(one)].update({shown(one): times})

    accesses = _accesses(steps, issued)
    waits: Counter[Wait] = Counter()
    for (kind, makers), times in waits_of(code, loops, busiest).items():
        loads = sorted(_loads(makers, accesses).items()) if kind in FROM_MEMORY else []
        waits.update({Wait(kind, shown(makers[0]), 0, (*loads,)): times})

    places = {one.place: shown(one) for one in sorted(issued, key=issued.__getitem__)}
    shared_bytes = kernel.resources.shared_bytes + launch.demand["dynamic_shared_bytes"]
    return Profile(
        name=launch.name,
        blocks=blocks,
        threads=threads,
        resources=replace(kernel.resources, shared_bytes=shared_bytes),
        instructions=instructions,
        accesses=[
            replace(one, step=replace(one.step, place=places.get(one.step.place, one.step.place)))
            for one in accesses
        ],
        waits=[replace(wait, times=times) for wait, times in waits.items()],
    )
