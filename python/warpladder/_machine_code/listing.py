"""Reads the listing that nvdisasm prints: each kernel's instructions, and their source lines."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from warpladder._sim.report import Place

_SECTION = re.compile(r"^\s*\.section\s+\.text\.([^,]+),.*$", re.MULTILINE)
_PLACE = re.compile(r'\s*//## File "(.*?)", line (\d+)')
_LABEL = re.compile(r"(\S+):$")
_INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]{4,})\*/\s+(?:@(\S+) +)?([\w.]+) *(.*?) *;")
_TARGET = re.compile(r"`\((.*?)\)")
_SYSTEM_FILE = re.compile(r"^/usr/include/|/include/c\+\+/")


@dataclass(frozen=True, eq=False)
class Instruction:
    address: int
    guard: str
    """The predicate that lanes need, such as `!P0`, or nothing."""
    opcode: str
    """With its modifiers, such as `LDG.E.128`."""
    operands: str
    places: tuple[Place, ...]
    """In the user's files: its own line, and then those of the calls that lead to it."""
    labels: tuple[str, ...] = ()

    @cached_property
    def name(self) -> str:
        return self.opcode.partition(".")[0]

    @cached_property
    def modifiers(self) -> list[str]:
        return self.opcode.split(".")[1:]

    @property
    def place(self) -> Place | None:
        return self.places[0] if self.places else None

    @property
    def targets(self) -> list[str]:
        return _TARGET.findall(self.operands)

    def text(self, addresses: Mapping[str, int]) -> str:
        """A jump names the address of its label."""

        def target(label: re.Match[str]) -> str:
            return f"{addresses[label[1]]:04x}" if label[1] in addresses else label[1]

        operands = _TARGET.sub(target, self.operands)
        return f"{f'@{self.guard} ' if self.guard else ''}{self.opcode} {operands}".strip()


@cache
def _users_file(name: str) -> Path | None:
    """None for a header of the toolkit or of the system."""
    path = Path(os.path.normpath(name))
    in_toolkit = any((folder / "crt/host_config.h").is_file() for folder in Path(name).parents)
    return None if in_toolkit or _SYSTEM_FILE.search(str(path)) else path


def _instructions(text: str) -> list[Instruction]:
    found: list[Instruction] = []
    places: list[Place] = []
    labels: list[str] = []
    places_are_used = False
    for line in text.split("\n"):
        if place := _PLACE.match(line):
            if places_are_used:
                places, places_are_used = [], False
            if file := _users_file(place[1]):
                places.append(Place(file, int(place[2])))
        elif label := _LABEL.match(line):
            labels.append(label[1])
        elif one := _INSTRUCTION.match(line):
            address, guard, opcode, operands = one.groups("")
            found.append(
                Instruction(int(address, 16), guard, opcode, operands, (*places,), (*labels,))
            )
            labels, places_are_used = [], True
    # A kernel is padded with a branch to itself, and then with instructions that do nothing.
    while found and (found[-1].name == "NOP" or set(found[-1].targets) & set(found[-1].labels)):
        found.pop()
    return found


def functions_in(listing: str) -> dict[str, list[Instruction]]:
    """By their symbols. A kernel's instructions end with those of the functions that it calls."""
    _, *parts = _SECTION.split(listing)
    return dict(zip(parts[::2], map(_instructions, parts[1::2]), strict=True))
