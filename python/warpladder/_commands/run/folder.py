"""Where a run's files go. Nothing here overwrites an earlier run's results."""

from collections.abc import Sequence
from pathlib import Path

from warpladder._results import load
from warpladder._results.model import PORTRAIT
from warpladder._results.saving import renew
from warpladder._system import paths
from warpladder._system.output import copy_whole, writing_to

RESULTS = "results.json"
CHARTS = "charts"


def recorded_file(slug: str) -> Path:
    return paths.RECORDED / f"{slug}.json"


def record(results_file: Path, slug: str, charts: Sequence[Path], problems: Sequence[str]) -> Path:
    """Makes a run this GPU's recorded one, with its charts: whole, or for the named problems."""
    target = recorded_file(slug)
    with writing_to(paths.PLOTS):
        paths.RECORDED.mkdir(parents=True, exist_ok=True)
        if problems and load(target).probes:  # the recorded portrait stays, so its chart must too
            charts = [chart for chart in charts if chart.stem != f"{slug}_{PORTRAIT}"]
        (renew if problems else copy_whole)(results_file, target)
        pictures = {chart.name: chart for chart in charts if chart.suffix != ".md"}
        for old in () if problems else paths.PLOTS.glob(f"{slug}_*"):
            if old.suffix in (".svg", ".png") and old.name not in pictures:
                old.unlink()
        for name, chart in pictures.items():
            copy_whole(chart, paths.PLOTS / name)
    return target
