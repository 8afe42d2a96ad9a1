"""How often each block of machine code runs.

The simulator counts the steps of the source, but the compiler unrolls, merges and moves them. So
this looks for a flow of warps through the machine code that makes as many loads, stores and
barriers on each line as the simulator saw, in the fewest instructions. That is a linear program.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

import highspy

from warpladder._estimate.steps import Step
from warpladder._machine_code.blocks import Block, Loop
from warpladder._machine_code.listing import Instruction
from warpladder._machine_code.opcodes import kind_of, width_of
from warpladder._sim.report import Place

Edge = tuple[Block | None, Block | None]
"""From None is the launch, and to None is an exit."""
_Counts = Mapping[Block, float]

_MOVES_BYTES = ("global_load", "global_store", "shared_load", "shared_store")
_ONE_FOR_ONE = ("atomic", "shared_atomic", "barrier", "shuffle", "bulk_copy")
# A loop's own instructions, and others that unrolling does not copy once for each trip.
_BOOKKEEPING = re.compile(
    r"MOV|IADD|VIADD|ISETP|LEA|PLOP|CS2R|IMAD\.(MOV|IADD|X|WIDE|SHL|U32)|.*MMA"
)
_SLOW_PATH = re.compile(r"slowpath|mediumpath|_full|_div_[su]64|_rem_[su]64")
# As instructions, which only break ties.
_UNLIKELY, _VERY_UNLIKELY = 100, 10_000


@dataclass(frozen=True)
class _Bound:
    """The blocks' trips, times these counts, should come to at least or at most `target`."""

    counts: _Counts
    target: float
    is_least: bool
    trust: float = 1


@dataclass(frozen=True)
class Trips:
    edges: Mapping[Edge, float]
    blocks: Mapping[Block, float]
    misfit: float


def _by_block(found: Iterable[tuple[Block, float]]) -> _Counts:
    counts: defaultdict[Block, float] = defaultdict(float)
    for block, count in found:
        counts[block] += count
    return counts


def _markers(
    code: Sequence[tuple[Block, Instruction]], loops: Sequence[Loop]
) -> Iterator[tuple[Block, float]]:
    """Of one line's arithmetic: in each loop, its rarest instruction stands for one visit."""
    parts: defaultdict[Loop | None, list[tuple[Block, str]]] = defaultdict(list)
    for block, one in code:
        if not _BOOKKEEPING.match(one.opcode):
            parts[next((loop for loop in loops if loop.holds(block)), None)] += [(block, one.name)]
    for part in parts.values():
        counts = Counter(name for _, name in part)
        rarest = min(counts, key=counts.__getitem__)
        yield from ((block, 1) for block, name in part if name == rarest)


def _unrolled(loop: Loop, blocks: Sequence[Block]) -> int:
    """How many trips of the source one trip probably makes: most instructions stand that often."""
    copies = Counter(
        (one.place, one.name)
        for block in filter(loop.holds, blocks)
        for one in block.instructions
        if kind_of(one) not in ("other", "branch") and not _BOOKKEEPING.match(one.opcode)
    )
    return median_low(copies.values() or [1])


def _bounds(
    blocks: Sequence[Block],
    loops: Sequence[Loop],
    steps: Sequence[Step],
    runs: Callable[[Step], float],
) -> Iterator[_Bound]:
    code: defaultdict[tuple[Place | None, str], list[tuple[Block, Instruction]]] = defaultdict(list)
    for block in blocks:
        for one in block.instructions:
            calculates = kind_of(one) in ("float", "double", "multiply", "special", "logic")
            code[one.place, "arithmetic" if calculates else kind_of(one)].append((block, one))
    seen: defaultdict[tuple[Place, str], list[Step]] = defaultdict(list)
    for step in steps:
        seen[step.place, step.operation].append(step)

    for (place, operation), own in seen.items():
        made = code[place, operation]
        if operation == "arithmetic":
            yield _Bound(_by_block(_markers(made, loops)), sum(map(runs, own)), True, 0.2)
        elif operation == "loop":
            its_own = [loop for loop in loops if loop.tail.last.place == place]
            # A loop that is unrolled whole may keep a way out of each trip.
            ways_out = {block: 1 for block, one in code[place, "branch"] if one.guard}
            unrolled = {loop.tail: _unrolled(loop, blocks) for loop in its_own}
            yield _Bound(ways_out | unrolled, sum(map(runs, own)), True, 0.05)
        elif operation == "branch":  # unrolling can only make a loop's trips fewer
            tails = {loop.tail: 1 for loop in loops if loop.tail.last.place == place}
            yield _Bound(tails, sum(map(runs, own)), False)
        elif operation in _MOVES_BYTES or operation in _ONE_FOR_ONE:
            by_width = operation in _MOVES_BYTES
            sizes = [
                (block, one.guard, width_of(one) / 4 if by_width else 1) for block, one in made
            ]
            most = [runs(step) * (step.width / 4 if by_width else 1) for step in own]
            least = sum(size * s.needed / s.requests for size, s in zip(most, own, strict=True))
            yield _Bound(_by_block((block, size) for block, _, size in sizes), least, True)
            # A warp also issues an instruction whose guard lets no lane through.
            unguarded = _by_block((block, size) for block, guard, size in sizes if not guard)
            yield _Bound(unguarded, sum(most), False)


def _cost(edge: Edge, branching_lines: set[Place], loops: Sequence[Loop]) -> float:
    """A branch that the source lacks is a maths function's, round its rare cases."""
    source, target = edge
    if target is None:
        return 0
    cost = len(target.instructions)
    is_hidden_loop = any(
        loop.head is target and loop.tail.last.place not in branching_lines for loop in loops
    )
    if is_hidden_loop or (target.callee and _SLOW_PATH.search(target.last.operands)):
        return cost + _VERY_UNLIKELY
    if source and source.last.place not in branching_lines:
        longest = max(len(other.instructions) for other in source.successors)
        return cost + _UNLIKELY * (cost < longest)
    return cost


class _Program:
    def __init__(
        self, blocks: Sequence[Block], costs: Mapping[Edge, float], bounds: Sequence[_Bound]
    ):
        self._solver = solver = highspy.Highs()  # type: ignore[no-untyped-call]
        solver.silent()
        self._edges = list(costs)
        self._into: defaultdict[Block | None, list[int]] = defaultdict(list)
        out_of: defaultdict[Block | None, list[int]] = defaultdict(list)
        # The misfit is scaled so that one step more than is wanted outweighs any instructions.
        scale = 1e5 * max((bound.target for bound in bounds), default=1)
        self._scale = max(scale, 1e5)
        for column, (source, target) in enumerate(self._edges):
            solver.addCol(costs[source, target], 0, highspy.kHighsInf, 0, [], [])
            self._into[target].append(column)
            out_of[source].append(column)
        for callee in {block.callee for block in blocks if block.callee}:
            callers = [block for block in blocks if block.callee is callee]
            self._into[callee] += [column for one in callers for column in self._into[one]]

        self._add_row(dict.fromkeys(out_of[None], 1), 1, 1)
        for block in blocks:
            balance = Counter(self._into[block])
            balance.subtract(out_of[block])
            self._add_row(balance, 0, 0)
        self._prices = [self._add_bound(bound) for bound in bounds]

    def _add_row(self, row: Mapping[int, float], least: float, most: float) -> None:
        self._solver.addRow(least, most, len(row), list(row), list(row.values()))

    def _add_bound(self, bound: _Bound) -> float:
        price = bound.trust / max(bound.target, 0.1)
        row: defaultdict[int, float] = defaultdict(float)
        row[self._solver.getNumCol()] = 1 if bound.is_least else -1
        self._solver.addCol(price * self._scale, 0, highspy.kHighsInf, 0, [], [])
        for block, count in bound.counts.items():
            for column in self._into[block]:
                row[column] += count
        if bound.is_least:
            self._add_row(row, bound.target, highspy.kHighsInf)
        else:
            self._add_row(row, -highspy.kHighsInf, bound.target)
        return price

    def allow(self, block: Block, *, allowed: bool) -> None:
        for column in self._into[block]:
            self._solver.changeColBounds(column, 0, highspy.kHighsInf if allowed else 0)

    def solve(self) -> Trips | None:
        self._solver.run()
        if self._solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        values = list(self._solver.getSolution().col_value)
        misses = values[len(self._edges) :]
        return Trips(
            dict(zip(self._edges, values, strict=False)),
            {block: sum(values[at] for at in into) for block, into in self._into.items() if block},
            sum(miss * price for miss, price in zip(misses, self._prices, strict=True)),
        )


def _arrivals(trips: Trips, loop: Loop) -> float:
    """The warps that come to the loop, whether or not they enter it."""
    return sum(
        flow
        for (source, target), flow in trips.edges.items()
        if source and target and source.address < loop.head.address <= target.address
    )


def trips_of(
    blocks: Sequence[Block],
    loops: Sequence[Loop],
    steps: Sequence[Step],
    runs: Callable[[Step], float],
) -> Trips | None:
    """For one warp, which `runs` each step so many times. None if no way leads to an exit."""
    edges: list[Edge] = [(None, blocks[0])]
    edges += [(block, target) for block in blocks for target in block.successors]
    edges += [(block, None) for block in blocks if block.may_end]
    branching = {step.place for step in steps if step.operation == "branch"}
    costs = {edge: _cost(edge, branching, loops) for edge in edges}
    bounds = [bound for bound in _bounds(blocks, loops, steps, runs) if bound.counts]
    program = _Program(blocks, costs, bounds)
    trips = program.solve()

    # Half a trip of a loop that is unrolled 16 times is no way to take 8 steps, if another fits.
    for loop in reversed(loops):
        if trips and 1e-6 < trips.blocks[loop.head] < 0.9 * _arrivals(trips, loop):
            program.allow(loop.head, allowed=False)
            if (without := program.solve()) and without.misfit <= trips.misfit + 1e-3:
                trips = without
            else:
                program.allow(loop.head, allowed=True)
    return trips
