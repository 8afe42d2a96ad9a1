"""The commands for the exercises and the lessons."""

from pathlib import Path
from typing import Annotated

import typer

from warpladder._catalog.assignments import find_task
from warpladder._cli.options import AsJson, Device, EstimatedGpu

Exercise = Annotated[
    str,
    typer.Argument(
        metavar="STAGE", help="By number or name; or a hunt, a challenge or an assignment's folder."
    ),
]
Folder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your work; by default exercises/.")
]


def start(stage: Exercise, folder: Folder = None) -> None:
    """Begin a stage's exercise. Never overwrites your work."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.start(find_task(stage), folder))


def check(
    stage: Exercise,
    folder: Folder = None,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Check this file, and save no progress.")
    ] = None,
    device: Device = 0,
    gpu: EstimatedGpu = None,
    as_json: AsJson = False,
) -> None:
    """Check your kernel. This runs its code with your own rights."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.check(find_task(stage), folder, file, device, gpu, as_json))


def hint(stage: Exercise, folder: Folder = None) -> None:
    """Show one more hint for an exercise."""
    from warpladder._commands.exercises import commands

    raise typer.Exit(commands.hint(find_task(stage), folder))


def progress(folder: Folder = None) -> None:
    """Show where you are on the ladder."""
    from warpladder._commands.exercises import progress

    raise typer.Exit(progress.progress(folder))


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
    gpu: EstimatedGpu = None,
) -> None:
    """Check a folder of hand-ins, and write grades.csv. This runs their code with your rights."""
    from warpladder._commands import grade

    raise typer.Exit(grade.grade(find_task(stage), folder, out, jobs, gpu))


def notebooks(
    folder: Folder = None,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENT...]", help="For JupyterLab.")
    ] = None,
) -> None:
    """Open your own copies of the notebooks in JupyterLab."""
    from warpladder._commands import notebooks

    notebooks.open_in_jupyterlab(folder, arguments or [])


def lessons(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if any is out of date.")
    ] = False,
) -> None:
    """Regenerate the code, counts, timings and pictures in the lessons and the manual."""
    from warpladder._commands import lessons

    raise typer.Exit(lessons.lessons(check=check))


def site(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, build/site.")] = None,
) -> None:
    """Build the lessons and the manual into a site that works offline."""
    from warpladder._commands import site

    raise typer.Exit(site.site(out))
