"""`warpladder plot`: the charts of results files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from warpladder._catalog.stages import all_stages
from warpladder._commands.answers import require_answers
from warpladder._results import Results, load, recorded_files
from warpladder._sim import stages as simulator
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown
from warpladder._views import charts
from warpladder._views.charts.portrait import SIDE_BY_SIDE
from warpladder._views.wording import plural


def _stems(all_results: Sequence[Results]) -> list[str]:
    """The GPU's slug, numbered in the order given where several files share one."""
    slugs = [results.slug for results in all_results]
    return [
        slug if slugs.count(slug) == 1 else f"{slug}_{slugs[: index + 1].count(slug)}"
        for index, slug in enumerate(slugs)
    ]


def _draw_portraits(
    all_results: Sequence[Results], stems: Sequence[str], out: Path, *, recorded: bool
) -> None:
    by_label = {
        results.gpu
        if stem == results.slug
        else f"{stem.rpartition('_')[2]}: {results.gpu}": results
        for results, stem in zip(all_results, stems, strict=True)
    }
    if written := charts.draw_portraits(by_label, out, recorded=recorded):
        print(f"Side by side: {plural(len(written), 'file')} at {shown(out / SIDE_BY_SIDE)}*")


def plot(files: Sequence[Path], out: Path, *, counts: bool = False) -> int:
    """A file that cannot be read does not keep the others from being drawn."""
    if counts:
        require_answers("--counts")
    paths = {path.resolve(): path for path in files or recorded_files()}
    if not paths:
        raise UnusableError("there are no recorded results; name a file")
    readable = {}
    for path in paths.values():
        try:
            readable[path] = load(path)
        except UnusableError as error:
            print(f"warpladder: {error}", file=sys.stderr)
    if not readable:
        return 2

    stems = _stems(list(readable.values()))
    counted = simulator.by_stage(simulator.count(all_stages().values())) if counts else {}
    for (path, results), stem in zip(readable.items(), stems, strict=True):
        written = charts.draw(results, out, recorded=not files, stem=stem)
        written += charts.draw_coalescing(counted, results, out, stem)
        print(f"{shown(path)}: {plural(len(written), 'file')} at {shown(out / stem)}*")
    if len(readable) > 1 or not files:
        _draw_portraits(list(readable.values()), stems, out, recorded=not files)
    return 0 if len(readable) == len(paths) else 2
