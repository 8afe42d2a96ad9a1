"""The card that an estimate is for."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from warpladder._estimate.profile import Call
from warpladder._results import Results, Timing, load, plain, recorded_files
from warpladder._results.model import slug_of
from warpladder._results.portrait import Portrait, portrait_of
from warpladder._system import machine
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import ARCHITECTURE

_USUAL = "h100"


@dataclass(frozen=True)
class Card:
    results: Results
    portrait: Portrait

    @property
    def name(self) -> str:
        return plain(self.results.gpu)

    @property
    def architecture(self) -> str:
        found = re.fullmatch(r"(\d{1,2})\.(\d)", self.results.fact("compute_capability"))
        return f"sm_{found[1]}{found[2]}" if found else ARCHITECTURE

    @cached_property
    def _timings(self) -> dict[str, Timing]:
        return {row.name: row.timing for row in self.results.rows if row.timing}

    def timing(self, problem: str, variant: str, call: Call) -> Timing | None:
        """As it was measured on that call's input."""
        return self._timings.get(f"{problem}/{variant}/{call.type}/{call.shape}")


def _card_in(path: Path) -> Card:
    results = load(path)
    if portrait := portrait_of(results):
        return Card(results, portrait)
    raise UnusableError(
        f"{plain(str(path))} has no portrait of its card, and an estimate needs one; "
        "run ./run_all.sh on that card again"
    )


def _recorded(part_of_name: str) -> list[Path]:
    return [path for path in recorded_files() if slug_of(part_of_name) in path.stem]


def named_card(name: str) -> Card:
    """A results file, a run's folder, or a part of a recorded card's name."""
    path = Path(name)
    if name and path.exists():
        return _card_in(path / "results.json" if path.is_dir() else path)
    fitting = _recorded(name)
    if len(fitting) == 1:
        return _card_in(fitting[0])
    names = " and ".join(one.stem for one in fitting or recorded_files()) or "none"
    if fitting:
        raise UnusableError(f"--gpu {plain(name)} fits {names}; give more of the name")
    raise UnusableError(
        f"--gpu {plain(name)} is neither a results file nor a recorded card; recorded are {names}"
    )


def usual_card(device: int = 0) -> Card | None:
    """This machine's model if it is recorded, or else the one that the lessons describe."""
    own = [gpu.name for gpu in machine.driver().gpus[device : device + 1]]
    for path in (path for name in (*own, _USUAL) for path in _recorded(name)):
        if portrait := portrait_of(results := load(path)):
            return Card(results, portrait)
    return None


def chosen_card(name: str | None, device: int = 0) -> Card | None:
    return usual_card(device) if name is None else named_card(name)
