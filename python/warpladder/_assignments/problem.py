"""What an assignment's problem.py and hidden.py say. docs/course/assignments.md describes them."""

import inspect
import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from warpladder._assignments import signature
from warpladder._assignments.arguments import Argument, Layout, Role, code_of
from warpladder._assignments.author import HIDDEN, AuthorError, Script, running
from warpladder._assignments.case import Case
from warpladder._assignments.reference import Tolerance, judged, own_copy
from warpladder._catalog.assignments import FILES
from warpladder._catalog.causes import Usual
from warpladder._catalog.probes import Probe, Probes
from warpladder._sim.outline import Item
from warpladder._system import kept
from warpladder._system.paths import BUILD

MOST_CASES = 100
MOST_ELEMENTS = 1 << 22
"""In one array of a case that is simulated."""

_SEEDS = {"problem.py": 0, HIDDEN: 1}
_TELLTALES = {"which is an input$": Usual.CHANGED_INPUT, "^unset": Usual.UNWRITTEN_RESULT}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


@dataclass(frozen=True, eq=False)
class Problem:
    script: Script

    @classmethod
    def read(cls, folder: Path) -> "Problem":
        for path in (folder / name for name in FILES):
            if b"\0" in path.read_bytes():
                raise AuthorError(path, "it is not UTF-8 text; save it as UTF-8")
        return cls(Script.read(folder / "problem.py"))

    def mistake(self, what: str) -> AuthorError:
        return AuthorError(self.script.path, what)

    @cached_property
    def solve(self) -> Item:
        """As the learner is given it."""
        start = self.script.path.with_name("start.cu")
        solve = signature.solve_in(start)
        if solve is None or solve.is_kernel or solve.template:
            raise AuthorError(start, "it must define `solve`, as a plain function of the host")
        return solve

    @cached_property
    def hints(self) -> tuple[str, ...]:
        hints = self.script.names.get("hints", ())
        if not isinstance(hints, list | tuple) or not all(isinstance(one, str) for one in hints):
            raise self.mistake("`hints` must be a list of texts")
        return tuple(hints)

    @cached_property
    def _tolerance(self) -> Tolerance:
        given: Any = self.script.names.get("tolerance")
        parts: Any = given if isinstance(given, list | tuple) and len(given) == 2 else [given]
        if given is not None and not all(_is_number(one) and 0 <= one < math.inf for one in parts):
            raise self.mistake("`tolerance` must be a number from 0 up, or a pair of them")
        return (float(parts[0]), float(parts[1])) if len(parts) == 2 else given

    @cached_property
    def _names(self) -> list[str]:
        parameters = inspect.signature(self.script.function("reference")).parameters.values()
        return [one.name for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]

    def _checked(self, given: object, about: str, file: Path) -> tuple[list[Layout], list[Any]]:
        if not isinstance(given, tuple | list):
            raise AuthorError(
                file, f"{about} is no tuple of arguments; for one, write `yield (x,)`"
            )
        if len(given) != len(self._names):
            counts = f"{len(given)} arguments, but `reference` takes {len(self._names)}"
            raise AuthorError(file, f"{about} gives {counts}")
        for name, one in zip(self._names, given, strict=True):
            is_array = isinstance(one, np.ndarray)
            if not (code_of(one) if is_array else _is_number(one)):
                kind = f"an array of {one.dtype}" if is_array else f"a {type(one).__name__}"
                wanted = "a number, or a NumPy array of floats, integers or bools"
                raise AuthorError(
                    file, f"{about} gives {kind} for `{name}`, which must be {wanted}"
                )
        if not any(isinstance(one, np.ndarray) for one in given):
            raise AuthorError(file, f"{about} has no array")
        values = [own_copy(*pair) for pair in zip(self._names, given, strict=True)]
        layouts = [Layout.of(*pair) for pair in zip(self._names, values, strict=True)]
        if why := signature.misfit(signature.kinds_in(self.solve), [layouts]):
            secret = f"cannot take {about}" if file.name == HIDDEN else why
            raise AuthorError(file, f"the `solve` of start.cu {secret}")
        return layouts, values

    def _filled(
        self, layouts: Sequence[Layout], values: Sequence[Any], file: Path
    ) -> list[Argument]:
        with running(self.script.path, is_secret=file.name == HIDDEN):
            return judged(self.script.function("reference"), layouts, values, self._tolerance)

    def _cases_of(self, script: Script) -> list[Case]:
        file, cases = script.path, list[Case]()
        with running(file, is_secret=file.name == HIDDEN):
            given = script.function("cases")(np.random.default_rng(_SEEDS[file.name]))
            for number, one in enumerate(islice(given or (), MOST_CASES + 1), start=1):
                layouts, values = self._checked(one, about := f"case {number}", file)
                if number > MOST_CASES:
                    raise AuthorError(file, f"`cases` gives more than {MOST_CASES} cases")
                if max(one.count for one in layouts) > MOST_ELEMENTS:
                    too_many = f"an array of more than {MOST_ELEMENTS:,} elements"
                    raise AuthorError(
                        file, f"{about} has {too_many}; a large case belongs in `timed`"
                    )
                filled = partial(list[Argument], self._filled(layouts, values, file))
                cases.append(Case.of(about, layouts, filled))
        if not cases:
            raise AuthorError(file, "`cases` yields no case")
        return sorted(cases, key=lambda one: one.count)

    def _timed_at(self, size: int) -> Case:
        with running(self.script.path):
            given = self.script.function("timed")(np.random.default_rng(2), size)
            layouts, values = self._checked(given, about := f"timed(rng, {size})", self.script.path)
        return Case.of(
            about, layouts, cache(partial(self._filled, layouts, values, self.script.path))
        )

    def _timed(self) -> Case:
        """Its values take long to make, and without a GPU only their shapes are needed."""
        parameters = list(inspect.signature(self.script.function("timed")).parameters.values())
        if len(parameters) != 2 or not isinstance(size := parameters[1].default, int) or size < 1:
            raise self.mistake(
                "`timed` must take a size with a default, as in `timed(rng, n=2**26)`"
            )
        small = cache(self._timed_at)

        def layouts() -> bytes:
            return json.dumps([astuple(one) for one in self._timed_at(size).layouts]).encode()

        def resized(count: int) -> Case:
            """The size may count elements, or the rows of a square."""
            found = small(max(1, size >> max(0, (full.count // count).bit_length() - 1)))
            for shift in range((full.count // count).bit_length() - 2, 0, -1):
                if 2 * found.count > count:
                    break
                found = small(max(1, size >> shift))
            return found

        sources = (
            *sorted(self.script.path.parent.glob("*.py")),
            self.script.path.with_name("start.cu"),
        )
        key = b"\0".join(path.read_bytes() for path in sources)
        found = json.loads(kept.fetch_or_make(BUILD / "cases", key, layouts))
        shapes = [Layout(a, b, None if c is None else tuple(c), d) for a, b, c, d in found]
        full = Case.of("the timed case", shapes, lambda: self._timed_at(size).filled())
        return replace(full, resized=resized)

    def _require_results(self, cases: Iterable[Case]) -> None:
        if not any(
            one.role in (Role.OUTPUT, Role.UPDATED) for case in cases for one in case.filled()
        ):
            raise self.mistake(
                "`reference` changes none of its arguments; it must write into them, as in "
                "`out[:] = ...`"
            )

    @cached_property
    def probes(self) -> Probes:
        cases, hidden = self._cases_of(self.script), self.script.path.with_name(HIDDEN)
        self._require_results(cases)
        twice = replace(cases[-1], runs=2, about=f"{cases[-1].about}, called twice")
        return Probes(
            [
                *(
                    Probe(one, Usual.WRONG_VALUES if one is cases[0] else Usual.LARGER_CASE)
                    for one in cases
                ),
                Probe(twice, Usual.SECOND_CALL, conclusive=True),
            ],
            counted=cases[-1],
            telltales=_TELLTALES,
            crowded=[cases[-1:]],
            timed=self._timed() if "timed" in self.script.names else cases[-1],
            hidden=self._cases_of(Script.read(hidden)) if hidden.is_file() else (),
            signature=self._misfit(cases),
        )

    def _misfit(self, cases: Sequence[Case]) -> Callable[[Sequence[str]], str | None]:
        return partial(signature.misfit, cases=[one.layouts for one in cases])
