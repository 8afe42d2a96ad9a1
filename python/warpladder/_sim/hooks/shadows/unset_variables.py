"""Finds the variables that may be read before they are set. Most are plainly set first."""

import re
from collections.abc import Mapping

from warpladder._sim.hooks.ir import Function, Instruction, size_of, typed_value, value_of
from warpladder._sim.hooks.variables import Part, Variable

_Written = frozenset[tuple[str, int]]
"""Places in a variable, each with its size."""


def _bytes_with_a_value(part: Part) -> int:
    inner = sum(map(_bytes_with_a_value, part.inner))
    return part.bytes if part.is_number else inner * max(part.elements, 1)


class _Paths:
    """Those that lead on from one variable's declaration."""

    def __init__(self, function: Function, address: str, variable: Variable) -> None:
        self._function, self._address, self._variable = function, address, variable
        self._needed = min(_bytes_with_a_value(variable.whole), variable.whole.bytes)

    def _is_inside(self, pointer: str) -> bool:
        steps = self._function.steps_to(pointer)
        return (value_of(steps[-1].base) if steps else pointer) == self._address

    def _write(self, one: Instruction) -> tuple[str, int] | None:
        """What an instruction that takes the variable sets of it, if that is all that it does."""
        if one.opcode == "store":
            target, others = one.operands[1], one.operands[:1]
            size = size_of(typed_value(one.operands[0])[0])
        elif one.is_copy or one.is_fill:
            target, others, size = one.arguments[0], one.arguments[1:], value_of(one.arguments[2])
        elif one.arguments and "sret(" in one.arguments[0]:
            target, others, size = one.arguments[0], one.arguments[1:], ""
        else:
            return None
        steps = self._function.steps_to(value_of(target))
        if any(self._is_inside(value_of(other)) for other in others):
            return None
        if not all(step.has_fixed_offset for step in steps):
            return None
        path = " ".join(re.sub(r"%\d+", "", step.text) for step in steps)
        if size.isdigit():
            return path, int(size)
        if "<2 x float>" in size and "{" not in size:
            return path, 8
        # A struct that a function has returned. Any unset bytes in it are that function's.
        is_whole = all(step.opcode == "bitcast" for step in steps) and not size.startswith("%")
        return path, self._needed if is_whole else 0

    def _through(self, start: int, written: _Written) -> tuple[list[str], _Written] | None:
        """The blocks that come next with part of it still unset. None if it is used first."""
        for one in self._function.instructions[start:]:
            if sum(size for _, size in written) >= self._needed or one.opcode == "unreachable":
                return [], written
            if one.opcode == "br":
                return one.targets, written
            if one.opcode in ("switch", "invoke", "indirectbr", "resume"):
                return None
            if one.opcode == "ret":  # a parameter is then the caller's place for the result
                return ([], written) if self._address in self._function.defined else None
            if one.opcode not in ("getelementptr", "bitcast") and any(
                map(self._is_inside, one.names)
            ):
                if not (write := self._write(one)):
                    return None
                written |= {write}
        return None

    def all_set_it_first(self) -> bool:
        waiting: list[tuple[int, _Written]] = [(self._variable.number, frozenset())]
        known: dict[str, _Written] = {}
        while waiting:
            if (onward := self._through(*waiting.pop())) is None:
                return False
            blocks, written = onward
            for block in blocks:
                on_every_path = known.get(block, written) & written
                if known.get(block) != on_every_path:
                    known[block] = on_every_path
                    waiting.append((self._function.starts[block], on_every_path))
        return True


def unset_variables(function: Function, variables: Mapping[str, Variable]) -> set[str]:
    return {
        address
        for address, variable in variables.items()
        if not variable.is_parameter and not _Paths(function, address, variable).all_set_it_first()
    }
