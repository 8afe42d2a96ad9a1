"""An explanation for the terminal. What matters most comes last, where the eye lands."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod

from rich.console import Console
from rich.padding import Padding
from rich.table import Column
from rich.text import Text

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.stages import Stage
from warpladder._commands.explain import listing, speed_view
from warpladder._commands.explain.listing import heading, printable
from warpladder._commands.explain.subject import Base, Explanation
from warpladder._commands.explain.waste import largest_waste
from warpladder._sim.report import Finding, Launch, by_line
from warpladder._sim.stages import summary
from warpladder._system.paths import shown
from warpladder._views.counts_table import CONTROL_COUNTS, MEMORY_COUNTS, count_text
from warpladder._views.values import Values, legend, tables_of
from warpladder._views.wording import plain_table, plural

_LABELS = {
    "global_load_requests": "global load requests",
    "global_load_sectors": "global load sectors",
    "global_store_requests": "global store requests",
    "global_store_sectors": "global store sectors",
    **MEMORY_COUNTS,
    **CONTROL_COUNTS,
    "work": "work (combining steps)",
    "depth": "depth (longest chain of them)",
    "depth_in_a_block": "depth within a block",
    "hand_overs": "hand-overs between blocks",
    "block_depth": "block depth (longest chain of them)",
}
_MOST_LAUNCH_LINES = 12
_KERNELS_IN_A_TABLE = 3
_LEGEND = (
    "Simulated counts, not times. A request is one memory instruction of one warp, whose 32 "
    "threads are its lanes. A sector is 32 bytes of global memory; a wavefront is one pass through "
    "shared memory. A divergent branch sends the lanes of a warp different ways. A combining step "
    "makes one value of two that came from global memory."
)


def _print_lines(lines: Iterable[Text], console: Console) -> None:
    for line in lines:
        console.print(line, soft_wrap=True)


def _launch_lines(launches: Sequence[Launch]) -> Iterable[Text]:
    repeats: Counter[str] = Counter()
    for launch in launches:
        text = heading(launch) + (", sampled" if launch.coverage.sampled else "")
        repeats[text + ("" if launch.finished else ", stopped before its end")] += launch.repeats
    for text, times in list(repeats.items())[:_MOST_LAUNCH_LINES]:
        yield Text(f"  {text}" + (f", {times:,} times" if times > 1 else ""))
    if rest := sum(list(repeats.values())[_MOST_LAUNCH_LINES:]):
        yield Text(f"  and {rest:,} more")


def _show_source(explanation: Explanation, console: Console) -> None:
    lines = by_line(explanation.launches)
    for file in dict.fromkeys([explanation.source, *(place.file for place in lines)]):
        counts = {place.line: lines[place] for place in lines if place.file == file}
        _print_lines(listing.annotated(file, counts, whole=file == explanation.source), console)


def _blocks_counted(launches: Sequence[Launch]) -> str:
    if not any(one.coverage.sampled for one in launches):
        return "all"
    counted = sum(one.coverage.counted_blocks or 0 for one in launches)
    return f"sampled: {counted:,} of {sum(prod(one.grid) for one in launches):,}"


def _show_counts(title: str, columns: dict[str, Sequence[Launch]], console: Console) -> None:
    summaries = [summary(launches) for launches in columns.values()]
    headings = [Column(Text(printable(name)), justify="right", overflow="fold") for name in columns]
    table = plain_table(title, [Column("count", no_wrap=True), *headings])
    if any(one.repeats > 1 for launches in columns.values() for one in launches):
        repeats = (sum(one.repeats - 1 for one in launches) for launches in columns.values())
        table.add_row("repeats, not counted again", *(f"{times:,}" for times in repeats))
    if any(one.coverage.sampled for launches in columns.values() for one in launches):
        table.add_row("blocks counted", *map(_blocks_counted, columns.values()))
    for key, label in _LABELS.items():
        if any(counts[key] for counts in summaries):
            table.add_row(label, *(count_text(key, counts[key]) for counts in summaries))
    console.print()
    console.print(table)


def _show_kernels(launches: Sequence[Launch], console: Console) -> None:
    kernels: dict[str, list[Launch]] = {}
    for launch in launches:
        kernels.setdefault(launch.name, []).append(launch)
    names = list(kernels)
    for first in range(0, len(names), _KERNELS_IN_A_TABLE):
        group = names[first : first + _KERNELS_IN_A_TABLE]
        _show_counts("Totals", {name: kernels[name] for name in group}, console)


def _show_change(explanation: Explanation, base: Base, console: Console) -> None:
    console.print(Text(f"\nWhat changed from {base.stage.name}", "bold"))
    _print_lines(listing.diff(base.stage.kernel, explanation.source), console)
    if base.launches is None:
        _show_kernels(explanation.launches, console)
        console.print(f"Stage {base.stage.number} has no right result on this input to compare.")
    else:
        columns = {f"stage {base.stage.number}": base.launches, "this stage": explanation.launches}
        _show_counts("Totals", columns, console)


def stage_heading(stage: Stage) -> str:
    if isinstance(stage, Assignment):
        return "our best" if stage.is_challenge else "solution"
    return "mended" if stage.is_hunt else f"stage {stage.number}"


def _show_beside_stage(launches: Sequence[Launch], own: Base | None, console: Console) -> None:
    if own is None or own.launches is None:
        _show_kernels(launches, console)
        return
    if len({launch.name for launch in launches}) > 1:
        _show_kernels(launches, console)
    columns = {"yours": launches, stage_heading(own.stage): own.launches}
    _show_counts("Totals on this input", columns, console)


def show_values(values: Values | None, console: Console) -> None:
    if values:
        tables = Text("\n".join(["", *tables_of(values, min(console.width, 100))]))
        tables.highlight_regex(r"\[[^]]*]", "bold red")
        console.print(tables, soft_wrap=True)
        console.print(Text(textwrap.fill(legend(values), min(console.width, 100))), soft_wrap=True)


def show_finding(finding: Finding, console: Console) -> None:
    place = printable(f"{shown(finding.place.file)}:{finding.place.line}")
    console.print(Text(f"\n{place}: {finding.kind.replace('_', ' ')}", "bold red"), soft_wrap=True)
    for one in sorted({finding.place, finding.other or finding.place}):
        lines = listing.source_lines(one.file)[one.line - 1 : one.line]
        _print_lines((listing.numbered(one.line, line) for line in lines), console)
    message = printable(finding.message[0].upper() + finding.message[1:])
    for text in (f"{message}.", f"Usual cure: {finding.cure}"):
        console.print(Padding(Text(text), (0, 0, 0, 2), expand=False), soft_wrap=False)


def show(explanation: Explanation, console: Console, *, sass: bool = False) -> None:
    launches = explanation.launches
    console.print(Text(printable(explanation.title), "bold"), soft_wrap=True)
    _print_lines(_launch_lines(launches), console)
    if launches:
        console.print(Text(_LEGEND, "dim"))
        _show_source(explanation, console)
        if sass and explanation.speed:
            speed_view.show_machine_code(explanation.speed, console)
        if explanation.base:
            _show_change(explanation, explanation.base, console)
        else:
            _show_beside_stage(launches, explanation.own_stage, console)
        if all(launch.finished for launch in launches):
            console.print(Text("\n" + printable(largest_waste(launches, explanation.source))))
        if speed := explanation.speed:
            is_program = explanation.is_program
            speed_view.show(launches, speed, explanation.source, console, is_program=is_program)
    else:
        console.print("No kernel was launched.")

    for note in explanation.notes:
        console.print(Text("\n" + printable(note), "yellow"))
    for finding in explanation.findings:
        show_finding(finding, console)
    show_values(explanation.values, console)
    console.print()
    if explanation.failure:
        console.print(Text(explanation.failure, "bold red"))
    if explanation.cut_short:
        text = f"Not checked to its end. {explanation.cut_short}"
        console.print(Text(printable(text), "bold yellow"))
    if explanation.findings:
        console.print(f"{plural(len(explanation.findings), 'finding')}.")
    elif not explanation.failure:
        console.print("No findings that far." if explanation.cut_short else "No findings.")
