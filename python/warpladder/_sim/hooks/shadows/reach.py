"""Works out which of a function's values can have a shadow that matters. The rest need no hooks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from warpladder._sim.hooks.ir import Function, Instruction, is_pointer, typed_value, value_of
from warpladder._sim.hooks.shadows.choices import Choice, choice_at
from warpladder._sim.hooks.variables import Part, Variable

_SCALAR = re.compile(r"i\d+|float|double|ptr|.*\*")
_BUILT_IN = re.compile(r"@warpladder_sim_(?:thread|block|grid)_(?:index|size)")
# A step of one is left out, so that a loop's counter costs nothing.
_MAY_OVERFLOW = re.compile(r"(?:add|sub|mul|shl) i32 (?!.*, -?[01]$)|trunc i64 .* to i32$")
_KEEPS_POINTERS = {"getelementptr", "bitcast", "phi", "select"}
_KEEPS_OVERFLOWS = {
    *("add", "sub", "mul", "shl", "sdiv", "udiv", "ashr", "lshr", "sext", "zext", "trunc"),
    *_KEEPS_POINTERS,
}


class _Graph:
    """From each value or plain variable to those that are made from it."""

    def __init__(self) -> None:
        self._onward: dict[str, list[str]] = defaultdict(list)
        self._back: dict[str, list[str]] = defaultdict(list)

    def link(self, sources: Iterable[str], target: str) -> None:
        for source in sources:
            self._onward[source].append(target)
            self._back[target].append(source)

    @staticmethod
    def _closure(starts: Iterable[str], edges: Mapping[str, list[str]]) -> set[str]:
        reached = set(starts)
        waiting = list(reached)
        while waiting:
            new = [name for name in edges.get(waiting.pop(), ()) if name not in reached]
            reached.update(new)
            waiting += new
        return reached

    def after(self, starts: Iterable[str]) -> set[str]:
        return self._closure(starts, self._onward)

    def before(self, ends: Iterable[str]) -> set[str]:
        return self._closure(ends, self._back)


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


def _has_array(part: Part) -> bool:
    return part.elements > 0 or any(map(_has_array, part.inner))


@dataclass(frozen=True)
class Border:
    """What crosses a call."""

    takes: frozenset[int]
    """The numbers of the arguments, from 0."""
    gives: bool


@dataclass(frozen=True)
class DeviceFunction:
    code: Function
    variables: Mapping[str, Variable]
    start_unset: set[str]
    is_kernel: bool


class Reach:
    def __init__(
        self,
        function: DeviceFunction,
        border_of: Callable[[Instruction], Border | None],
        *,
        follows_unset: bool,
    ) -> None:
        self._function, self._code, self.follows_unset = function, function.code, follows_unset
        self.plain = _plain_variables(self._code)
        calls = (one for one in self._code.instructions if one.callee)
        self.borders = {one: border for one in calls if (border := border_of(one))}
        self._given = [] if function.is_kernel else list(map(value_of, self._code.parameters))
        self._results = [one.result for one, border in self.borders.items() if border.gives]
        self._all, self._pointers, self._overflows = _Graph(), _Graph(), _Graph()
        for one in self._code.instructions:
            self._link(one)
        self._may_point_inward = self._inward_pointers()

        self.choices: dict[Instruction, Choice] = {}
        self.unset = self._unset_values() if follows_unset else set()
        """The values and plain variables that may be unset."""
        self.addressing = self._overflows.after(self._origins())
        """Those that may have overflowed or point into a local, and then make an address."""
        self.addressing &= self._overflows.before(map(value_of, self._addresses()))
        self.shadowed = self.unset | self.addressing

    @cached_property
    def border(self) -> Border:
        takes = (number for number, name in enumerate(self._given) if name in self.shadowed)
        returned = (value_of(one.text) for one in self._code.having("ret"))
        return Border(frozenset(takes), not self.shadowed.isdisjoint(returned))

    def _link(self, one: Instruction) -> None:
        if one.opcode in ("load", "store") and one.address in self.plain:
            source = one.address if one.result else value_of(one.operands[0])
            for graph in (self._all, self._pointers, self._overflows):
                graph.link([source], one.result or one.address)
        elif one.result:
            if self.follows_unset:
                self._all.link(one.names, one.result)
            if one.opcode in _KEEPS_OVERFLOWS:
                self._overflows.link(one.names, one.result)
            if one.opcode in _KEEPS_POINTERS:
                bases = [value_of(one.base)] if one.opcode == "getelementptr" else one.names
                self._pointers.link(bases, one.result)

    def _inward_pointers(self) -> set[str]:
        """A kernel's own arguments point to global memory. Others may lead anywhere."""
        starts = [*self._given, *self._function.variables.keys() - self.plain]
        starts += [value_of(one) for one in self._code.parameters if "byval(" in one]
        for one in self._code.instructions:
            if one.opcode == "store":
                starts += [one.address] if "@" in one.operands[0] else []
            elif one.opcode == "load":
                starts += [] if one.address in self.plain else [one.result]
            elif one.opcode not in _KEEPS_POINTERS or "@" in one.text:
                starts += [] if one.result in self.plain else [one.result]
        return self._pointers.after(starts)

    def may_point_inward(self, pointer: str) -> bool:
        """Whether the operand may point to the stack or to shared memory, but no plain variable."""
        address = value_of(pointer)
        if not address.startswith("%"):
            return not _BUILT_IN.search(pointer)
        return address in self._may_point_inward and address not in self.plain

    def _inward_loads(self) -> list[Instruction]:
        return [one for one in self._code.having("load") if self.may_point_inward(one.operands[1])]

    def _unset_values(self) -> set[str]:
        starts = [*self._given, *self._results, *self._function.start_unset & self.plain]
        starts += [one.result for one in self._inward_loads()]
        branches = [one for one in self._code.having("br") if one.condition]
        while True:
            unset = self._all.after(starts)
            new = [one for one in branches if one.condition in unset]
            if not new:
                return unset
            branches = [one for one in branches if one.condition not in unset]
            for branch in new:
                if choice := choice_at(self._code, branch, self.plain):
                    self.choices[branch] = choice
                    starts += choice.assigned
                    starts += [one.result for one in self._code.phis_of(choice.join)]

    def _origins(self) -> Iterator[str]:
        yield from self._given
        yield from self._results
        yield from (one.result for one in self._inward_loads() if is_pointer(one.operands[0]))
        indexed = []
        for one in self._code.instructions:
            if one.opcode == "getelementptr" and not one.picks_member:
                indexed.append(value_of(one.base))
            elif one.opcode in _KEEPS_OVERFLOWS and _MAY_OVERFLOW.match(f"{one.opcode} {one.text}"):
                yield one.result
        used_as_arrays = self._pointers.before(indexed)
        for address, variable in self._function.variables.items():
            if address not in self.plain and (
                address in used_as_arrays or _has_array(variable.whole)
            ):
                yield address

    def _addresses(self) -> Iterator[str]:
        """The operands that are used as an address here, or may be elsewhere."""
        for one in self._code.instructions:
            if one.opcode in ("load", "store") and one.address not in self.plain:
                yield one.address
                if one.opcode == "store" and is_pointer(typed_value(one.operands[0])[0]):
                    yield one.operands[0]
            elif one.opcode == "ret" and one.text != "void":
                yield one.text
            elif border := self.borders.get(one):
                yield from (one.arguments[number] for number in border.takes)
            elif one.callee:
                yield from (each for each in one.arguments if is_pointer(typed_value(each)[0]))
