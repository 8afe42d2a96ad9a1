"""Rewrites the comparisons, conversions and divisions of device code."""

import re
from collections.abc import Iterator

from warpladder._sim.hooks.ir import Function, location, split, typed_value
from warpladder._sim.hooks.shadows.texts import Texts, Wording

_COMPARISON = re.compile(
    r"  %\S+ = [if]cmp (\w+) (i\d\d|i8|float|double|ptr|\S+\*) (.*?)(?:, !.*)?$"
)
_TO_INTEGER = re.compile(r"= (fpto[su]i) (float|double) (\S+) to (i32|i64)\b")
_WIDTHS = {"float": "f32", "double": "f64"}

_DIVISIONS = ("sdiv", "udiv", "srem", "urem")

DECLARATIONS = """
declare void @warpladder_sim_compare(double)
declare void @warpladder_sim_divide(i64, POINTER)
""" + "".join(
    f"declare {to} @llvm.{how}.sat.{to}.{width}({kind})\n"
    for how in ("fptosi", "fptoui")
    for to in ("i32", "i64")
    for kind, width in _WIDTHS.items()
)


def saturating(body: list[str]) -> list[str]:
    """On a GPU a float that an integer cannot hold gives the nearest that it can, and NaN zero."""

    def call(found: re.Match[str]) -> str:
        how, kind, value, to = found.groups()
        return f"= call {to} @llvm.{how}.sat.{to}.{_WIDTHS[kind]}({kind} {value})"

    return [_TO_INTEGER.sub(call, line) for line in body]


def divisors(function: Function, wording: Wording, texts: Texts) -> dict[int, list[str]]:
    """What to put before each line, by its number. An Arm host divides by zero without a trap."""
    before = {}
    for one in (one for opcode in _DIVISIONS for one in function.having(opcode)):
        kind, divisor = typed_value(one.operands[0].removeprefix("exact "))[0], one.operands[1]
        if kind in ("i32", "i64") and (divisor == "0" or divisor.startswith("%")):
            cast, wide = "zext" if kind == "i32" else "bitcast", f"%divisor.{one.number}"
            before[one.number] = [
                f"  {wide} = {cast} {kind} {divisor} to i64",
                f"  call void @warpladder_sim_divide(i64 {wide}, "
                f"POINTER {texts.string(wording.of(divisor))}){location(one.line)}",
            ]
    return before


def watch_comparisons(body: list[str]) -> list[str]:
    """Tells the simulator the gap between the two sides, by which it knows that a loop advances."""
    return [new for at, line in enumerate(body) for new in (*_gap(line, f"%compared.{at}"), line)]


def _gap(line: str, name: str) -> Iterator[str]:
    if not (found := _COMPARISON.match(line)):
        return
    test, kind, sides = found[1], found[2], split(found[3])
    if len(sides) != 2 or (test, sides[1]) == ("uge", "0"):  # that one can never become false
        return
    if kind in _WIDTHS:
        cast = "fpext" if kind == "float" else "bitcast"
        yield f"  {name}.gap = fsub {kind} {sides[0]}, {sides[1]}"
        yield f"  {name} = {cast} {kind} {name}.gap to double"
    else:
        if not re.fullmatch(r"i\d+", kind):
            for side, value in enumerate(sides):
                yield f"  {name}.{side} = ptrtoint {kind} {value} to i64"
            kind, sides = "i64", [f"{name}.0", f"{name}.1"]
        yield f"  {name}.gap = sub {kind} {sides[0]}, {sides[1]}"
        yield f"  {name} = sitofp {kind} {name}.gap to double"
    yield f"  call void @warpladder_sim_compare(double {name}){location(line)}"
