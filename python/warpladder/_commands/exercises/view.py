"""An exercise and its check, for the terminal. The answer comes last, where the eye lands."""

import shlex
import textwrap
from dataclasses import replace

from rich.console import Console
from rich.table import Column
from rich.text import Text

from warpladder._catalog.stages import Stage
from warpladder._commands.exercises.diagnosis import Diagnosis
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import ORDERS, Timing
from warpladder._commands.exercises.medals import medal_for
from warpladder._commands.exercises.report import Answer, Bandwidth, Fault, Report
from warpladder._commands.explain.listing import numbered, printable
from warpladder._commands.explain.view import show_finding, show_values, stage_heading
from warpladder._system.paths import INSTALLED, shown
from warpladder._views.estimate import forecast_lines
from warpladder._views.wording import plain_table, time_text

_COMPILER_LINES = 20
_FINDINGS = 3
_ALLOWED = {
    "nothing": "Call nothing in the library.",
    "helpers": "You may call the library's warp_ and block_ functions, but not its kernels.",
    "kernels": "You may call the library's kernels.",
}
HIDDEN_CASE = "It is right on every case that you can see, but fails one that is hidden."
STYLES = {
    Answer.PASSED: "green",
    **dict.fromkeys((Answer.SHORT_OF_GOAL, Answer.GOAL_UNCHECKED, Answer.NOT_SIMULATED), "yellow"),
}


def say(text: str, console: Console, style: str = "") -> None:
    """Wraps at spaces only, so that a long path can still be copied."""
    lines = textwrap.wrap(
        printable(text), min(console.width, 100), break_long_words=False, break_on_hyphens=False
    )
    console.print(Text("\n".join(lines), style))


def _indented(text: str, first: str, rest: str, console: Console) -> None:
    width = min(console.width, 100)
    console.print(
        Text(textwrap.fill(text, width, initial_indent=first, subsequent_indent=rest), "dim")
    )


def show_task(exercise: Exercise, console: Console) -> None:
    say(f"Goal: {exercise.goal}", console, "bold")
    say(f"It must be right on every input. {_ALLOWED[exercise.may_call]}", console)
    for target in exercise.targets:
        if not target.limits_library:
            console.print(f"  {target.label}: {target.wanted}")
            _indented(target.asks, "      ", "      ", console)
    if exercise.checked_instead:
        say(exercise.checked_instead, console)


def _show_compiler(text: str, console: Console) -> None:
    lines = [line for line in text.split("\n") if not line.startswith("In file included from")]
    for line in lines[:_COMPILER_LINES]:
        console.print(
            Text(printable(line[:300]), "bold" if "error" in line or len(lines) == 1 else "dim")
        )


def _show_printed(output: str, console: Console) -> None:
    if output:
        console.print("On this input it printed:", style="dim")
        console.print("\n".join(printable(f"  {line}") for line in output.split("\n")))


def _show_wrong(diagnosis: Diagnosis, order: str, console: Console) -> None:
    mistake = diagnosis.smallest
    say(f"Smallest failing input found: {mistake.input.description}{order}.", console)
    console.print(printable(f"  got       {mistake.got}"))
    console.print(printable(f"  expected  {mistake.expected}"))
    _show_printed(mistake.output, console)
    show_values(mistake.values, console)
    name = diagnosis.cause.name.lower().replace("_", " ")
    say(f"Likely cause: {name}. {diagnosis.cause.value}", console)


def _show_fault(fault: Fault, console: Console) -> None:
    order = ORDERS.get(fault.order, "")
    if fault.is_hidden:
        say(HIDDEN_CASE, console)
    if fault.compiler_output:
        _show_compiler(fault.compiler_output, console)
    if fault.input:
        say(f"Input: {fault.input.description}{order}.", console)
    if not fault.diagnosis:
        _show_printed(fault.output, console)
        show_values(fault.mistake.values if fault.mistake else None, console)
    for finding in fault.findings[:_FINDINGS]:
        show_finding(finding, console)
    if fault.diagnosis:
        _show_wrong(fault.diagnosis, order, console)


def _value_text(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _show_targets(report: Report, console: Console) -> None:
    columns = [Column("measure"), Column("yours", justify="right"), Column("wanted"), Column("")]
    if report.stage_values:
        columns.insert(2, Column(stage_heading(report.exercise.stage), justify="right"))
    counted = report.exercise.counted
    title = f"Simulated counts for {counted.type}/{counted.size} {counted.special}"
    table = plain_table(title.strip() if "simulator" in report.checked_on else "Targets", columns)
    for reading, stage_value in report.beside_stage():
        target = reading.target
        if reading.missed or not target.limits_library:
            met = Text("not checked") if reading.value is None else Text("met", "green")
            state = Text("MISSED", "bold yellow") if reading.missed else met
            values = [reading.value, stage_value] if report.stage_values else [reading.value]
            table.add_row(target.label, *map(_value_text, values), target.wanted, state)
    console.print(table if table.rows else "It is right on every case.")
    for target in (one.target for one in report.readings):
        if not target.limits_library:
            _indented(f"{target.label}: {target.asks}", "  ", "      ", console)
    if report.exercise.checked_instead:
        say(report.exercise.checked_instead, console, "dim")

    lines = report.source.text.split("\n")
    for reading in report.readings:
        if reading.line:
            place = f"{shown(report.source.path)}:{reading.line}"
            console.print(printable(f"For the {reading.target.label}, look at {place}"))
            if reading.line <= len(lines):  # a #line directive can name any
                console.print(numbered(reading.line, printable(lines[reading.line - 1])))
        if reading.missed and reading.target.advice:
            say(reading.target.advice, console)
        if reading.missed and reading.target.limits_library:
            say(_ALLOWED[report.exercise.may_call], console)


def _timing_text(timing: Timing) -> str:
    return f"{timing.gigabytes_per_s:9,.4g} GB/s  {time_text(timing.median_s)}"


def _show_bandwidth(bandwidth: Bandwidth, stage: Stage, console: Console) -> None:
    yours, reference = bandwidth.yours, bandwidth.reference
    console.print(f"\nMeasured on {bandwidth.gpu}, {yours.input}, with a cold cache:")
    console.print(f"  yours     {_timing_text(yours)}")
    if stage.kernel.is_file():
        timed = _timing_text(reference) if reference else "could not be timed"
        console.print(f"  {stage_heading(stage):8}  {timed}")
    if yours.limit_s:
        console.print(f"  limit     {_timing_text(replace(yours, median_s=yours.limit_s))}")


def show_report(report: Report, console: Console) -> None:
    stage = report.exercise.stage
    say(f"{stage.name}: {report.exercise.goal}", console, "bold")
    if report.fault:
        _show_fault(report.fault, console)
    else:
        _show_targets(report, console)
    if report.forecast and not report.fault:
        console.print()
        for line in forecast_lines(report.forecast, report.source.path):
            console.print(line)
    if report.bandwidth:
        _show_bandwidth(report.bandwidth, stage, console)
    for note in report.notes:
        say(note, console)
    if medal := medal_for(report):
        console.print()
        say(medal.sentence(report), console, "bold")
    style = STYLES.get(report.answer, "red")
    console.print(f"\nAnswer: {report.answer.value}.", style=f"bold {style}")


def offer_replay(report: Report, console: Console) -> None:
    is_shown = report.answer in (Answer.WRONG, Answer.FINDING) and not (
        report.fault and report.fault.is_hidden
    )
    if is_shown and report.checked_on == ("simulator",):
        program = "warpladder" if INSTALLED else "./run_all.sh"
        file, stage = shlex.quote(shown(report.source.path)), report.exercise.stage.number
        command = f"{program} explain {file} --stage {shlex.quote(stage)} --html replay.html"
        console.print(printable(f"Step through this input:  {command}"))
