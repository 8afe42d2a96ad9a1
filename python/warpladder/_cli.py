"""The command line. Each command imports its module when called, so that none pays for another."""

import io
import math
import signal
import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpladder._catalog.stages import find_exercise
from warpladder._system.errors import UnusableError

if TYPE_CHECKING:
    from warpladder._catalog.selection import Selection

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


Stages = Annotated[
    list[str] | None,
    typer.Option("--stage", metavar="S", help="Only this stage, by number or name. Repeatable."),
]
Problems = Annotated[
    list[str] | None,
    typer.Option("--problem", metavar="P", help="Only this problem, whole. Repeatable."),
]
Device = Annotated[int, typer.Option(metavar="N", min=0, help="Which GPU to use.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
RunFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="By default, a new folder in plots/runs.")
]


def _chosen(stages: list[str] | None, problems: list[str] | None) -> "Selection":
    from warpladder._catalog.selection import select

    return select(stages or [], problems or [])


@app.callback()
def warpladder() -> None:
    """A course in GPU reductions and scans that is also a benchmark."""


@app.command()
def run(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer sizes and types.")] = False,
    stages: Stages = None,
    problems: Problems = None,
    device: Annotated[
        str, typer.Option(metavar="N|all", help="Which GPU to use, or each in turn.")
    ] = "0",
    out: RunFolder = None,
    record: Annotated[
        bool, typer.Option("--record", help="Also make this the GPU's recorded run.")
    ] = False,
    warm: Annotated[bool, typer.Option("--warm", help="Do not flush the L2 cache.")] = False,
    torch: Annotated[bool, typer.Option("--torch", help="Also time PyTorch.")] = False,
) -> None:
    """Build, verify, time and draw every stage. With no GPU, simulate them."""
    from warpladder._commands import run

    every_device = device.lower() == "all"
    if not (every_device or device.isdecimal()):
        raise UnusableError(f"--device takes a GPU's number or all, not {device!r}")
    request = run.Request(
        _chosen(stages, problems),
        quick=quick,
        warm=warm,
        device=0 if every_device else int(device),
        every_device=every_device,
        out=out,
        record=record,
        torch=torch,
    )
    raise typer.Exit(run.run(request))


@app.command()
def plot(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to draw into.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Results files; by default the recorded ones."),
    ] = None,
    counts: Annotated[
        bool, typer.Option("--counts", help="Add the chart that needs the simulator.")
    ] = False,
) -> None:
    """Draw the charts of results files. Needs no GPU."""
    from warpladder._commands import plot

    raise typer.Exit(plot.plot(files or [], out, counts=counts))


@app.command()
def apply(
    problem: Annotated[str, typer.Argument(metavar="PROBLEM")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    at: Annotated[
        str | None, typer.Option(metavar="T", help="For threshold and select: x >= T.")
    ] = None,
    peak: Annotated[
        float | None, typer.Option(metavar="P", help="For psnr; by default the type's.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For a result that is an array: .npy or .csv."),
    ] = None,
    as_json: AsJson = False,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="C", help="Only this one, by name or from 1. Repeatable."),
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="MARK", help="The text's decimal mark: . or ,")
    ] = None,
    skip: Annotated[int, typer.Option(metavar="N", min=0, help="Ignore the first N lines.")] = 0,
    device: Device = 0,
    axis: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="For softmax, the norms and recurrence; by default the last."
        ),
    ] = None,
    epsilon: Annotated[
        float | None, typer.Option(metavar="E", help="For the norms; by default 1e-5.")
    ] = None,
    bins: Annotated[int | None, typer.Option(metavar="N", help="For histogram.")] = None,
    ends: Annotated[
        tuple[float, float] | None,
        typer.Option("--range", metavar="LOW HIGH", help="For histogram."),
    ] = None,
    factor: Annotated[
        float | None, typer.Option(metavar="A", help="For recurrence: one a for every step.")
    ] = None,
) -> None:
    """Run the library on your own files: .npy, CSV, TSV, plain columns, PNG, JPEG or TIFF.

    PROBLEM is sum, exact_sum, argmin, argmax, threshold, psnr, scan, row_scan, column_scan,
    summed_area, matching, softmax, layer_norm, rms_norm, recurrence, select or histogram.
    """
    from warpladder._commands import apply

    layout = apply.Layout(tuple(columns or []), decimal, skip)
    request = apply.Request(
        problem.lower(),
        files,
        layout,
        at,
        peak,
        out,
        as_json,
        device,
        axis,
        epsilon,
        bins,
        ends,
        factor,
    )
    raise typer.Exit(apply.apply(request))


@app.command()
def compare(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE-or-FOLDER]...",
            readable=False,
            help="Results; by default the recorded ones.",
        ),
    ] = None,
    out: RunFolder = None,
    fail_on_slowdown: Annotated[
        bool,
        typer.Option("--fail-on-slowdown", help="Exit 1 if the second of two runs is slower."),
    ] = False,
    tolerance: Annotated[
        float, typer.Option(metavar="PERCENT", help="A change up to this does not count.")
    ] = 5,
) -> None:
    """Write report.html and summary.csv across GPUs, or before and after. Needs no GPU."""
    from warpladder._commands import compare

    if not 0 <= tolerance < math.inf:
        raise UnusableError(f"--tolerance takes a percentage of 0 or more, not {tolerance:g}")
    raise typer.Exit(
        compare.compare(
            paths or [], out, fail_on_slowdown=fail_on_slowdown, tolerance=tolerance / 100
        )
    )


@app.command()
def sanitize(
    stages: Stages = None,
    problems: Problems = None,
    device: Device = 0,
    time_limit: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="For one tool on one problem.")
    ] = 240,
) -> None:
    """Run the stages and the library under compute-sanitizer's three tools."""
    from warpladder._commands import sanitize

    raise typer.Exit(sanitize.sanitize(_chosen(stages, problems), device, time_limit))


class BlockOrder(str, Enum):
    FORWARD = "forward"
    REVERSE = "reverse"
    SHUFFLED = "shuffled"
    TOGETHER = "together"


@app.command()
def explain(
    target: Annotated[
        str,
        typer.Argument(
            metavar="STAGE-or-FILE.cu",
            help="A stage, a program with a main(), or an exercise file.",
        ),
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENT...]", help="For the program.")
    ] = None,
    as_json: AsJson = False,
    stage: Annotated[
        str | None,
        typer.Option("--stage", metavar="STAGE", help="The exercise that the file answers."),
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Save every step of one block.")
    ] = None,
    block: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**63, help="The block to trace, x fastest.")
    ] = 0,
    order: Annotated[BlockOrder | None, typer.Option(help="How blocks start.")] = None,
    step_limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=2**63,
            help="Stop a kernel after this many steps with no progress.  [default: 10^8]",
        ),
    ] = None,
    time_limit: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="Stop the program after this long.")
    ] = 60,
) -> None:
    """Count what kernels do, line by line, and name their bugs. Needs no GPU."""
    from warpladder._commands import explain
    from warpladder._sim.running import Settings

    settings = Settings(
        order=order.value if order else None,
        step_limit=step_limit,
        trace_block=block if trace else None,
        time_limit=time_limit,
    )
    raise typer.Exit(
        explain.explain(target, arguments or [], settings, trace, as_json=as_json, exercise=stage)
    )


Exercise = Annotated[str, typer.Argument(metavar="STAGE", help="By number or name.")]
Folder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your work; by default exercises/.")
]


@app.command()
def start(stage: Exercise, folder: Folder = None) -> None:
    """Begin a stage's exercise. Never overwrites your work."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.start(find_exercise(stage), folder))


@app.command()
def check(
    stage: Exercise,
    folder: Folder = None,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Check this file, and save no progress.")
    ] = None,
    device: Device = 0,
    as_json: AsJson = False,
) -> None:
    """Check your kernel. This runs its code with your own rights."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.check(find_exercise(stage), folder, file, device, as_json))


@app.command()
def hint(stage: Exercise, folder: Folder = None) -> None:
    """Show one more hint for an exercise."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.hint(find_exercise(stage), folder))


@app.command()
def progress(folder: Folder = None) -> None:
    """Show where you are on the ladder."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.progress(folder))


@app.command()
def grade(
    stage: Exercise,
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="One file or folder for each learner.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For grades.csv and the feedback.")],
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many at once; by default one a core."),
    ] = None,
) -> None:
    """Check a folder of hand-ins, and write grades.csv. This runs their code with your rights."""
    from warpladder._commands import grade

    raise typer.Exit(grade.grade(find_exercise(stage), folder, out, jobs))


@app.command()
def notebooks(
    folder: Folder = None,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENT...]", help="For JupyterLab.")
    ] = None,
) -> None:
    """Open your own copies of the notebooks in JupyterLab."""
    from warpladder._commands import notebooks

    notebooks.open_in_jupyterlab(folder, arguments or [])


@app.command()
def lessons(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if any is out of date.")
    ] = False,
) -> None:
    """Regenerate the code, counts, timings and pictures in the lessons and the manual."""
    from warpladder._commands import lessons

    raise typer.Exit(lessons.lessons(check=check))


@app.command()
def site(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, build/site.")] = None,
) -> None:
    """Build the lessons and the manual into a site that works offline."""
    from warpladder._commands import site

    raise typer.Exit(site.site(out))


def main() -> None:
    # A closed terminal or a batch queue's time limit ends a run as tidily as Ctrl-C.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    # A name from a user's file must not crash a terminal that lacks its letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="warpladder")
    except UnusableError as error:
        print(f"warpladder: {error}", file=sys.stderr)
        sys.exit(2)
