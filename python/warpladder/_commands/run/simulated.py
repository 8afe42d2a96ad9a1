"""A run with no GPU: run each stage once in the simulator, and show what a real GPU recorded."""

from collections import Counter
from pathlib import Path
from typing import Any

from rich.console import Console

from warpladder._commands.compare import report_beside_recorded
from warpladder._commands.run.ending import point_onwards
from warpladder._commands.run.folder import CHARTS
from warpladder._commands.run.request import Request
from warpladder._results import Results, load, recorded_files
from warpladder._sim import stages as simulator
from warpladder._sim.running import Settings
from warpladder._system.paths import EXPORTED, shown
from warpladder._views import charts
from warpladder._views.counts_table import print_counts
from warpladder._views.results_table import print_ladders, print_some
from warpladder._views.wording import plural, recorded_text

_MOST_FAULTS = 8
_NO_STAGES = "This copy has no stage's kernel to simulate, so it shows the recorded times."


def _show_counts(
    problem: simulator.ProblemCounts,
    recorded: Results | None,
    folder: Path,
    console: Console | None,
) -> None:
    facts: Any = {
        "problem": problem.problem,
        "element_type": problem.element_type,
        "elements": problem.elements,
    }
    if console:
        print_counts(problem.counts, recorded, console, **facts)
    charts.draw_counts(problem.counts, recorded, folder, **facts)


def _show_verdict(verification: simulator.Verification, console: Console, *, whole: bool) -> None:
    wrong = [one for one in verification.outcomes if one.status == "wrong"]
    faults = [f"FAILED {one.name}: {one.detail}" for one in wrong]
    faults += [f"{finding}\n  {finding.cure}" for finding in verification.findings]
    if whole:
        console.print("\n".join(faults), style="red")
    else:
        print_some(faults, _MOST_FAULTS, console, "red")
    statuses = Counter(outcome.status for outcome in verification.outcomes)
    console.print(
        f"Ran {plural(len(verification.outcomes), 'case')} in the simulator: "
        f"{statuses['right']} right, {statuses['wrong']} wrong, "
        f"{statuses['skipped']} skipped, {plural(len(verification.findings), 'finding')}.",
        style="bold",
    )


def run_in_simulator(request: Request, folder: Path, console: Console) -> int:
    recorded = next(map(load, recorded_files()), None)
    names = [problem.name for problem in request.selection.problems]
    outcomes: list[simulator.Outcome] = []
    counted: list[simulator.ProblemCounts] = []
    stages = plural(len(request.selection.stages), "stage")
    console.print(_NO_STAGES if EXPORTED else f"Building {stages} for the CPU simulator instead.")
    for part in (names[:1], names[1:]):
        with console.status("Building and counting"):
            ran = simulator.run_once(one for one in request.selection.stages if one.problem in part)
        outcomes += ran.outcomes
        counted += (problems := simulator.counts_in(ran))
        is_preview = part == names[:1] and len(names) > 1
        for problem in problems:
            _show_counts(
                problem,
                recorded,
                folder / CHARTS,
                console if request.tables or is_preview else None,
            )
        if recorded:
            charts.draw_ladders(recorded, part, folder / CHARTS, recorded=True)
        if is_preview:
            console.print(f"Its charts are in {shown(folder / CHARTS)}. Now the other problems.")

    # A problem that was named and has no stages has only its library to show.
    for named in request.selection.problems if request.selection.narrowed_by else ():
        if EXPORTED or not named.stages:
            settings = Settings(counting=False)
            outcomes += simulator.run_suite("verify", [named.library], settings).outcomes

    report = report_beside_recorded([], folder, counted)
    if recorded:
        charts.draw_coalescing(simulator.by_stage(counted), recorded, folder / CHARTS)
        console.print(f"\n{recorded_text(recorded)}")
        print_ladders(recorded, console, names)
    verification = simulator.Verification(outcomes)
    if outcomes:
        console.print()
        _show_verdict(verification, console, whole=request.tables)
    point_onwards(report, folder, console)
    return 0 if verification.passed else 1
