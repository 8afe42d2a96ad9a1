"""The shadow of a value that is worked out from others. It is only made where something asks."""

from collections.abc import Mapping

from warpladder._sim.hooks.ir import (
    Function,
    Instruction,
    location,
    offset_in,
    size_of,
    typed_value,
    value_of,
)
from warpladder._sim.hooks.shadows.calls import NONE, Writer
from warpladder._sim.hooks.shadows.reach import Reach
from warpladder._sim.hooks.shadows.texts import Texts, Wording
from warpladder._sim.hooks.variables import Variable

_OPERATORS = [
    *("add", "sub", "mul", "shl", "sdiv", "udiv", "ashr", "lshr", "and", "or"),
    *("sext", "zext", "trunc"),
]
"""As in common/sim/shadow/operation.hpp."""
_CAN_BE_BLAMED = {"add", "sub", "mul", "shl", "sdiv", "udiv", "ashr", "lshr", "trunc"}
_CAN_DROP_BYTES = {"mul", "shl", "ashr", "lshr", "and", "or", "trunc"}
_COPIES = {"select", "bitcast", "extractvalue", "getelementptr"}
_WIDTHS = ("i32", "i64")


class Values:
    def __init__(
        self,
        function: Function,
        variables: Mapping[str, Variable],
        reach: Reach,
        writer: Writer,
        texts: Texts,
    ) -> None:
        self._function, self._variables, self._reach = function, variables, reach
        self._writer, self._texts = writer, texts
        self._wording = Wording(function, variables)
        self.known: dict[str, str] = {}
        """Those of parameters, loads and the like, which are made with the value."""
        self._made: dict[tuple[str, str], str] = {}

    def of(self, operand: str) -> str:
        value = value_of(operand)
        if value not in self._reach.shadowed:
            return NONE
        if value in self._variables and value not in self.known:
            self.known[value] = self._pointer_to(value)
        if value in self.known or value not in self._function.defined:
            return self.known.get(value, NONE)
        key = value, self._function.instructions[self._writer.at].block
        if key not in self._made:
            self._made[key] = self._make(self._function.defined[value])
        return self._made[key]

    def unset_parts(self, *operands: str) -> list[str]:
        """Shadows of which one is unset if any of the operands is. This saves the steps between."""
        parts = []
        for value in map(value_of, operands):
            made = self._function.defined.get(value)
            if value not in self._reach.unset:
                continue
            if made and value not in self.known and self._is_spoilt_whole(made):
                parts += self.unset_parts(*made.names)
            elif (shadow := self.of(value)) != NONE:
                parts.append(shadow)
        return list(dict.fromkeys(parts))

    def _is_spoilt_whole(self, one: Instruction) -> bool:
        drops_bytes = one.opcode in _CAN_DROP_BYTES and self._has_own_rule(one)
        return not drops_bytes and one.opcode not in _COPIES

    @staticmethod
    def _has_own_rule(one: Instruction) -> bool:
        if one.opcode in ("sext", "zext", "trunc"):
            return one.source.startswith(("i8 ", "i16 ", *_WIDTHS)) and one.target_type != "i1"
        return one.opcode in _OPERATORS and one.text.startswith(_WIDTHS)

    def _pointer_to(self, address: str) -> str:
        writer, made = self._writer, self._function.defined.get(address)
        at, writer.at = writer.at, made.number + 1 if made else 0
        pointer = writer.pointer(writer.variable(self._function, address))
        shadow = writer.call("point_to", pointer, self._texts.description(self._variables[address]))
        writer.at = at
        return shadow

    def _text(self, one: Instruction, left: str, right: str) -> str:
        signs = "".join("u" if self._wording.is_unsigned(side) else "-" for side in (left, right))
        expression = self._wording.of(one.result) if one.opcode in _CAN_BE_BLAMED else ""
        return self._texts.string(signs + expression)

    def _integer(self, one: Instruction) -> str:
        if one.opcode in ("sext", "zext", "trunc"):
            (width, left), right = typed_value(one.source), size_of(one.target_type)
            if one.opcode == "sext" and left not in self._reach.unset:
                return self.of(left)
        else:
            (width, left), right = typed_value(one.operands[0]), one.operands[1]
        shadows = self.of(left), self.of(right)
        if width not in _WIDTHS:  # too narrow to have overflowed, so the value does not matter
            width, left = "i32", "0"
        operator, text = _OPERATORS.index(one.opcode), self._text(one, left, right)
        return self._writer.call(
            width, operator, left, right, *shadows, text, place=location(one.line)
        )

    def _element(self, one: Instruction) -> str:
        base, index = self.of(one.operands[1]), value_of(one.operands[-1])
        if index not in self._reach.shadowed:
            return base
        made, stride = self._function.defined.get(index), size_of(one.element_type)
        if made and made.opcode == "zext" and made.source.startswith("i32 "):
            narrow = value_of(made.source)
            return self._writer.call("unsigned_index", base, self.of(narrow), stride, narrow)
        shadow = self.of(made.source if made and made.opcode == "sext" else index)
        return self._writer.call("index", base, shadow, stride)

    def _select(self, one: Instruction) -> str:
        condition, first, second = one.operands
        if not condition.startswith("i1 "):
            return self._writer.mix(self.unset_parts(*one.names))
        shadow = self._writer.make(
            f"select {condition}, i64 {self.of(first)}, i64 {self.of(second)}"
        )
        by = self._writer.mix(self.unset_parts(condition))
        return shadow if by == NONE else self._writer.call("chosen", shadow, by)

    def _part(self, one: Instruction) -> str:
        whole, member = one.operands[:2]
        if not (kind := self._function.type_of(one)) or (shadow := self.of(whole)) == NONE:
            return NONE
        offset = offset_in(typed_value(whole)[0], member, self._writer.pointer_type(kind))
        return self._writer.call("part", shadow, offset)

    def _make(self, one: Instruction) -> str:
        if one.opcode == "getelementptr":
            return self._element(one)
        if one.opcode == "bitcast":
            return self.of(one.source)
        if one.opcode == "select":
            return self._select(one)
        if one.opcode == "extractvalue":
            return self._part(one)
        if self._has_own_rule(one):
            return self._integer(one)
        return self._writer.mix(self.unset_parts(*one.names))
