"""The words that findings need, kept as constants in the program."""

import re
from collections.abc import Mapping

from warpladder._sim.hooks.ir import Function, Instruction, value_of
from warpladder._sim.hooks.variables import Part, Variable

_SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "shl": "<<", "lshr": ">>", "ashr": ">>"},
    **{"sdiv": "/", "udiv": "/", "srem": "%", "urem": "%", "and": "&", "or": "|", "xor": "^"},
}
_RANKS = {"*": 5, "/": 5, "%": 5, "+": 4, "-": 4, "<<": 3, ">>": 3, "&": 2, "^": 1, "|": 0}
_BUILT_IN = re.compile(r"@warpladder_sim_(thread_index|block_index|block_size|grid_size)\b(.*)")
_BUILT_IN_NAMES = {
    **{"thread_index": "threadIdx", "block_index": "blockIdx"},
    **{"block_size": "blockDim", "grid_size": "gridDim"},
}
_ESCAPE = re.compile(r"\\..")
_UNKNOWN = "..."
_DEEPEST = 4


def _words(part: Part) -> str:
    """As common/sim/shadow/local.cpp reads them."""
    name = re.sub(r"\s", "_", part.name) or "-"
    own = f"{name} {part.offset} {part.bytes} {part.elements} {part.is_number:d} {len(part.inner)}"
    return " ".join([own, *map(_words, part.inner)])


class Texts:
    """Those of one module."""

    def __init__(self) -> None:
        self._addresses: dict[str, str] = {}
        self._definitions: list[str] = []

    def _define(self, text: str, *, is_description: bool) -> str:
        if text not in self._addresses:
            # Clang writes a byte that is not ASCII as a backslash and two digits. Here a P is
            # written so too, or a name such as POINTERS would be taken for a type.
            spelt = text.replace("P", r"\50") + r"\00"
            kind = f"[{len(_ESCAPE.sub('.', spelt))} x i8]"
            name, value = f"@shadow.text.{len(self._addresses)}", f'c"{spelt}"'
            if is_description:
                kind, value = f"{{ i64, {kind} }}", f"{{ i64 0, {kind} {value} }}"
            self._definitions.append(f"{name} = private global {kind} {value}\n")
            self._addresses[text] = f"bitcast (TO({kind})TO {name} to POINTER)"
        return self._addresses[text]

    def string(self, text: str) -> str:
        return self._define(text, is_description=False)

    def description(self, variable: Variable) -> str:
        return self._define(_words(variable.whole), is_description=True)

    def definitions(self) -> str:
        return "".join(self._definitions)


class Wording:
    """Turns a function's values back into source, as far as they are variables and arithmetic."""

    def __init__(self, function: Function, variables: Mapping[str, Variable]) -> None:
        self._function, self._variables = function, variables

    def is_unsigned(self, value: str) -> bool:
        made = self._function.defined.get(value)
        variable = self._variables.get(made.address) if made and made.opcode == "load" else None
        return variable is not None and variable.whole.is_unsigned

    def _loaded(self, load: Instruction, depth: int) -> str:
        if built_in := _BUILT_IN.search(load.text):
            member = re.search(r"i32 0, i32 (\d)\)", built_in[2])
            offset = re.search(r", i64 (\d)\)", built_in[2])
            axis = int(member[1]) if member else int(offset[1]) // 4 if offset else 0
            return f"{_BUILT_IN_NAMES[built_in[1]]}.{'xyz'[axis]}"
        return self._place(load.address, depth)[0]

    def _place(self, address: str, depth: int) -> tuple[str, Part | None]:
        if variable := self._variables.get(address):
            return variable.whole.name, variable.whole
        made = self._function.defined.get(address)
        if made is None or made.opcode != "getelementptr":
            return _UNKNOWN, None
        base, index = value_of(made.operands[1]), value_of(made.operands[-1])
        if not made.picks_member:
            is_pointer = len(made.operands) == 3
            array = self.of(base, depth + 1) if is_pointer else self._place(base, depth)[0]
            return f"{array}[{self.of(index, depth + 1)}]", None
        # Padding and base classes are members in the IR too, so its numbers fit only plain structs.
        name, part = self._place(base, depth)
        if part and int(index) < len(part.inner) and _is_plain(part):
            return f"{name}.{part.inner[int(index)].name}", part.inner[int(index)]
        return _UNKNOWN, None

    def of(self, value: str, depth: int = 0, least_rank: int = 0) -> str:
        made = self._function.defined.get(value)
        if made is None or depth > _DEEPEST:
            return value if re.fullmatch(r"-?\d+", value) else _UNKNOWN
        if made.opcode == "load":
            return self._loaded(made, depth)
        if made.opcode in ("sext", "zext", "trunc"):
            return self.of(value_of(made.source), depth, least_rank)
        if not (symbol := _SYMBOLS.get(made.opcode)):
            return _UNKNOWN
        left, right = map(value_of, made.operands)
        rank = _RANKS[symbol]
        text = f"{self.of(left, depth + 1, rank)} {symbol} {self.of(right, depth + 1, rank + 1)}"
        return f"({text})" if rank < least_rank else text


def _is_plain(record: Part) -> bool:
    is_dense = sum(member.bytes for member in record.inner) == record.bytes
    return is_dense and all(member.name for member in record.inner)
