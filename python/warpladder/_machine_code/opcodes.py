"""What an instruction does, as far as time goes. The names are from NVIDIA's Binary Utilities."""

import re
from collections.abc import Iterator

from warpladder._machine_code.listing import Instruction

_NAMES = {
    "float": "FFMA FADD FMUL FFMA32I FADD32I FMUL32I HFMA2 HADD2 HMUL2",
    "double": "DFMA DADD DMUL DSETP DMNMX",
    "multiply": "IMAD IMUL IDP VIADD",
    "special": "MUFU F2F F2I I2F FRND POPC FLO BREV",
    "global_load": "LDG LD TLD TEX LDGSTS",
    "bulk_copy": "UBLKCP",
    "global_store": "STG ST",
    "atomic": "ATOMG ATOM REDG RED",
    "shared_load": "LDS",
    "shared_store": "STS",
    "shared_atomic": "ATOMS",
    "local_load": "LDL",
    "local_store": "STL",
    "constant_load": "LDC",
    "shuffle": "SHFL REDUX MATCH",
    "barrier": "BAR UCGABAR_WAIT",
    "fence": "MEMBAR",
    "branch": "BRA BRX JMP CALL RET EXIT",
    "other": "BSSY BSYNC BREAK NOP WARPSYNC YIELD S2R S2UR R2UR DEPBAR ERRBAR CCTL NANOSLEEP VOTEU",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_WIDTHS = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "F64": 8, "S64": 8, "128": 16}
_REGISTER = re.compile(r"\b(U?[RP])(\d+)(\.64)?")
_PREDICATE = re.compile(r"U?P[\dT]")
_WRITES_NOTHING = ("branch", "barrier")


def kind_of(one: Instruction) -> str:
    """`logic` for the rest: integer additions, comparisons, shifts and moves."""
    if one.name.startswith("U") and one.name not in _KINDS:
        return "other"  # done once for the warp, by a unit of its own
    return _KINDS.get(one.name, "logic")


def width_of(one: Instruction) -> int:
    """The bytes that each lane of a load or a store moves."""
    return next((_WIDTHS[word] for word in one.modifiers if word in _WIDTHS), 4)


def _registers(operand: str, count: int) -> Iterator[str]:
    for file, number, is_pair in _REGISTER.findall(operand):
        length = 1 if "P" in file else 2 if is_pair else 1 if "[" in operand else count
        yield from (f"{file}{int(number) + more}" for more in range(length))


def registers_of(one: Instruction) -> tuple[list[str], list[str]]:
    """Those that it writes, and those that it reads. A wide value names only its first."""
    kind, operands = kind_of(one), one.operands.split(", ")
    results = 0
    if kind not in _WRITES_NOTHING and "[" not in operands[0]:
        # A predicate beside the first operand is a second result, such as a carry.
        results = 2 if any(map(_PREDICATE.fullmatch, operands[:2])) and one.name != "FCHK" else 1
    wide = 2 if kind == "double" else max(1, width_of(one) // 4)
    wide_result = 2 if "WIDE" in one.modifiers else wide
    written = [name for text in operands[:results] for name in _registers(text, wide_result)]
    read = [name for text in (one.guard, *operands[results:]) for name in _registers(text, wide)]
    return written, read
