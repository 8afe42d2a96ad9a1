"""Builds a file with its call, or tells a file with no main() what call it needs."""

import re
from dataclasses import replace
from pathlib import Path

from warpladder._commands.explain import by_nvcc
from warpladder._commands.explain.call.suggestion import offer_for
from warpladder._commands.explain.call.wrapper import program_for
from warpladder._sim.program import Built, Recipe
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import Verdict
from warpladder._system.paths import shown

_NOT_FOUND = re.compile(r"error: '((?:[\w+-][\w.+-]*/)*[\w+-][\w.+-]*)' file not found")


def _as_it_is(recipe: Recipe, folder: Path) -> tuple[Built, Verdict]:
    try:
        return by_nvcc.build_program(recipe, folder)
    except UnusableError as error:
        if len(recipe.sources) > 1 or not (offer := offer_for(recipe.sources[0])):
            raise
        is_only_that = "has no main()" in str(error) or _NOT_FOUND.search(str(error))
        raise UnusableError(offer if is_only_that else f"{error}\n\n{offer}") from None


def _left_out(headers: list[str]) -> str:
    return f"Not found, and so left out: {', '.join(headers)}. -I names a folder of headers."


def _with_call(recipe: Recipe, call: str, folder: Path) -> tuple[Built, Verdict]:
    """Such a file is often cut from a larger build, whose headers its kernels do not need."""
    first, *others = recipe.sources
    wrapper, empty = folder / "call.cu", folder / "empty_headers"
    wrapper.write_text(program_for(first, call), "utf-8", "surrogateescape")
    includes = [first.parent, *recipe.includes, empty]
    recipe = replace(recipe, sources=[wrapper, *others], includes=includes)
    absent: list[str] = []
    while True:
        try:
            built, verdict = by_nvcc.build_program(recipe, folder)
        except UnusableError as error:
            said = str(error).replace(str(wrapper), shown(first))
            if not (found := _NOT_FOUND.search(said)) or found[1] in absent:
                raise UnusableError(f"{said}\n{_left_out(absent)}" if absent else said) from None
            absent.append(found[1])
            (empty / found[1]).parent.mkdir(parents=True, exist_ok=True)
            (empty / found[1]).touch()
        else:
            notes = (*verdict.notes, _left_out(absent)) if absent else verdict.notes
            return built, replace(verdict, notes=notes)


def build(recipe: Recipe, call: str | None, folder: Path) -> tuple[Built, Verdict]:
    return _as_it_is(recipe, folder) if call is None else _with_call(recipe, call, folder)
