"""The Markdown page that goes with a run's charts."""

import re
from collections.abc import Iterable, Sequence

from warpladder._catalog.variants import CUB, LIMIT
from warpladder._results import Results, Timing
from warpladder._results.ladder import Ladder, ladders, special_ladders
from warpladder._results.portrait import portrait_of
from warpladder._views.portrait import NO_PORTRAIT, RATED_CLOCK, TABLES
from warpladder._views.results_table import content
from warpladder._views.wording import (
    flags,
    number_text,
    recorded_text,
    setup_text,
    size_text,
    time_text,
)


def _escaped(text: str) -> str:
    """Leaves nothing that Markdown, HTML, a table or an autolink would act on."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    loose_underscore = r"(?<![^\W_])_|_(?![^\W_])"
    return re.sub(rf"[\\`*\[\]|$~#{{}}@]|:(?=//)|(?<=www)\.|{loose_underscore}", r"\\\g<0>", text)


def _markdown_table(header: Sequence[str], alignment: str, rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = line("---:" if side == "r" else "---" for side in alignment)
    return "\n".join([line(map(_escaped, header)), rule, *(line(map(_escaped, r)) for r in rows)])


def _flagged_time(timing: Timing | None) -> str:
    return ", ".join([time_text(timing.median_s), *flags(timing)]) if timing else ""


def _markdown_sizes(ladder: Ladder, top: str) -> str:
    ours = {rung.variant for rung in ladder.rungs if rung.is_ours}
    others = [name for name in ladder.curves if name not in {*ours, CUB, LIMIT}]
    rows = []
    for shape, timing in ladder.curves[top].items():
        ratios = ladder.compare(top, CUB, shape), ladder.compare(LIMIT, top, shape)
        rows.append(
            [
                size_text(shape),
                *(_flagged_time(ladder.timing(name, shape)) for name in (top, CUB, LIMIT)),
                *(f"{ratio.gain:.3f}" if ratio else "" for ratio in ratios),
                "" if timing.scratch_bytes is None else f"{timing.scratch_bytes:,}",
                *(_flagged_time(ladder.timing(name, shape)) for name in others),
            ]
        )
    number = top.partition("_")[0]
    header = ["elements", top, "CUB", "limit", f"CUB / {number}", f"{number} / limit"]
    header += [f"scratch bytes of {number}", *others]
    return _markdown_table(header, "r" * len(header), rows)


def _markdown_portrait(results: Results) -> list[str]:
    if not (portrait := portrait_of(results)):
        return [NO_PORTRAIT]
    tables = (_markdown_table(one.header, "lrr", one.cells(portrait)) for one in TABLES.values())
    return [RATED_CLOCK, *tables]


def markdown(results: Results, *, recorded: bool = False) -> str:
    blocks = [f"# {_escaped(results.gpu)}", _escaped(f"Measured on {setup_text(results)}.")]
    if recorded:
        blocks.append(f"**{_escaped(recorded_text(results))}**")
    blocks += content.warnings(results)
    blocks.append(f"Times are medians, and GB is 10^9 bytes. {content.LEGEND}")
    if failures := content.failures(results):
        blocks += ["## Failed", "\n".join(f"- {_escaped(line)}" for line in failures)]

    # A page is read from the top, so here f32 comes first.
    for ladder in sorted(ladders(results), key=lambda ladder: ladder.element_type != "f32"):
        for shown in (ladder, *special_ladders(results, ladder)):
            cells = (content.cells(shown, rung) for rung in shown.rungs)
            blocks.append(f"## {_escaped(content.heading(shown))}")
            blocks.append(_markdown_table(content.HEADER, "lrrrrl", cells))
        if ladder.top:
            blocks.append(f"### {_escaped(ladder.problem)}, {ladder.element_type}, by size")
            blocks.append(_markdown_sizes(ladder, ladder.top))

    special = [
        (row.name, _flagged_time(row.timing), number_text(row.timing.gigabytes_per_s))
        for row in results.rows
        if row.special and row.timing
    ]
    if special:
        blocks += ["## Special inputs", _markdown_table(("case", "time", "GB/s"), "lrr", special)]
    blocks += ["## Portrait", *_markdown_portrait(results)]
    if skips := content.skips(results):
        blocks += ["## Skipped", "\n".join(f"- {_escaped(line)}" for line in skips)]
    return "\n\n".join(blocks) + "\n"
