"""Carries shadows through a function's variables, memory and calls, and checks their uses.

A plain variable has its shadow beside it, in the function. Those of other memory, and of arguments
and results, are with the simulator.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from warpladder._sim.hooks.ir import (
    NAME,
    Instruction,
    is_pointer,
    location,
    size_of,
    typed_value,
    value_of,
)
from warpladder._sim.hooks.shadows.calls import NONE, Effect, Writer
from warpladder._sim.hooks.shadows.choices import Choice, Write
from warpladder._sim.hooks.shadows.module import SHUFFLE
from warpladder._sim.hooks.shadows.reach import Border, DeviceFunction, Reach
from warpladder._sim.hooks.shadows.texts import Texts
from warpladder._sim.hooks.shadows.values import Values
from warpladder._sim.hooks.variables import Variable

_RESULT = 0
"""The slot of a function's result. Argument n has slot n + 1."""
_BY_VALUE = re.compile(r"byval\((.*)\) ")
_WARP_CALL = re.compile(r"@_Z\d+__(?:\w+_sync|syncthreads|syncwarp)")
_INCOMING = re.compile(rf"\[ (.+?), %({NAME}) \]")
_NUMBER = re.compile(r"(?:i\d+|float|double)$")
_UNKNOWN_BYTES = "16"
_ONES = {"float": "0xFFFFFFFFE0000000", "double": "0xFFFFFFFFFFFFFFFF"}
"""What common/sim/hooks/shadow.cpp fills the other variables with."""


def _into_rows(steps: list[Instruction]) -> Iterator[Instruction]:
    """Those that index an array inside something larger, and whose element is then used."""
    for step, outer in pairwise(steps):
        if step.opcode == "getelementptr" and len(step.operands) == 3:
            return  # arithmetic on a pointer may lead back from an array's end
        if outer.opcode != "getelementptr" or step.row_length < 2:
            continue
        # Right code walks over all the rows as `table[0][index]`.
        is_first_row = not outer.picks_member and value_of(outer.operands[-1]) == "0"
        index = value_of(step.operands[-1])
        if not is_first_row and not (index.isdigit() and int(index) < step.row_length):
            yield step


class _Carrier:
    def __init__(
        self, function: DeviceFunction, reach: Reach, writer: Writer, texts: Texts
    ) -> None:
        self.function, self.variables = function.code, function.variables
        self.start_unset, self.reach = function.start_unset, reach
        self.writer, self.texts = writer, texts
        self.values = Values(function.code, function.variables, reach, writer, texts)
        self.slots = {name: writer.slot() for name in sorted(reach.plain & reach.shadowed)}
        joins = sorted({choice.join for choice in reach.choices.values()})
        self.conditions = {join: writer.slot() for join in joins}
        """For each join, the shadow of the branches on the way to it."""
        self.chosen_writes: dict[Instruction, dict[str, Write]] = defaultdict(dict)
        self.assigned: dict[str, set[str]] = defaultdict(set)
        for choice in reach.choices.values():
            self.assigned[choice.join].update(choice.assigned)
            for write in choice.writes:
                self.chosen_writes[write.by][choice.join] = write

    def _enter(self) -> None:
        writer = self.writer
        for number in sorted(self.reach.border.takes):
            parameter, slot = self.function.parameters[number], number + 1
            if not (copied := _BY_VALUE.search(parameter)):
                shadow = writer.call("take", slot)
                if value_of(parameter) not in self.variables:
                    self.values.known[value_of(parameter)] = shadow
            elif self.reach.follows_unset:
                writer.call("take_struct", slot, writer.pointer(parameter), size_of(copied[1]))

    def _leave(self, one: Instruction) -> None:
        writer, reach = self.writer, self.reach
        if reach.border.gives:
            writer.call("pass", _RESULT, self.values.of(one.text))
        own = {made.result for made in self.function.having("alloca")} - reach.plain
        bounded = self.variables.keys() & reach.addressing
        if own & bounded or (own and reach.follows_unset):
            writer.call("leave", writer.frame())
        for parameter in self.function.parameters:  # a struct among them lies in the caller's frame
            if value_of(parameter) in bounded:
                writer.call("end_parameter", self.values.of(parameter))
            if reach.follows_unset and (copied := _BY_VALUE.search(parameter)):
                writer.call("store", writer.pointer(parameter), size_of(copied[1]), NONE, NONE)

    def _may_hold_unset(self, pointer: str) -> bool:
        return self.reach.follows_unset and self.reach.may_point_inward(pointer)

    def _declare(self, address: str, variable: Variable) -> None:
        writer, operand = self.writer, self.writer.variable(self.function, address)
        description = self.texts.description(variable)
        if address not in self.reach.plain:
            writer.call("declare", writer.pointer(operand), description)
            return
        kind = self.function.defined[address].operands[0]
        ones = f"inttoptr (i64 -1 to {kind})" if is_pointer(kind) else _ONES.get(kind, "-1")
        writer.do(f"store {kind} {ones}, {operand}")
        writer.put(self.slots[address], writer.call("unread", description))

    def _of_address(self, operand: str, one: Instruction) -> str:
        """Also checks each index on the way that picks from a row or member of a variable."""
        writer, function = self.writer, self.function
        steps = function.steps_to(value_of(operand))
        is_whole = one.opcode != "call" and all(step.picks_member for step in steps)
        if is_whole and function.variable_at(value_of(operand)):
            return NONE
        for step in _into_rows(steps):
            if (shadow := self.values.of(step.result)) != NONE:
                element = writer.pointer(f"{writer.pointer_type(step.element_type)} {step.result}")
                row = value_of(step.operands[-1]), step.row_length, size_of(step.element_type)
                writer.call("in_row", element, shadow, *row, place=location(one.line))
        return self.values.of(operand)

    def _load(self, one: Instruction) -> str:
        writer, (kind, pointer, *_) = self.writer, one.operands
        if one.address in self.slots:
            shadow = writer.get(self.slots[one.address])
            if one.address not in self.start_unset:
                return shadow
            return writer.call("read", shadow, place=location(one.line))
        if one.address in self.reach.plain or one.is_atomic:
            return NONE
        address, shadow = self._of_address(pointer, one), NONE
        if address != NONE or self._may_hold_unset(pointer):
            arguments = writer.pointer(pointer), size_of(kind), address
            shadow = writer.call("load", *arguments, place=location(one.line))
        if is_pointer(kind) and one.result in self.reach.addressing:
            writer.at = one.number + 1
            return writer.call("recover", writer.pointer(f"{kind} {one.result}"), shadow)
        return shadow

    def _store(self, one: Instruction) -> None:
        writer, reach, (stored, pointer, *_) = self.writer, self.reach, one.operands
        if one.address in self.slots:
            writer.put(self.slots[one.address], self.values.of(stored))
        if one.address in reach.plain or one.is_atomic:
            return
        kind, value = typed_value(stored)
        shadow = self.values.of(value) if value in reach.unset else NONE
        shadows = self._of_address(pointer, one), shadow
        if shadows != (NONE, NONE) or self._may_hold_unset(pointer):
            target = writer.pointer(pointer), size_of(kind)
            writer.call("store", *target, *shadows, place=location(one.line))
        if is_pointer(kind) and value in reach.addressing:
            writer.call("escape", writer.pointer(stored), self.values.of(value))

    def _copy_or_fill(self, one: Instruction) -> None:
        writer, (to, origin, size, *_) = self.writer, one.arguments
        place, target = location(one.line), self._of_address(to, one)
        source = NONE if one.is_fill else self._of_address(origin, one)
        if (target, source) == (NONE, NONE) and not self.reach.follows_unset:
            return
        if one.is_fill:
            writer.call("store", writer.pointer(to), value_of(size), target, NONE, place=place)
        else:
            ends = writer.pointer(to), writer.pointer(origin), value_of(size)
            writer.call("copy", *ends, target, source, place=place)

    def _call_with_hooks(self, one: Instruction, border: Border, after: int) -> str:
        writer = self.writer
        for number in sorted(border.takes):
            argument = one.arguments[number]
            if "byval(" not in argument:
                if (shadow := self.values.of(argument)) != NONE:
                    writer.call("pass", number + 1, shadow)
            elif self.reach.follows_unset:
                address = writer.make("ptrtoint {} {} to i64".format(*typed_value(argument)))
                writer.call("pass", number + 1, address)
        writer.at = after
        is_wanted = border.gives and one.result in self.reach.shadowed
        return writer.call("take", _RESULT) if is_wanted else NONE

    def _hand_over(self, one: Instruction, argument: str, place: str) -> None:
        is_atomic = "atomic" in one.callee and argument is one.arguments[0]
        size = _UNKNOWN_BYTES
        if known := re.search(r"dereferenceable\((\d+)\)", argument):
            size = known[1]
        elif is_atomic:
            size = size_of(number[0] if (number := _NUMBER.search(one.returned_type)) else "i8")
        writer, shadow = self.writer, self.values.of(argument)
        if (is_atomic and shadow != NONE) or self._may_hold_unset(argument):
            writer.call(
                "hand_over", writer.pointer(argument), size, shadow, int(is_atomic), place=place
            )

    def _call_without_hooks(self, one: Instruction, after: int, place: str) -> str:
        writer, values, numbers = self.writer, self.values, []
        for argument in one.arguments:
            if not value_of(argument).startswith("%"):
                continue
            if is_pointer(typed_value(argument)[0]):
                self._hand_over(one, argument, place)
            else:
                numbers.append(argument)
        if "atomic" in one.callee:
            for number in (one for one in numbers if value_of(one) in self.reach.unset):
                size = size_of(typed_value(number)[0])
                writer.call("use_in_atomic", values.of(number), size, place=place)
        elif "printf" in one.callee:
            writer.use(Effect.PRINT, values.unset_parts(*numbers), place)
        elif _WARP_CALL.match(one.callee):
            writer.use(Effect.WARP_CALL, values.unset_parts(*numbers), place)
        elif one.result and "__byte_perm" not in one.callee:  # which may drop any of its bytes
            return writer.mix(values.unset_parts(*numbers))
        return NONE

    def _call(self, one: Instruction) -> str:
        if one.is_copy or one.is_fill:
            self._copy_or_fill(one)
            return NONE
        after, place = one.number + 1, location(one.line)
        if one.opcode == "invoke":
            rest = self.function.instructions[after].line
            after = self.function.first_after_phis(re.findall(rf"label %({NAME})", rest)[0])
            place = location(rest)
        if SHUFFLE.match(one.callee):
            mask, _, *lanes = one.arguments
            self.writer.use(Effect.WARP_CALL, self.values.unset_parts(mask, *lanes), place)
        if border := self.reach.borders.get(one):
            return self._call_with_hooks(one, border, after)
        return self._call_without_hooks(one, after, place)

    def _again(self, operand: str) -> str:
        """A pointer to a fixed place in a local variable, made anew where the writer is."""
        steps = self.function.steps_to(value_of(operand))
        kind, value = typed_value(operand)
        pointer = self.function.variable_at(value)
        for step in reversed(steps):
            base = re.escape(value_of(step.base))
            pointer = self.writer.make(f"{step.opcode} " + re.sub(rf"{base}\b", pointer, step.text))
        return f"{kind} {pointer}"

    def _choose(self, branch: Instruction, choice: Choice) -> None:
        writer, slot = self.writer, self.conditions[choice.join]
        by = writer.mix([writer.get(slot), *self.values.unset_parts(branch.condition)])
        writer.put(slot, by)
        for write in choice.writes:  # for the way that does not make them
            pointer = writer.pointer(write.known_as or self._again(write.pointer))
            writer.call("depends", pointer, write.bytes, by, place=location(branch.line))

    def _branch(self, one: Instruction) -> None:
        if choice := self.reach.choices.get(one):
            self._choose(one, choice)
            return
        end = one.number
        while one.opcode == "switch" and not location(self.function.instructions[end].line):
            end += 1  # its location comes after its list of cases
            if self.function.instructions[end].line.startswith("  ]"):
                break
        parts = self.values.unset_parts(one.operands[0])
        self.writer.use(Effect.BRANCH, parts, location(self.function.instructions[end].line))

    def _phi(self, one: Instruction) -> str:
        incoming, function = _INCOMING.findall(one.text), self.function
        if one.result not in self.reach.shadowed or any(
            function.ends[block].number > one.number or function.ends[block].opcode == "invoke"
            for _, block in incoming
        ):
            return NONE
        ways = []
        for value, block in incoming:
            self.writer.at = function.ends[block].number
            ways.append(f"[ {self.values.of(value)}, %{block} ]")
        self.writer.at = one.number
        return self.writer.make(f"phi i64 {', '.join(ways)}")

    def _join(self, block: str) -> None:
        writer, known = self.writer, self.values.known
        by = writer.get(self.conditions[block])
        writer.put(self.conditions[block], NONE)
        for phi in self.function.phis_of(block):
            known[phi.result] = writer.call("chosen", known[phi.result], by)
        for slot in (self.slots[name] for name in sorted(self.assigned[block])):
            writer.put(slot, writer.call("chosen", writer.get(slot), by))

    def _follow(self, one: Instruction) -> None:
        rules = {"load": self._load, "phi": self._phi, "call": self._call, "invoke": self._call}
        if one.opcode in rules and (one.callee or one.opcode in ("load", "phi")):
            self.values.known[one.result] = rules[one.opcode](one)
        elif one.opcode == "store":
            self._store(one)
        elif one.condition or one.opcode == "switch":
            self._branch(one)
        elif one.opcode == "ret":
            self._leave(one)
        self.writer.at = one.number + 1
        for join, write in self.chosen_writes.get(one, {}).items():
            by, pointer = self.writer.get(self.conditions[join]), self.writer.pointer(write.pointer)
            self.writer.call("depends", pointer, write.bytes, by, place=location(one.line))

    def run(self) -> dict[int, list[str]]:
        self._enter()
        joins = {self.function.first_after_phis(block): block for block in self.conditions}
        declared = {self.variables[name].number: name for name in self.start_unset}
        for one in self.function.instructions:
            self.writer.at = one.number
            if one.number in joins:
                self._join(joins[one.number])
            if one.number in declared:
                self._declare(declared[one.number], self.variables[declared[one.number]])
            self._follow(one)
        return self.writer.before


def carrying(
    function: DeviceFunction, reach: Reach, writer: Writer, texts: Texts
) -> dict[int, list[str]]:
    """What to put before each line, by its number."""
    return _Carrier(function, reach, writer, texts).run()
