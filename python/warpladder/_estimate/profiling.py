"""Makes a launch's profile from the simulator's counts and the compiler's machine code."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from warpladder._estimate.chain import FROM_MEMORY, waits_of
from warpladder._estimate.profile import Access, Profile, Wait
from warpladder._estimate.steps import Demand, Step
from warpladder._estimate.trips import trips_of
from warpladder._machine_code.blocks import blocks_of, loops_of
from warpladder._machine_code.kernels import Kernel, declared_as
from warpladder._machine_code.listing import Instruction
from warpladder._machine_code.occupancy import LANES
from warpladder._machine_code.opcodes import kind_of, width_of
from warpladder._sim.report import Place

_ON_MEMORY = (
    *("global_load", "global_store", "atomic", "constant_load"),
    *("shared_load", "shared_store", "shared_atomic"),
)
# Each takes a linear program or two, and a program may launch one kernel in hundreds of sizes.
_MOST_PROFILES = 16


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
        operation = "global_load" if kind_of(one) == "bulk_copy" else kind_of(one)
        fitting = {
            number: access.step.needed
            for number, access in enumerate(accesses)
            if (access.step.place, access.step.operation) == (one.place, operation)
        }
        found.update({number: count / sum(fitting.values()) for number, count in fitting.items()})
    return found


def profile_of(demand: Demand, kernel: Kernel) -> Profile | None:
    """None if the machine code cannot be matched to the source."""
    steps, blocks, threads = demand.steps, demand.blocks, demand.threads
    warps = blocks * -(-threads // LANES)
    code = blocks_of(kernel.instructions)
    loops = loops_of(code)
    average = trips_of(code, loops, steps, lambda step: step.requests / warps)
    busiest = trips_of(code, loops, steps, lambda step: step.busiest / blocks)
    if not (average and busiest):
        return None

    if (home := kernel.home) is None:
        return None

    def shown(one: Instruction) -> Place:
        return kernel.own_line(one) or home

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
    shared_bytes = kernel.resources.shared_bytes + demand.dynamic_shared_bytes
    return Profile(
        name=demand.name,
        blocks=blocks,
        threads=threads,
        resources=replace(kernel.resources, shared_bytes=shared_bytes),
        instructions=instructions,
        accesses=[
            replace(one, step=replace(one.step, place=places.get(one.step.place, one.step.place)))
            for one in accesses
        ],
        waits=[replace(wait, times=times) for wait, times in waits.items()],
        hand_overs=demand.hand_overs,
        hand_over_place=places.get(demand.hand_over_place, demand.hand_over_place),
    )


def profiles_of(
    demands: Sequence[Demand | None], kernels: Sequence[Kernel]
) -> Iterator[Profile | None]:
    """After the first few, a launch borrows the profile of its kernel's nearest in size."""
    made: list[tuple[Demand, Profile]] = []
    for demand in demands:
        kernel = demand and declared_as(demand.declaration, kernels)
        if not (demand and kernel):
            yield None
            continue
        akin = [pair for pair in made if pair[0].declaration == demand.declaration]
        if same := next((profile for other, profile in akin if other == demand), None):
            yield same
        elif akin and len(made) >= _MOST_PROFILES:
            distances = [abs(other.requests - demand.requests) for other, _ in akin]
            yield akin[distances.index(min(distances))][1].with_blocks(demand.blocks)
        else:
            profile = profile_of(demand, kernel)
            made += [(demand, profile)] if profile else []
            yield profile
