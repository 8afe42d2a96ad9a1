"""summary.csv: one row for each case of each run."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from warpladder._commands.compare.cautions import Caution
from warpladder._commands.compare.figures import Figures, Ratio, base_of, figures_of
from warpladder._commands.compare.runs import Run
from warpladder._views.spreadsheet import ENCODING, number_cell, text_cell
from warpladder._views.wording import flags

_HEADER = (
    *("file", "gpu", "problem", "variant", "type", "shape", "special", "status"),
    *("median_s", "p10_s", "p90_s", "gb_per_s", "share_of_limit"),
    *("speed_vs_cub", "vs_cub_verdict", "builds_on", "step_gain", "step_verdict"),
    *("notes", "cache", "kernel_hash", "run_flags"),
)


def _ratio(ratio: Ratio | None) -> tuple[str, str]:
    return (number_cell(ratio.gain), ratio.verdict) if ratio else ("", "")


def _cells(figures: Figures) -> Iterator[str]:
    row, timing = figures.row, figures.row.timing
    yield from map(text_cell, (row.problem, row.variant, row.element_type, row.shape, row.special))
    yield row.status
    if timing:
        yield from map(number_cell, (timing.median_s, timing.p10_s, timing.p90_s))
        yield number_cell(timing.gigabytes_per_s)
    else:
        yield from [""] * 4
    yield number_cell(figures.share_of_limit)
    yield from _ratio(figures.versus_cub)
    yield text_cell(base_of(row.variant))
    yield from _ratio(figures.step)
    yield ", ".join(flags(timing)) if timing else text_cell(row.message)


def write_summary(runs: Sequence[Run], cautions: Sequence[Caution], path: Path) -> None:
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER)
        for run in runs:
            tags = ", ".join(one.tag for one in cautions if one.about_cases and run in one.runs)
            start = text_cell(run.origin), text_cell(run.results.gpu)
            cache = text_cell(run.fact("cache"))
            for task, by_shape in run.rows_by_task.items():
                end = cache, text_cell(run.fact("kernel_hash", task.problem)), tags
                writer.writerows(
                    (*start, *_cells(figures_of(row, by_variant)), *end)
                    for by_variant in by_shape.values()
                    for row in by_variant.values()
                )
