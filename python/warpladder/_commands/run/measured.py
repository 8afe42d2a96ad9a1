"""A run on a GPU: build, measure, save, draw."""

import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from warpladder._bench import cases, pytorch
from warpladder._catalog.stages import kernel_hash
from warpladder._commands.compare import report_beside_recorded
from warpladder._commands.run.ending import point_onwards
from warpladder._commands.run.folder import CHARTS, RESULTS, record, recorded_file
from warpladder._commands.run.journal import Journal
from warpladder._commands.run.request import Request
from warpladder._results import FORMAT_VERSION, load, parse_row
from warpladder._results.model import slug_of
from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown
from warpladder._views import charts
from warpladder._views.results_table import print_ladder, print_overview, print_results
from warpladder._views.wording import plural

INTERRUPTED = 130


def _benchmarks(request: Request) -> Iterator[cases.Program]:
    """The first problem is built and run before the others are built."""
    selection = request.selection
    # Each large input takes gigabytes of fresh memory, in far fewer faults if its pages are huge.
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
    for part in filter(None, (selection.problems[:1], selection.problems[1:])):
        programs: dict[str, list[str]] = {}
        for problem in part:
            # One program for all saves a start on the GPU for each.
            alone = selection.narrowed_by or len(part) == 1
            target = f"bench_{problem.name}" if alone else "warpladder_bench"
            programs.setdefault(target, []).extend(selection.flags(problem))
        folder = cmake.build("gpu", list(programs)) / "bin"
        for target, stages in programs.items():
            flags = [f"--suite={request.suite}", f"--device={request.device}", "--stream", *stages]
            yield cases.listed([str(folder / target), *flags, *["--warm"] * request.warm])


def _portrait(request: Request) -> cases.Program:
    """Its probes fill the caches themselves."""
    program = cmake.build("gpu", ["bench_portrait"]) / "bin" / "bench_portrait"
    return cases.listed([str(program), f"--device={request.device}", "--stream", "--warm"])


def _preview(request: Request, journal: Journal, console: Console) -> None:
    journal.save(complete=False)
    results, folder = load(journal.path), journal.path.with_name(CHARTS)
    print_ladder(results, first := request.selection.problems[0].name, console)
    charts.draw_ladders(
        replace(results, context={**results.context, "complete": "true"}),
        [first],
        folder,
        recorded=False,
    )
    console.print(f"Its chart is in {shown(folder)}. Now the other problems.")


def _add_torch(request: Request, journal: Journal, console: Console) -> None:
    names = pytorch.case_names(map(parse_row, journal.rows))
    if not names:
        console.print("This run has none of the problems and shapes that PyTorch is timed on.")
        return
    journal.save(complete=False)
    console.print(f"Compiling, checking and timing {plural(len(names), 'case')} of PyTorch.")
    pytorch.compile_ahead(names, request.device)
    journal.follow(cases.Program(pytorch.command(names, request.device, warm=request.warm), names))


def _measure(request: Request, journal: Journal, console: Console) -> bool:
    """False if the user stopped it. However it ends, every finished case is saved."""
    complete = False
    try:
        for number, benchmark in enumerate(_benchmarks(request)):
            console.print(f"Checking and timing {plural(len(benchmark.names), 'case')}.")
            journal.follow(benchmark)
            if number == 0 and request.selection.problems[1:]:
                _preview(request, journal, console)
        console.print("Measuring the card itself.")
        journal.follow(_portrait(request))
        if request.torch:
            _add_torch(request, journal, console)
        complete = True
    except KeyboardInterrupt:
        if not journal.rows:
            raise
    finally:
        journal.save(complete=complete)
        if journal.rows and not complete:
            kept = plural(len(journal.rows), "finished case")
            console.print(f"Stopped early; {kept} saved in {shown(journal.path)}.")
    return complete


def run_on_gpu(request: Request, folder: Path, console: Console) -> int:
    started_at = time.monotonic()
    gpu = machine.gpu(request.device)
    if request.torch:
        pytorch.require_torch()
    renewed = [one.name for one in request.selection.problems if request.selection.narrowed_by]
    if request.record and renewed and not recorded_file(slug_of(gpu.name)).is_file():
        raise UnusableError(f"{gpu.name} has no recorded run to renew; record a whole one first")
    console.print(f"Building for {gpu.name}.")
    context = {
        "format_version": str(FORMAT_VERSION),
        "gpu": gpu.name,
        "card": gpu.card,
        "kernel_hash": kernel_hash(),
        "suite": request.suite,
    }
    journal = Journal(folder / RESULTS, context, console)
    if not _measure(request, journal, console):
        console.print(f"To draw them: warpladder plot {shown(journal.path)} --out {shown(folder)}")
        return INTERRUPTED

    results = load(journal.path)
    drawn = charts.draw(results, folder / CHARTS)
    report = report_beside_recorded([journal.path], folder)
    console.print()
    if request.tables:
        print_results(results, console)
        console.print()
    print_overview(results, console)
    took = time.monotonic() - started_at
    console.print(f"Done in {took:.0f} s, and saved in {shown(journal.path)}.")
    failures = sum(row.failed for row in (*results.rows, *results.probes))
    if request.record and failures:
        console.print(f"Not recorded, because {plural(failures, 'case')} failed.", style="red")
    elif request.record:
        console.print(f"Recorded as {shown(record(journal.path, results.slug, drawn, renewed))}.")
    point_onwards(report, folder, console)
    return 1 if failures else 0


def run_on_every_gpu(request: Request, folder: Path, console: Console) -> int:
    """One at a time, each into its own folder. A GPU that cannot be used stops no other."""
    statuses, files = [], []
    for number, gpu in enumerate(machine.driver().gpus):
        console.rule(Text(f"GPU {number}: {gpu.name}"))
        own = folder / f"gpu{number}"
        try:
            statuses.append(run_on_gpu(replace(request, device=number), own, console))
        except UnusableError as error:
            print(f"warpladder: GPU {number}: {error}", file=sys.stderr)
            statuses.append(2)
            continue
        if statuses[-1] == INTERRUPTED:
            break
        files.append(own / RESULTS)
    if files and (report := report_beside_recorded(files, folder)):
        console.print(f"\nThe report on {plural(len(files), 'GPU')} is {shown(report)}.")
    return max(statuses)
