"""Reads the names and layouts of local variables from a module's debug information."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from warpladder._sim.hooks.ir import NAME, Function

# Clang 19 turned the calls into records.
_DECLARATION = re.compile(
    r"^  (?:call void @llvm\.dbg\.|  #dbg_)"
    rf"(?:declare\(.*? (%{NAME}), (?:metadata )?!(\d+), (?:metadata )?!DIExpression\((\))?)?.*",
    re.MULTILINE,
)
_COMMENT = re.compile(rf"  ; variable (%{NAME}) (\d+) (\)?)")
_FIELD = re.compile(r'(\w+): !?("[^"]*"|[^,)]*)')
_ONLY_FOR_DEBUGGERS = re.compile(r", (?:enums|retainedTypes|globals|imports|retainedNodes): !\d+")
_OF_A_GLOBAL = re.compile(r"^(@.*?)(?:, !dbg !\d+)+", re.MULTILINE)

_ALIASES = {"typedef", "const_type", "volatile_type", "restrict_type", "atomic_type"}
_RECORDS = {"structure_type", "class_type", "union_type"}


def split_off(module: str) -> tuple[str, str]:
    """The code, with a comment where each variable is declared, and the metadata.

    Together they make a module with only line tables, which is all that the program needs.
    """
    code, start, metadata = module.partition("\n!llvm.")
    code = _DECLARATION.sub(r"  ; variable \1 \2 \3", code)
    variables, first, functions = code.partition("\ndefine ")
    code = _OF_A_GLOBAL.sub(r"\1", variables) + first + functions
    metadata = _ONLY_FOR_DEBUGGERS.sub("", start + metadata)
    return code, metadata.replace("emissionKind: FullDebug", "emissionKind: LineTablesOnly")


@dataclass(frozen=True)
class Part:
    """A variable, or one of its members or elements. As in common/sim/shadow/local.hpp."""

    bytes: int
    name: str = ""
    offset: int = 0
    elements: int = 0
    is_number: bool = False
    is_unsigned: bool = False
    inner: Sequence["Part"] = ()


@dataclass(frozen=True)
class Variable:
    whole: Part
    is_parameter: bool
    number: int
    """Of the line that declares it."""


class DebugInformation:
    def __init__(self, metadata: str) -> None:
        self._metadata = metadata
        self._types: dict[str, Part] = {}

    @cached_property
    def _nodes(self) -> dict[str, str]:
        return dict(re.findall(r"\n!(\d+) = (?!!DILocation)(.*)", self._metadata))

    def _fields(self, node: str) -> dict[str, str]:
        return dict(_FIELD.findall(self._nodes.get(node, "")))

    def _elements(self, fields: dict[str, str]) -> list[dict[str, str]]:
        listed = re.findall(r"\d+", self._nodes.get(fields.get("elements", ""), ""))
        return [self._fields(node) for node in listed if "!DISubprogram" not in self._nodes[node]]

    def _members(self, record: dict[str, str]) -> list[Part]:
        """A bit-field is left out, like padding: it is set by reading the bits around it."""
        return [
            replace(
                self._type(member["baseType"]),
                name=member.get("name", "").strip('"'),
                offset=int(member.get("offset", 0)) // 8,
            )
            for member in self._elements(record)
            if member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance")
            and not re.search("BitField|StaticMember|Virtual", member.get("flags", ""))
        ]

    def _array(self, fields: dict[str, str]) -> Part:
        part = self._type(fields["baseType"])
        for side in reversed(self._elements(fields)):
            count = max(int(side.get("count", 0)), 0) if part.bytes else 0
            part = Part(count * part.bytes, elements=count, inner=[part] if count else [])
        return part

    def _read_type(self, fields: dict[str, str]) -> Part:
        tag, size = fields.get("tag", "").removeprefix("DW_TAG_"), int(fields.get("size", 0)) // 8
        if tag in _ALIASES:
            return self._type(fields["baseType"])
        if tag in _RECORDS:
            return Part(size, inner=self._members(fields))
        if tag == "array_type" and size:
            return self._array(fields)
        return Part(size, is_number=True, is_unsigned=fields.get("encoding") == "DW_ATE_unsigned")

    def _type(self, node: str) -> Part:
        if node not in self._types:
            self._types[node] = self._read_type(self._fields(node))
        return self._types[node]

    def variables_of(self, function: Function) -> dict[str, Variable]:
        """Those with a name and a known size, by their address."""
        comments = ((one.number, _COMMENT.match(one.line)) for one in function.having(""))
        declared = {number: found.groups() for number, found in comments if found}
        # Structured bindings and anonymous unions give several names to one place.
        names = Counter(address for address, *_ in declared.values())
        variables = {}
        for number, (address, node, is_direct) in declared.items():
            fields = self._fields(node)
            whole = replace(self._type(fields["type"]), name=fields.get("name", "").strip('"'))
            is_its_own = is_direct and names[address] == 1
            has_place = address not in function.defined or function.variable_at(address) == address
            if is_its_own and has_place and whole.name and whole.bytes:
                variables[address] = Variable(whole, "arg" in fields, number)
        return variables
