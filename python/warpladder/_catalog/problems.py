"""The problems, as their folders describe them. See docs/maintainers/adding-a-problem.md."""

import importlib
import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from types import ModuleType

from warpladder._catalog.probes import Probes
from warpladder._catalog.stages import Stage, all_stages
from warpladder._catalog.torch_peer import TorchPeer
from warpladder._system.errors import UnusableError
from warpladder._system.paths import PROBLEMS, shown

# The folders' Python files are imported as one package, so that they can import their family's.
_PACKAGE = "_warpladder_problems"


@dataclass(frozen=True)
class Problem:
    """Every field but the name is a key of its problem.json."""

    name: str
    title: str
    # By default far larger than any L2 cache, yet small enough for a 4 GB card.
    headline: str = str(2**28)
    main_type: str = "f32"
    peers: Mapping[str, str] = field(default_factory=dict)
    """Labels of the peers that only this problem has."""
    composed: Sequence[str] = ()
    """The peers, by variant, that we put together from calls that do other jobs."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Labels of its special inputs, and under "" of the plain one."""
    inputs_vary: str = ""
    """What differs between them, if they are to be charted along one axis."""
    coalescing_chart: str = ""
    """Problems that give the same name share a chart."""
    runs_in_rounds: bool = False

    @property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(stage for stage in all_stages().values() if stage.problem == self.name)

    @property
    def library(self) -> Stage:
        """Its variant `library`, which the programs run by this name as they would a stage."""
        return Stage(f"{self.name}.library", "Library", self.name, None, None)

    def input_label(self, special: str | None) -> str:
        return self.inputs.get(special or "", (special or "plain").replace("_", " "))

    def probes(self) -> Probes:
        probes = self._declared("probes.py", "PROBES")
        if not isinstance(probes, Probes):
            path = shown(PROBLEMS / self.name / "probes.py")
            raise UnusableError(f"the exercises of {self.name} need PROBES in {path}")
        return probes

    def torch_peer(self) -> TorchPeer | None:
        peer = self._declared("peers/pytorch.py", "PEER")
        assert peer is None or isinstance(peer, TorchPeer)
        return peer

    def _declared(self, file: str, name: str) -> object:
        """None if the folder has no such file."""
        if not (PROBLEMS / self.name / file).is_file():
            return None
        sys.modules.setdefault(_PACKAGE, ModuleType(_PACKAGE)).__path__ = [str(PROBLEMS)]
        module = file.removesuffix(".py").replace("/", ".")
        return getattr(importlib.import_module(f"{_PACKAGE}.{self.name}.{module}"), name)


def _read(name: str) -> Problem:
    path = PROBLEMS / name / "problem.json"
    try:
        return Problem(name, **json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise UnusableError(
            f"{shown(path)} describes no problem: {error} "
            "(see docs/maintainers/adding-a-problem.md)"
        ) from error


@cache
def all_problems() -> dict[str, Problem]:
    """By folder name, in the course's order. Those with no stage come last."""
    found = [_read(path.parent.name) for path in sorted(PROBLEMS.glob("*/problem.json"))]
    found.sort(key=lambda one: (not one.stages, [stage.name for stage in one.stages]))
    return {problem.name: problem for problem in found}


def find_problem(name: str) -> Problem:
    if problem := all_problems().get(name):
        return problem
    raise UnusableError(
        f"there is no problem {name!r}; the problems are {', '.join(all_problems())}"
    )


def described(name: str) -> Problem:
    """For a name in a results file, which may come from a checkout with other problems."""
    return all_problems().get(name) or Problem(name, name.replace("_", " ").capitalize())
