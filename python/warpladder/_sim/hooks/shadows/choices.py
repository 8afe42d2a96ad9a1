"""Finds the branches that only choose a value, such as `?:` and `if (x > best) best = x`.

Right code makes these on the unset end of a partly filled array, and then drops the result. So
such a branch on an unset value is no finding in itself: it leaves what it chooses unset.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from warpladder._sim.hooks.ir import Function, Instruction, size_of, typed_value, value_of

_HAS_EFFECTS = re.compile(r"atomic|_sync|__syncthreads|printf")
_CONSTRUCTOR = re.compile(r"@_ZN.*C[12]I?\w")
_ENDS = {"ret", "switch", "invoke", "unreachable", "indirectbr", "resume"}


@dataclass(frozen=True)
class Write:
    by: Instruction
    pointer: str
    """As an operand, with its type."""
    bytes: str
    known_as: str
    """An operand with the same value that is there at the branch. Empty for a fixed place in a
    local variable."""


@dataclass(frozen=True)
class Choice:
    join: str
    """The block in which the ways meet again."""
    assigned: Collection[str]
    """The plain variables that one of the ways sets."""
    writes: Sequence[Write]


def _ways(function: Function, branch: Instruction) -> tuple[list[Instruction], str] | None:
    """What lies between a branch and its join, unless that loops or leaves the function."""
    between: list[Instruction] = []
    waiting, last = set(branch.targets), branch
    while all(function.starts[block] > last.number for block in waiting):
        block = min(waiting, key=function.starts.__getitem__)
        waiting.remove(block)
        if not waiting:
            return between, block
        last = function.ends[block]
        if last.opcode in _ENDS:
            return None
        between += function.instructions[function.starts[block] : last.number]
        waiting.update(last.targets)
    return None


def _same_value(function: Function, one: str, other: str) -> bool:
    """Whether the two are worked out in the same way from the same variables."""
    first, second = function.defined.get(one), function.defined.get(other)
    if one == other or first is None or second is None:
        return one == other
    return (
        first.opcode == second.opcode
        and first.opcode not in ("alloca", "call", "invoke", "phi")
        and len(first.names) == len(second.names)
        and re.sub(r"%\d+", "", first.text) == re.sub(r"%\d+", "", second.text)
        and all(_same_value(function, *two) for two in zip(first.names, second.names, strict=True))
    )


def _write(function: Function, branch: Instruction, one: Instruction) -> Write | None:
    if one.opcode == "store":
        pointer, size = one.operands[1], size_of(typed_value(one.operands[0])[0])
    else:
        pointer, size = one.arguments[0], value_of(one.arguments[2])
    address = value_of(pointer)
    if size.startswith("%"):
        return None
    steps = function.steps_to(address)
    if function.variable_at(address) and all(step.has_fixed_offset for step in steps):
        return Write(one, pointer, size, "")
    earlier = function.instructions[function.starts[branch.block] : branch.number]
    for load in (each for each in earlier if each.opcode == "load" and address[0] == "%"):
        if _same_value(function, load.address, address):
            return Write(one, pointer, size, load.operands[1])
    return None


def choice_at(function: Function, branch: Instruction, plain: Collection[str]) -> Choice | None:
    if not (ways := _ways(function, branch)):
        return None
    assigned, writes = set(), []
    for one in ways[0]:
        if one.opcode == "store" and one.address in plain:
            assigned.add(one.address)
        elif one.opcode == "store" or one.is_copy or one.is_fill:
            if not (write := _write(function, branch, one)):
                return None
            writes.append(write)
        elif one.callee:
            gives_value = not one.returned_type.endswith("void") or "sret(" in one.text
            if _HAS_EFFECTS.search(one.callee) or not (
                gives_value or _CONSTRUCTOR.match(one.callee)
            ):
                return None
    return Choice(ways[1], assigned, writes)
