"""Whether the parameters of a `solve` can take the arguments of an assignment's cases."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from warpladder._assignments.arguments import Layout
from warpladder._sim.outline import Item, items_in, text_of
from warpladder._sim.spellings import SPELLINGS, code_of

_UNKNOWN = "?"


def solve_in(path: Path) -> Item | None:
    return next((one for one in items_in(text_of(path)) if one.name == "solve"), None)


def declaration_of(solve: Item) -> str:
    words = solve.words[solve.words.index("solve") : solve.words.index("{")]
    return "void " + re.sub(r" (?=[*,()])|(?<=\() | ?(::) ?", r"\1", " ".join(words))


def kinds_in(solve: Item) -> list[str]:
    """As common/problems/assignment/add_stage.hpp names them, as far as the text tells."""
    codes = ("char" if one.type == "char" else code_of(one.type) for one in solve.parameters)
    return [
        f"{code}{'*' * one.stars}" if code else ""
        for code, one in zip(codes, solve.parameters, strict=True)
    ]


def _spelt(kind: str) -> str:
    code = kind.rstrip("*")
    return SPELLINGS.get(code, (code,))[0] + kind[len(code) :]


def _takes(kind: str, given: Layout) -> bool:
    if not kind:
        return True
    if given.shape is not None:
        as_text = given.type in ("i8", "u8") and kind == "char*"
        return as_text or kind in (f"{given.type}*", f"{_UNKNOWN}*")
    if whole := re.fullmatch(r"([iu])(\d+)", "i8" if kind == "char" else kind):
        low = -(2 ** (int(whole[2]) - 1)) if whole[1] == "i" else 0
        return given.type == "i64" and low <= given.number < low + 2 ** int(whole[2])
    return given.number in (0, 1) if kind == "bool" else kind in ("f16", "bf16", "f32", "f64")


def misfit(kinds: Sequence[str], cases: Iterable[Sequence[Layout]]) -> str | None:
    """To follow "solve"."""
    for layouts in cases:
        if len(kinds) != len(layouts):
            names = ", ".join(one.name for one in layouts)
            return f"takes {len(kinds)} arguments, but the cases give {len(layouts)} ({names})"
        for kind, given in zip(kinds, layouts, strict=True):
            if not _takes(kind, given):
                taken = "another type" if _UNKNOWN in kind else f"`{_spelt(kind)}`"
                array = f"an array of `{_spelt(given.type)}`"
                what = f"the number {given.number}" if given.shape is None else array
                return f"takes {taken} for `{given.name}`, but a case gives {what}"
    return None
