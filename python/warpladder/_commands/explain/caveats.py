"""Says in plain words what a run has left out, and what follows from that."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from warpladder._catalog.inputs import FEW_MULTIPROCESSORS
from warpladder._estimate.cards import Card
from warpladder._sim.report import Launch, Place
from warpladder._sim.running import Settings
from warpladder._system.paths import LIBRARY, shown
from warpladder._views.wording import plural

_MOST_NAMED = 4
_ASKS_FOR_THEM = re.compile(rb"[mM]ultiProcessorCount|cudaOccupancyMaxPotential")


def older_gpu(source: Path) -> str:
    return (
        f"{shown(source)} was compiled for compute_75, as nvcc does by default, because its code "
        "for newer GPUs is outside the simulator's subset. The device is still an sm_90."
    )


def _lines(places: Sequence[Place]) -> str:
    first = f"{shown(places[0].file)}:{places[0].line}"
    if len(places) == 1:
        return f"the launch at {first}"
    return f"{len(places)} of its launches, the first at {first}"


def cut_short(ending: str | None, unreached: Sequence[Place]) -> str | None:
    """For a program whose host code was given incomplete values. `ending` is how it failed.

    One that succeeds, and has reached every launch in its source, shows no sign of being cut short.
    """
    # A program uses few of the library's launches, whatever its values.
    own = [place for place in unreached if not place.file.is_relative_to(LIBRARY)]
    if not (ending or own):
        return None
    start = (
        f"{ending} Sampling had given it incomplete values, so that is no sign of a bug."
        if ending
        else "Sampling gave the program incomplete values, so it may have ended early."
    )
    missed = (
        f"It never reached {_lines(own)}."
        if own
        else "It reached each launch in its source, but might have gone on to make some again."
    )
    return f"{start} {missed} Shrink the input, or use --full."


def _named(launches: Sequence[Launch], test: Callable[[Launch], object]) -> str:
    names = list(dict.fromkeys(launch.name for launch in launches if test(launch)))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} other kernels"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def of_launches(launches: Sequence[Launch]) -> Iterator[str]:
    if names := _named(launches, lambda one: one.coverage.sampled and one.finished):
        yield (
            f"The counts of {names} are scaled up from a sample of blocks, and races were looked "
            "for only in those. --full runs and checks everything."
        )
        if not any(one.coverage.incomplete for one in launches):
            yield "The other blocks were run too, with bounds checks, so no value is missing."
    if names := _named(launches, lambda one: one.coverage.abandoned):
        yield (
            f"The blocks of {names} wait for each other, so the sample is only the first few, "
            "and the others were not checked to their end."
        )
    if names := _named(launches, lambda one: one.coverage.incomplete):
        yield (
            f"Blocks or repeats of {names} were left out, so the values after that are "
            "incomplete, and the program's own check of its results may fail. If that ends a "
            "loop early, the rest of the loop is not checked."
        )
    if names := _named(launches, lambda one: one.coverage.steered):
        withheld = sum(launch.coverage.withheld for launch in launches)
        yield (
            f"Incomplete values decided branches or addresses in {names}, so the counts there may "
            "differ from a whole run's, and findings are not trusted"
            + (f": {plural(withheld, 'possible one')} went unreported." if withheld else ".")
        )
    if names := _named(launches, lambda one: one.coverage.races_cut_short):
        yield f"Races were looked for only in the first 64 MB that a launch of {names} touched."


def of_multiprocessors(sources: Sequence[Path], settings: Settings, card: Card) -> list[str]:
    """A grid that is sized for the simulated GPU would leave most of a real card idle."""
    is_chosen = settings.multiprocessors or "WARPLADDER_SIM_SMS" in os.environ
    if is_chosen or not any(_ASKS_FOR_THEM.search(source.read_bytes()) for source in sources):
        return []
    return [
        "This program asks how many multiprocessors there are, and was told "
        f"{FEW_MULTIPROCESSORS}. The estimates are for the grids that it then launched. With --gpu "
        f"it is told the card's own number: {card.portrait.multiprocessors} for the {card.name}."
    ]
