"""Reads as much of a function's LLVM IR as the hooks need. Clang has written it, at -O0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

NAME = r'(?:[-\w$.]+|"[^"]*")'
LABEL = re.compile(rf"^({NAME}):")
TARGET = re.compile(rf"label %({NAME})")

_LOCAL = re.compile(rf"%{NAME}")
_GLOBAL_CALL = re.compile(rf"(@{NAME})\(")
_INSTRUCTION = re.compile(rf"  (?:(%{NAME}) = )?(?:tail )?(\w+) ?(.*?)(?:, !\w.*)?$")
_DEBUG_LOCATION = re.compile(r", !dbg !\d+")
_ATTRIBUTES = re.compile(
    r" (?:(?:align \d+|noundef|nonnull|noalias|signext|zeroext|immarg|writable|dead_on_\w+)\b"
    r'|(?:byval|sret|dereferenceable\w*|nofpclass|captures)\((?:"[^"]*"|[^)])*\))'
)
_WORD = re.compile(rf"%?{NAME}")
_SUFFIX = re.compile(r"\*+| ?(?=\()")
_ARRAY = re.compile(r"\[(\d+) x (.*)\]")
_BYTES = {"half": 2, "float": 4, "double": 8, "x86_fp80": 10, "ptr": 8}
_PIECE = re.compile(r'"[^"]*"|[][(){}<>,]')


def location(line: str) -> str:
    found = _DEBUG_LOCATION.search(line)
    return found[0] if found else ""


def split(text: str) -> list[str]:
    """At the commas outside brackets and quotes, up to a closing bracket that none opened."""
    parts, start, end, depth = [], 0, len(text), 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in "([{<") - (piece[0] in ")]}>")
        if depth < 0:
            end = piece.start()
            break
        if piece[0] == "," and depth == 0:
            parts.append(text[start : piece.start()].strip())
            start = piece.end()
    return [*parts, text[start:end].strip()] if end > 0 else []


def value_of(operand: str) -> str:
    """`float noundef %3` gives `%3`. A constant gives something that names no value."""
    return operand.rpartition(" ")[2]


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for piece in _PIECE.finditer(text, start):
        depth += (piece[0] in "([{<") - (piece[0] in ")]}>")
        if depth == 0:
            return piece.end()
    return len(text)


@cache
def typed_value(operand: str) -> tuple[str, str]:
    """`float* noundef %3` gives `float*` and `%3`."""
    word = _WORD.match(operand)
    end = word.end() if word else _end_of_brackets(operand, 0)
    while suffix := _SUFFIX.match(operand, end):  # stars, and the parameters of a function
        end = suffix.end() if "*" in suffix[0] else _end_of_brackets(operand, suffix.end())
    rest = operand[end:]
    return operand[:end], value_of(rest) if _LOCAL.fullmatch(value_of(rest)) else _bare(rest)


def _bare(constant: str) -> str:
    while attribute := _ATTRIBUTES.match(constant):
        constant = constant[attribute.end() :]
    return constant.strip()


def is_pointer(kind: str) -> bool:
    return kind.endswith("*") or bool(re.search(r"(?:^| )ptr$", kind))


def _distance(kind: str, indices: str, pointer: str) -> str:
    return f"ptrtoint ({pointer} getelementptr ({kind}, TO({kind})TO null, {indices}) to i64)"


def offset_in(kind: str, member: str, pointer: str) -> str:
    """In bytes, as a constant. `pointer` is the type of a pointer to that member."""
    return _distance(kind, f"i32 0, i32 {member}", pointer)


@cache
def size_of(kind: str) -> str:
    """In bytes, as a constant. `TO(type)TO` stands for a pointer to a type."""
    if bits := re.fullmatch(r"i(\d+)", kind):
        return str((int(bits[1]) + 7) // 8)
    size = _BYTES.get("ptr" if is_pointer(kind) else kind)
    return str(size) if size else _distance(kind, "i32 1", f"TO({kind})TO")


@dataclass(eq=False)
class Instruction:
    line: str
    number: int
    block: str
    result: str = ""
    opcode: str = ""
    """Empty for a label, or a further line of the instruction before."""
    text: str = ""

    @cached_property
    def operands(self) -> list[str]:
        return split(self.text.removeprefix("volatile "))

    @cached_property
    def names(self) -> list[str]:
        return _LOCAL.findall(self.text)

    @property
    def is_volatile(self) -> bool:
        return self.text.startswith("volatile ")

    @property
    def is_atomic(self) -> bool:
        return self.text.startswith("atomic ")

    @cached_property
    def _call(self) -> re.Match[str] | None:
        if self.opcode not in ("call", "invoke"):
            return None
        return re.search(rf"([@%]{NAME})\(", self.text)

    @cached_property
    def callee(self) -> str:
        return self._call[1] if self._call else ""

    @cached_property
    def arguments(self) -> list[str]:
        return split(self.text[self._call.end() :]) if self._call else []

    @property
    def returned_type(self) -> str:
        return self.text[: self._call.start()].strip() if self._call else "void"

    @property
    def is_copy(self) -> bool:
        return self.callee.startswith(("@llvm.memcpy.", "@llvm.memmove."))

    @property
    def is_fill(self) -> bool:
        return self.callee.startswith("@llvm.memset.")

    @property
    def source(self) -> str:
        """The operand of a cast."""
        return self.text.rpartition(" to ")[0]

    @property
    def target_type(self) -> str:
        return self.text.rpartition(" to ")[2]

    # Clang gives a getelementptr one index, or else a 0 and then an index into an array or struct.

    @property
    def base(self) -> str:
        """The pointer that a getelementptr or a bitcast starts from."""
        return self.source if self.opcode == "bitcast" else self.operands[1]

    @property
    def indexed_type(self) -> str:
        return re.sub(r"^(?:inbounds |nus?w )*", "", self.operands[0])

    @cached_property
    def _row(self) -> re.Match[str] | None:
        is_nested = self.opcode == "getelementptr" and len(self.operands) == 4
        return _ARRAY.fullmatch(self.indexed_type) if is_nested else None

    @property
    def row_length(self) -> int:
        """0 unless it indexes an array."""
        return int(self._row[1]) if self._row else 0

    @property
    def element_type(self) -> str:
        return self._row[2] if self._row else self.indexed_type

    @property
    def picks_member(self) -> bool:
        return self.opcode == "getelementptr" and len(self.operands) > 3 and not self._row

    @property
    def has_fixed_offset(self) -> bool:
        return self.opcode == "bitcast" or "%" not in "".join(self.operands[2:])

    @cached_property
    def address(self) -> str:
        """Of a load or a store."""
        return value_of(self.operands[1])

    @cached_property
    def targets(self) -> list[str]:
        return TARGET.findall(self.text) if self.opcode == "br" else []

    @property
    def condition(self) -> str:
        """Empty unless it is a branch with two ways to go."""
        return value_of(self.operands[0]) if len(self.targets) == 2 else ""


class Function:
    def __init__(self, header: str, body: Sequence[str]) -> None:
        named = _GLOBAL_CALL.search(header)
        self.parameters = split(header[named.end() :]) if named else []
        self.instructions: list[Instruction] = []
        self.starts: dict[str, int] = {}
        self.ends: dict[str, Instruction] = {}
        # The first block has no label, and takes the number after those of the parameters.
        block = str(sum(value_of(one)[1:].isdigit() for one in self.parameters))
        for number, line in enumerate(body):
            if label := LABEL.match(line):
                block = label[1]
            self.starts.setdefault(block, number)
            parsed = _INSTRUCTION.match(line)
            one = Instruction(line, number, block, *(parsed.groups("") if parsed else ()))
            self.instructions.append(one)
            if parsed:
                self.ends[block] = one
        self.defined = {one.result: one for one in self.instructions if one.result}

    def having(self, opcode: str) -> list[Instruction]:
        return [one for one in self.instructions if one.opcode == opcode]

    def phis_of(self, block: str) -> list[Instruction]:
        rest = self.instructions[self.starts[block] + 1 : self.ends[block].number]
        return list(takewhile(lambda one: one.opcode == "phi", rest))

    def first_after_phis(self, block: str) -> int:
        return self.starts[block] + 1 + len(self.phis_of(block))

    def type_of(self, made: Instruction) -> str:
        """Of its result, as the first instruction to take that says. Empty if none does."""
        for user in self.instructions[made.number + 1 :]:
            for operand in user.arguments or [user.source, *user.operands]:
                if operand.endswith(f" {made.result}"):
                    return typed_value(operand)[0]
        return ""

    def steps_to(self, pointer: str) -> list[Instruction]:
        """The getelementptrs and bitcasts that made it, from the last to the first."""
        steps = []
        while (made := self.defined.get(pointer)) and made.opcode in ("getelementptr", "bitcast"):
            steps.append(made)
            pointer = value_of(made.base)
        return steps

    def variable_at(self, pointer: str) -> str:
        """The local variable that a pointer is known to lie in, or nothing."""
        if steps := self.steps_to(pointer):
            pointer = value_of(steps[-1].base)
        made = self.defined.get(pointer)
        return pointer if made and made.opcode == "alloca" else ""
