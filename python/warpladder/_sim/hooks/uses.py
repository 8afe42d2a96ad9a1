"""Tells the race checker what a function does with a value that it loads.

A flag and the data that it announces may both be volatile, and only their use tells them apart.
"""

import re
from collections import defaultdict
from enum import IntEnum
from functools import cached_property

from warpladder._sim.hooks.ir import Function, Instruction, value_of

DECLARATIONS = "declare void @warpladder_sim_next_load(POINTER, i8 zeroext)\n"

_ARITHMETIC = {"add", "sub", "mul", "fadd", "fsub", "fmul", "fdiv", "getelementptr"}
_SWAP = re.compile("atomicCAS|compare_exchange")
_AGAINST_CONSTANT = re.compile(r"(?:eq|ne) .*, (?:-?\d+|null)$")


class Use(IntEnum):
    """As in common/sim/include/warpladder_sim/ordering.h."""

    DATA = 0
    COMPARED = 1
    WATCHED = 2
    PLAIN_WAIT = 3
    GUESS = 4


class _Uses:
    def __init__(self, function: Function) -> None:
        self.function = function

    def _source(self, name: str) -> str:
        """A local variable stands for all that it ever holds."""
        return self.function.variable_at(name) or name

    def _flow(self, one: Instruction) -> tuple[list[str], str]:
        """The values and variables that an instruction takes, and the one that it gives."""
        variable_at = self.function.variable_at
        if one.opcode == "store":
            return [value_of(one.operands[0])], variable_at(one.address)
        if one.opcode == "load":
            return [variable_at(one.address)], one.result
        if one.is_copy:
            to, origin = (variable_at(value_of(argument)) for argument in one.arguments[:2])
            return [origin], to
        return [self._source(name) for name in one.names], one.result

    @cached_property
    def _users(self) -> dict[str, list[tuple[Instruction, str]]]:
        users = defaultdict(list)
        for one in self.function.instructions:
            taken, given = self._flow(one)
            for name in filter(None, taken):
                users[name].append((one, given))
        return users

    def _reach(self, load: Instruction, *, through_arithmetic: bool) -> dict[Instruction, set[str]]:
        """The instructions that the value gets to, each with the names that it arrives under."""
        reached: dict[Instruction, set[str]] = defaultdict(set)
        names = [load.result]
        for name in names:
            for user, given in self._users[name]:
                reached[user].add(name)
                passes = through_arithmetic or user.opcode not in _ARITHMETIC
                if passes and given and given not in names:
                    names.append(given)
        return reached

    @cached_property
    def _exits(self) -> dict[Instruction, range]:
        """The branches that can end a loop, each with the innermost such loop."""
        function, loops = self.function, {}
        for branch in function.having("br"):
            for head in (function.starts[target] for target in branch.targets):
                if head <= branch.number:
                    loops[head] = range(head, branch.number + 1)

        def leaves(block: str, loop: range) -> bool:
            end = function.ends[block]
            onward = [] if end.condition else end.targets
            return any(function.starts[one] not in loop for one in (block, *onward))

        return {
            branch: loop
            for loop in sorted(loops.values(), key=len, reverse=True)
            for branch in function.instructions[loop.start : loop.stop]
            if branch.condition and any(leaves(target, loop) for target in branch.targets)
        }

    def _is_out_parameter(self, pointer: str) -> bool:
        function = self.function
        references = {value_of(one) for one in function.parameters if "dereferenceable" in one}
        made = function.defined.get(pointer)
        return any(
            made and made.opcode == "load" and made.address == store.address
            for store in function.having("store")
            if value_of(store.operands[0]) in references
        )

    def _watches(self, user: Instruction) -> bool:
        """A value that leaves the function may be waited on by its caller."""
        if user.opcode == "store":
            return self._is_out_parameter(user.address)
        if user.opcode == "icmp":
            return bool(_AGAINST_CONSTANT.match(user.text))
        return user.opcode in ("ret", "switch") or user.text.endswith(" to i1")

    def _starts_a_total(self, direct: dict[Instruction, set[str]]) -> bool:
        """Whether it goes into a variable that is then added to. What leaves that is no flag."""
        holders = {name for names in direct.values() for name in names}
        return any(
            given in holders
            for one in direct
            if one.opcode in ("add", "fadd")
            for _, given in self._users[one.result]
        )

    def _unchanging(self, name: str, loop: range, path: tuple[str, ...]) -> set[Instruction] | None:
        """The loads from memory that a value rests on; None if the loop itself changes it."""
        function = self.function
        made = function.defined.get(name)
        if name in path or (made and (made.is_volatile or "atomic" in made.callee)):
            return None
        if made is None or (made.number not in loop and made.opcode != "alloca"):
            return set()
        loads, inputs = set(), made.names
        if made.opcode == "alloca":
            inside = function.instructions[loop.start : loop.stop]
            if any(one.callee and name in self._flow(one)[0] and not one.is_copy for one in inside):
                return None
            flows = [self._flow(one) for one in inside]
            inputs = [origin for taken, given in flows if given == name for origin in taken]
        elif made.opcode == "load" and not function.variable_at(made.address):
            loads.add(made)
        for one in inputs:
            further = self._unchanging(one, loop, (*path, name))
            if further is None:
                return None
            loads |= further
        return loads

    @cached_property
    def _plain_waits(self) -> set[Instruction]:
        exits = self._exits.items()
        return {
            load for one, loop in exits for load in self._unchanging(one.condition, loop, ()) or ()
        }

    @cached_property
    def _swaps(self) -> list[Instruction]:
        return [one for one in self.function.instructions if _SWAP.search(one.callee)]

    def of(self, load: Instruction) -> Use:
        if load.is_volatile or self._swaps:
            direct = self._reach(load, through_arithmetic=False)
            for swap in self._swaps:
                expected = {self._source(value_of(one)) for one in swap.arguments[1:2]}
                if expected & direct.get(swap, set()):
                    return Use.GUESS
        if not load.is_volatile:
            return Use.PLAIN_WAIT if load in self._plain_waits else Use.DATA
        reached = self._reach(load, through_arithmetic=True)
        watchers = [one for one in direct if self._watches(one)]
        if self._starts_a_total(direct):
            watchers = [one for one in watchers if one.opcode != "ret"]
        if self._exits.keys() & reached or watchers:
            return Use.WATCHED
        compared = any(one.opcode in ("icmp", "fcmp") or one.callee for one in direct)
        return Use.COMPARED if compared else Use.DATA


def may_have_marks(text: str) -> bool:
    """Most functions can be ruled out unparsed."""
    return "load volatile" in text or "  br i1 " in text or bool(_SWAP.search(text))


def marks(function: Function) -> dict[int, list[str]]:
    """What to put before each line, by its number."""
    uses, before = _Uses(function), {}
    for load in function.having("load"):
        if not function.variable_at(load.address) and (use := uses.of(load)):
            before[load.number] = [
                f"  %use.{load.number} = bitcast {load.operands[1]} to POINTER",
                f"  call void @warpladder_sim_next_load(POINTER %use.{load.number}, "
                f"i8 zeroext {use.value})",
            ]
    return before
