"""Works out which of a function's values can have a shadow at all. The others need no hooks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from warpladder._sim.hooks.ir import Function, Instruction, location, typed_value, value_of
from warpladder._sim.hooks.shadows.choices import Choice, choice_at
from warpladder._sim.hooks.variables import Variable

_SCALAR = re.compile(r"i\d+|float|double|ptr|.*\*")
_BUILT_IN = re.compile(r"@warpladder_sim_(?:thread|block|grid)_(?:index|size)")
_MAY_OVERFLOW = re.compile(r"(?:add|sub|mul|shl) i32 (?!.*, -?[01]$)|trunc i64 .* to i32$")
_KEEPS_POINTERS = {"load", "store", "getelementptr", "bitcast", "phi", "select"}
_KEEPS_OVERFLOWS = {
    *("add", "sub", "mul", "shl", "sdiv", "udiv", "ashr", "lshr", "sext", "zext", "trunc"),
    *_KEEPS_POINTERS,
}

_Edges = dict[str, list[str]]


def _closure(starts: Iterable[str], edges: _Edges) -> set[str]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = [name for name in edges.get(waiting.pop(), ()) if name not in reached]
        reached.update(new)
        waiting += new
    return reached


def _plain_variables(function: Function) -> set[str]:
    """The numbers and pointers that are only ever loaded and stored, as what they are."""
    kinds = {one.result: one.operands[0] for one in function.having("alloca")}
    plain = {name for name, kind in kinds.items() if _SCALAR.fullmatch(kind)}
    for one in function.instructions:
        if one.opcode not in ("load", "store"):
            plain.difference_update(one.names)
            continue
        plain.discard(value_of(one.operands[0]))
        if one.address in plain and typed_value(one.operands[0])[0] != kinds[one.address]:
            plain.discard(one.address)
    return plain


class Reach:
    def __init__(
        self,
        function: Function,
        variables: Mapping[str, Variable],
        passes_shadows: Callable[[Instruction], bool],
        *,
        is_kernel: bool,
    ) -> None:
        self._function = function
        self.plain = _plain_variables(function)
        self.start_unset = {
            address for address, one in variables.items() if not self._is_set_at_once(address, one)
        }
        self._all: _Edges = defaultdict(list)
        self._pointers: _Edges = defaultdict(list)
        self._overflows: _Edges = defaultdict(list)
        for one in function.instructions:
            self._link(one)

        given = [] if is_kernel else [value_of(one) for one in function.parameters]
        self._may_point_inward = self._inward_pointers(given)
        arriving = [
            one.result
            for one in function.instructions
            if (one.opcode == "load" and self.may_hold_shadows(one.operands[1]))
            or (one.callee and passes_shadows(one))
        ]
        self.choices: dict[Instruction, Choice] = {}
        self.unset = self._unset_values([*given, *arriving, *self.start_unset & self.plain])
        """The values and plain variables that may be unset."""
        made = (one.result for one in function.instructions if self._may_overflow(one))
        sources = [*self.unset, *made, *variables.keys() - self.plain]
        self.shadowed = _closure(sources, self._overflows)

    @staticmethod
    def _may_overflow(one: Instruction) -> bool:
        """A step of one is left out, so that a loop's counter costs nothing."""
        return one.opcode in _KEEPS_OVERFLOWS and bool(
            _MAY_OVERFLOW.match(f"{one.opcode} {one.text}")
        )

    def _is_set_at_once(self, address: str, variable: Variable) -> bool:
        if variable.is_parameter or not variable.whole.is_number:
            return variable.is_parameter
        later = self._function.instructions[variable.number :]
        first = next((one for one in later if address in one.names), None)
        if first is None or first.opcode != "store" or first.address != address:
            return first is None
        is_whole = address in self.plain or location(first.line) == variable.location
        return is_whole and (
            first.block == later[0].block or location(first.line) == variable.location
        )

    def _link(self, one: Instruction) -> None:
        taken, given = one.names, one.result
        if one.opcode == "store":
            taken = [value_of(one.operands[0])]
            given = one.address if one.address in self.plain else ""
        for name in taken if given else ():
            self._all[name].append(given)
            if one.opcode in _KEEPS_OVERFLOWS:
                self._overflows[name].append(given)
        if given and one.opcode in _KEEPS_POINTERS:
            for name in [value_of(one.operands[1])] if one.opcode == "getelementptr" else taken:
                self._pointers[name].append(given)

    def _inward_pointers(self, given: list[str]) -> set[str]:
        """A kernel's own arguments point to global memory. Others may lead anywhere."""
        function, starts = self._function, list(given)
        starts += [value_of(one) for one in function.parameters if "byval(" in one]
        for one in function.instructions:
            if one.opcode == "store":
                starts += [one.address] if "@" in one.operands[0] else []
            elif one.opcode == "load":
                starts += [] if one.address in self.plain else [one.result]
            elif one.opcode not in _KEEPS_POINTERS or "@" in one.text:
                starts += [] if one.result in self.plain else [one.result]
        return _closure(starts, self._pointers)

    def may_hold_shadows(self, pointer: str) -> bool:
        """Whether the operand may point to the stack or to shared memory, and no plain variable."""
        address = value_of(pointer)
        if not address.startswith("%"):
            return not _BUILT_IN.search(pointer)
        return address in self._may_point_inward and address not in self.plain

    def _unset_values(self, starts: list[str]) -> set[str]:
        function = self._function
        branches = [one for one in function.having("br") if one.condition]
        while True:
            unset = _closure(starts, self._all)
            new = [one for one in branches if one.condition in unset]
            if not new:
                return unset
            branches = [one for one in branches if one.condition not in unset]
            for branch in new:
                if choice := choice_at(function, branch, self.plain):
                    self.choices[branch] = choice
                    phis = (one.result for one in function.phis_of(choice.join))
                    self._all[branch.condition] += [*choice.assigned, *phis]
