"""What one warp waits for, from its first instruction to its last.

A warp issues its instructions in order, and stops at the first that needs a result which has not
come. This walks the machine code in that way. The walk only finds out which waits there are, so
rough latencies serve, and each wait is given as a share of its own kind's latency.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from warpladder._estimate.trips import Trips
from warpladder._machine_code.blocks import Block, Loop
from warpladder._machine_code.listing import Instruction
from warpladder._machine_code.opcodes import kind_of, registers_of

FROM_MEMORY = ("global_load", "atomic", "bulk_copy")
_CYCLES = {
    **dict.fromkeys(FROM_MEMORY, 400),
    **dict.fromkeys(("shared_load", "shared_atomic", "constant_load", "local_load"), 25),
    **{"shuffle": 25, "special": 20, "double": 8},
}
_PLAIN_CYCLES = 4
_NEVER = 1e-4
_COPIED = "copied"
"""Stands for a register that a bulk load writes, and that the test of an mbarrier reads."""

Cause = tuple[str, tuple[Instruction, ...]]
"""A kind of latency, and the instruction that has it. Loads that are in flight together are one."""


@dataclass(frozen=True)
class _Result:
    maker: Instruction
    trips: float
    ready: float


@dataclass
class _Walk:
    trips: Trips
    waits: defaultdict[Cause, float] = field(default_factory=lambda: defaultdict(float))
    now: float = 0
    results: dict[str, _Result] = field(default_factory=dict)
    in_flight: list[_Result] = field(default_factory=list)

    def _wait(self, result: _Result, times: float) -> None:
        kind = kind_of(result.maker)
        share = (result.ready - self.now) / _CYCLES.get(kind, _PLAIN_CYCLES)
        self.now, makers = result.ready, [result.maker]
        if kind in FROM_MEMORY:
            makers = [one.maker for one in self.in_flight]
            self.results = {n: one for n, one in self.results.items() if one not in self.in_flight}
            self.in_flight = []
        self.waits[kind if kind in _CYCLES else "plain", (*makers,)] += share * times

    def _issue(self, one: Instruction, trips: float, share: float) -> None:
        kind, (written, read) = kind_of(one), registers_of(one)
        if kind == "bulk_copy" and one.modifiers[0] == "S":
            written.append(_COPIED)
        if one.name == "SYNCS" and "PHASECHK" in one.modifiers:
            read.append(_COPIED)
        needed = [self.results[name] for name in read if name in self.results]
        if (last := max(needed, key=lambda r: r.ready, default=None)) and last.ready > self.now:
            self._wait(last, min(trips, last.trips) * share)
        result = _Result(one, trips, self.now + _CYCLES.get(kind, _PLAIN_CYCLES))
        self.results |= dict.fromkeys(written, result)
        if written and kind in FROM_MEMORY:
            self.in_flight.append(result)
        # Most units take a warp in two halves.
        cycles = 1 if kind in ("float", "other") else 2
        self.now += cycles
        self.waits["plain", (one,)] += cycles / _PLAIN_CYCLES * trips * share
        if kind in ("barrier", "fence", "branch"):
            self.waits[kind, (one,)] += trips * share

    def through(self, blocks: Sequence[Block], share: float = 1) -> None:
        for block in blocks:
            for one in block.instructions:
                self._issue(one, self.trips.blocks[block], share)


def waits_of(blocks: Sequence[Block], loops: Sequence[Loop], trips: Trips) -> dict[Cause, float]:
    """How many times each latency is paid."""
    run = [block for block in blocks if trips.blocks[block] > _NEVER]
    repeated = [loop for loop in loops if trips.edges[loop.tail, loop.head] > _NEVER]
    innermost = {
        loop.head: loop
        for loop in repeated
        if not any(other is not loop and loop.holds(other.head) for other in repeated)
    }
    walk = _Walk(trips)
    while run:
        loop = innermost.get(run[0])
        body = [block for block in run if loop.holds(block)] if loop else run[:1]
        # A later trip may wait for what the one before has loaded, so a loop is walked twice.
        later = trips.edges[loop.tail, loop.head] / trips.blocks[loop.head] if loop else 0
        walk.through(body, 1 - later)
        if later:
            walk.through(body, later)
        run = run[len(body) :]
    return walk.waits
