"""Tells a trace the type of what each load, store and copy moves.

A layout has a letter for each byte, which gives the type of the number that the byte lies in:

    f d h b    float, double, __half, __nv_bfloat16
    c s i l    signed integers of 1, 2, 4 and 8 bytes
    C S I L    unsigned ones
    1 2 4 8    integers whose sign LLVM has not kept
    p w x      a pointer, bits that are no whole number, and padding

It repeats as often as is needed. common/sim/values/typing.hpp finds what these hooks cannot.
"""

import re
from dataclasses import dataclass

from warpladder._sim.hooks.ir import NAME, Function, Instruction, split, value_of

_HOOKS = {
    "warpladder_sim_next_layout": "POINTER nocapture, POINTER nocapture, POINTER",
    "warpladder_sim_reinterpret": "POINTER nocapture, i64, POINTER",
}
_SCALARS = {
    **{"float": "ffff", "double": "d" * 8, "ptr": "p" * 8},
    **{"i1": "1", "i8": "1", "i16": "22", "i32": "4444", "i64": "8" * 8},
}
_INTEGERS = "1248"
_SIGNED, _UNSIGNED = str.maketrans(_INTEGERS, "csil"), str.maketrans(_INTEGERS, "CSIL")
_SIGN_IN_USE = {
    **dict.fromkeys(("sext", "sitofp", "ashr"), _SIGNED),
    **dict.fromkeys(("zext", "uitofp", "lshr"), _UNSIGNED),
}
_HALVES = {"%struct.__half": "hh", "%struct.__nv_bfloat16": "bb"}
_VECTOR = re.compile(r"%struct\.(u?)(?:char|short|int|long|longlong)[1-4]")
_DEFINITION = re.compile(rf"^(%{NAME}) = type (.*)$", re.MULTILINE)
_VARIABLE = re.compile(rf"^(@{NAME}) = (?:\w+ )*?(?:global|constant) (.*)$", re.MULTILINE)
_SEQUENCE = re.compile(r"[\[<](\d+) x (.*)[]>]")
_LEADING_TYPE = re.compile(rf"(?:%{NAME}|\w+)\**")
_BRACKET = re.compile(r'"[^"]*"|[][{}<>]')
_ATTRIBUTE = re.compile(r" (?:align \d+|noundef|nonnull)")
_LONGEST = 256


@dataclass(frozen=True)
class _Type:
    size: int
    alignment: int
    letters: str
    """Of an array, only those of one element. Empty if they are not known."""
    members: tuple[tuple[int, str], ...] = ()
    """Of a struct: where each lies, and its type."""

    def whole(self) -> str:
        return self.letters * (self.size // len(self.letters)) if self.letters else ""


_UNKNOWN = _Type(1, 1, "")


def _leading_type(operand: str) -> str:
    """`[4 x float]* %3` gives `[4 x float]*`."""
    if plain := _LEADING_TYPE.match(operand):
        return plain[0]
    depth = 0
    for bracket in _BRACKET.finditer(operand):
        depth += (bracket[0] in "[{<") - (bracket[0] in "]}>")
        if depth == 0:
            rest = operand[bracket.end() :]
            return operand[: len(operand) - len(rest.lstrip("*"))]
    return operand


def _is_plain(letters: str) -> bool:
    return not letters.strip(_INTEGERS)


class Layouts:
    """Adds the hooks to the functions of one module, and then gives what they need added to it."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._bodies: dict[str, str] = dict(_DEFINITION.findall(module))
        self._variables: dict[str, str] = dict(_VARIABLE.findall(module))
        self._types = {name: _Type(len(one), len(one), one) for name, one in _SCALARS.items()}
        self._used: set[str] = set()
        for name, letters in _HALVES.items():
            # A half's code is in its base class.
            base = self._bodies.get(name, "").strip("{ }")
            self._types |= dict.fromkeys((name, base) if base else (), _Type(2, 2, letters))

    def _struct(self, body: str) -> _Type:
        names = split(body.strip("<>")[1:-1].strip())
        letters, size, alignment, members = "", 0, 1, []
        for at, name in enumerate(names, start=1):
            member = self._type(name)
            step = 1 if body.startswith("<") else member.alignment
            size += -size % step
            if not member.letters or size + member.size > _LONGEST:
                return _UNKNOWN
            # Clang spells out the padding that `alignas` adds, and that of a base class.
            pads = at == len(names) and name.endswith("x i8]") and letters.strip("1")
            letters = letters.ljust(size, "x") + ("x" * member.size if pads else member.whole())
            members.append((size, name))
            size, alignment = size + member.size, max(alignment, step)
        size += -size % alignment
        return _Type(size, alignment, letters.ljust(size, "x"), tuple(members))

    def _parse(self, name: str) -> _Type:
        if name.endswith("*"):
            return self._types["ptr"]
        if sequence := _SEQUENCE.fullmatch(name):
            element = self._type(sequence[2])
            size = int(sequence[1]) * element.size
            return _Type(size, size if name[0] == "<" else element.alignment, element.letters)
        body = self._bodies.get(name, name)
        found = self._struct(body) if body.startswith(("{", "<{")) else _UNKNOWN
        if vector := _VECTOR.fullmatch(name):
            letters = found.letters.translate(_UNSIGNED if vector[1] else _SIGNED)
            return _Type(found.size, found.alignment, letters, found.members)
        return found

    def _type(self, name: str) -> _Type:
        if name not in self._types:
            self._types[name] = self._parse(name)
        return self._types[name]

    def _picked_by(self, operands: list[str]) -> str:
        """The type that a `getelementptr` points to, or the half or vector that that lies in."""
        name = operands[0].removeprefix("inbounds ").removeprefix("nuw ")
        for index in map(value_of, operands[3:]):
            outer = self._type(name)
            if sequence := _SEQUENCE.fullmatch(name):
                name = sequence[2]
            elif outer.letters in _HALVES.values() or _VECTOR.fullmatch(name):
                break
            elif index.isdigit() and int(index) < len(outer.members):
                name = outer.members[int(index)][1]
            else:
                return ""
        return name

    def _pointee(self, function: Function, operand: str) -> str:
        """The type that a pointer was declared with, before any cast. Empty if it is not known."""
        if constant := re.search(r" (?:getelementptr (?:\w+ )*|(bitcast) )\((.*)", operand):
            parts = split(constant[2])
            inner = parts[0].rpartition(" to ")[0]
            return self._pointee(function, inner) if constant[1] else self._picked_by(parts)
        name = value_of(operand)
        made = function.defined.get(name)
        if name in self._variables:
            return _leading_type(self._variables[name])
        if made and made.opcode == "alloca":
            return made.operands[0]
        if made and made.opcode == "getelementptr":
            return self._picked_by(made.operands)
        if made and made.opcode == "bitcast":
            return self._pointee(function, made.text.rpartition(" to ")[0])
        typed = _leading_type(operand)
        return typed[:-1] if typed.endswith("*") else ""

    def _hook(self, one: Instruction, hook: str, pointers: list[str], layout: str) -> list[str]:
        """Each of `pointers` is an operand, or else a size."""
        lines, arguments = [], []
        for at, operand in enumerate(pointers):
            if operand.startswith("i64 "):
                arguments.append(operand)
                continue
            name = f"%{hook}.{one.number}.{at}"
            lines.append(f"  {name} = bitcast {_ATTRIBUTE.sub('', operand)} to POINTER")
            arguments.append(f"POINTER nocapture {name}")
        self._used.add(layout)
        text = f"bitcast (TO([{len(layout) + 1} x i8])TO @layout.{layout} to POINTER)"
        return [
            *lines,
            f"  call void @warpladder_sim_{hook}({', '.join(arguments)}, POINTER {text})",
        ]

    def _of_copy(self, function: Function, one: Instruction) -> list[str]:
        to, origin, size = one.arguments[:3]
        names = [self._pointee(function, pointer) for pointer in (origin, to)]
        # A pointer to bytes may point to anything.
        known = [self._type(name).letters for name in names if name != "i8"]
        layout = min(filter(None, known), key=_is_plain, default="")
        lines = []
        if layout and not all(function.variable_at(value_of(end)) for end in (to, origin)):
            lines += self._hook(one, "next_layout", [to, origin], layout)
        given, taken = (self._type(name).letters for name in names)
        if names[0] not in ("i8", names[1]) and given and not taken.strip("1248CSILcsil"):
            lines += self._hook(one, "reinterpret", [origin, _ATTRIBUTE.sub("", size)], given)
        return lines

    def _of_local(self, function: Function, one: Instruction, accessed: _Type) -> list[str]:
        """Floats that are read as an integer through a cast, or put into a union."""
        if one.opcode == "store":
            variable = function.defined[function.variable_at(one.address)].operands[0]
            letters = accessed.letters if variable.startswith(("%union.", '%"union.')) else ""
        elif _is_plain(accessed.letters):
            letters = self._type(self._pointee(function, one.operands[1])).letters
        else:
            return []
        if not set(letters) & set("fdhb"):
            return []
        return self._hook(one, "reinterpret", [one.operands[1], f"i64 {accessed.size}"], letters)

    def _of_access(self, function: Function, one: Instruction, accessed: _Type) -> list[str]:
        layout = accessed.letters
        if _is_plain(layout):
            declared = self._type(self._pointee(function, one.operands[1])).letters
            following = function.instructions[one.number + 1]
            if not _is_plain(declared) and len(declared) >= accessed.size:
                layout = declared
            elif following.opcode in _SIGN_IN_USE and following.names[:1] == [one.result]:
                layout = layout.translate(_SIGN_IN_USE[following.opcode])
            else:
                return []
        return self._hook(one, "next_layout", [one.operands[1]] * 2, layout)

    def hooks(self, function: Function) -> dict[int, list[str]]:
        """What to put before each line, by its number."""
        before: dict[int, list[str]] = {}
        for one in function.instructions:
            at, lines = one.number, []
            if one.is_copy:
                lines = self._of_copy(function, one)
            elif one.opcode in ("load", "store") and "@warpladder_sim_" not in one.text:
                accessed = self._type(_leading_type(one.operands[0]))
                if not accessed.letters or "p" in accessed.letters:
                    continue
                if function.variable_at(one.address):
                    lines = self._of_local(function, one, accessed)
                    at += one.opcode == "store"
                else:
                    lines = self._of_access(function, one, accessed)
            before[at] = before.get(at, []) + lines
        return before

    def definitions(self) -> str:
        # The simulator's headers call the hooks too.
        declarations = (
            f"declare void @{name}({parameters})\n"
            for name, parameters in _HOOKS.items()
            if not re.search(rf"^declare .*@{name}\(", self._module, re.MULTILINE)
        )
        texts = (
            f'@layout.{one} = private constant [{len(one) + 1} x i8] c"{one}\\00"\n'
            for one in sorted(self._used)
        )
        return "".join([*declarations, *texts])
