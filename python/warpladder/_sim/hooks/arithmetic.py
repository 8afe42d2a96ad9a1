"""Adds a hook to each line that calculates, so that its visits can be counted."""

import re

_LOCATION = re.compile(r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)", re.MULTILINE)
_CALCULATES = re.compile(
    r"  %\S+ = (?:f\w+|mul|[su]div|[su]rem|shl|[al]shr|and|or|xor|call) .*(, !dbg (!\d+))"
)

DECLARATIONS = "declare void @warpladder_sim_arithmetic()\n"


def lines_of(module: str) -> dict[str, str]:
    """The source line of each debug location."""
    return dict(_LOCATION.findall(module))


def watch_arithmetic(body: list[str], lines: dict[str, str]) -> list[str]:
    """One hook for each line in each basic block."""
    hooked: list[str] = []
    seen: set[str | None] = set()
    for instruction in body:
        if not instruction.startswith(" "):
            seen.clear()
        found = _CALCULATES.match(instruction)
        if found and "@warpladder_sim" not in instruction and lines.get(found[2]) not in seen:
            seen.add(lines.get(found[2]))
            hooked.append(f"  call void @warpladder_sim_arithmetic(){found[1]}")
        hooked.append(instruction)
    return hooked
