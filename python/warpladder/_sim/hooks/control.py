"""Adds the hooks for branches, loops, struct copies, and the calls that stop a kernel."""

import re

from warpladder._sim.hooks.ir import LABEL, TARGET, location, split

_BRANCH = re.compile(r"  (?:br|switch) (i\d+) (%[^,]+),")
_COPY = re.compile(
    r"  call void @llvm\.mem(cpy|move|set)\.[\w.]+\((.*), i64 ([^,]+), i1 \w+\)(?: #\d+)?(, !.*)?$"
)
_POINTER = re.compile(r"(?:ptr|i8\*) (?:align (\d+) )?(.*)")
_WATCHED_CALL = re.compile(r"(?:call|invoke) .*@(malloc|calloc|_Zn[wa]m|__assert_fail)\(")

DECLARATIONS = """
declare void @warpladder_sim_branch(i64)
declare void @warpladder_sim_loop()
declare void @warpladder_sim_copy(POINTER, POINTER, i64, i32, i32)
declare void @warpladder_sim_fill(POINTER, i8, i64, i32)
declare void @warpladder_sim_heap()
declare void @warpladder_sim_assert()
"""


def _join_back_edges(body: list[str]) -> list[str]:
    """Sends every jump back to a loop's head through one hook, placed after the whole loop.

    Lanes are regrouped lowest address first, so a lane that takes `continue` waits there for
    the rest of its warp, as it does on a GPU.
    """
    seen: set[str] = set()
    last_jump: dict[str, int] = {}
    lines = list(body)
    for index, line in enumerate(body):
        if label := LABEL.match(line):
            # At -O0 only the compiler's own loops over an array's elements start with a phi.
            if " = phi " not in body[index + 1]:
                seen.add(label[1])
        elif line.startswith("  br "):
            for head in sorted(seen.intersection(TARGET.findall(line))):
                last_jump[head] = index
                jump = rf"label %{re.escape(head)}(?=,|$)"
                lines[index] = re.sub(jump, f"label %{_latch(head)}", lines[index])

    for head, index in last_jump.items():
        place = location(body[index])
        lines[index] += (
            f"\n{_latch(head)}:\n  call void @warpladder_sim_loop(){place}"
            f"\n  br label %{head}{place}"
        )
    return "\n".join(lines).split("\n")


def _latch(head: str) -> str:
    return '"latch.' + head.strip('"') + '"'


def watch_branches(body: list[str]) -> list[str]:
    lines = []
    for index, line in enumerate(body):
        if branch := _BRANCH.match(line):
            end = index
            while body[end].endswith("[") or body[end].startswith("    "):
                end += 1  # a switch's location comes after its list of cases
            kind, outcome = branch.groups()
            if kind != "i64":
                cast = "zext" if int(kind[1:]) < 64 else "trunc"
                lines.append(f"  %outcome.{index} = {cast} {kind} {outcome} to i64")
                outcome = f"%outcome.{index}"
            lines.append(f"  call void @warpladder_sim_branch(i64 {outcome}){location(body[end])}")
        lines.append(line)
    return lines


def watch_loops_and_calls(body: list[str], pointer: str) -> list[str]:
    body, lines = _join_back_edges(body), []
    for index, line in enumerate(body):
        if call := _WATCHED_CALL.search(line):
            hook = "assert" if call[1] == "__assert_fail" else "heap"
            place = body[index + 1] if "invoke " in line else line
            lines.append(f"  call void @warpladder_sim_{hook}(){location(place)}")
        copy = _COPY.match(line)
        lines.append(_hooked_copy(copy, pointer) + location(line) if copy else line)
    return lines


def _hooked_copy(copy: re.Match[str], pointer: str) -> str:
    kind, operands, size = copy[1], copy[2], copy[3]
    first, second = split(operands)
    target_alignment, target = _pointer_operand(first)
    if kind == "set":
        return (
            f"  call void @warpladder_sim_fill({pointer} {target}, {second}, i64 {size}, "
            f"i32 {target_alignment})"
        )
    source_alignment, source = _pointer_operand(second)
    return (
        f"  call void @warpladder_sim_copy({pointer} {target}, {pointer} {source}, i64 {size}, "
        f"i32 {target_alignment}, i32 {source_alignment})"
    )


def _pointer_operand(text: str) -> tuple[str, str]:
    match = _POINTER.fullmatch(text)
    if not match:
        raise ValueError(f"expected a pointer in LLVM IR: {text}")
    return match[1] or "1", match[2]
