"""The command that writes what a class gets."""

from pathlib import Path
from typing import Annotated

import typer

from warpladder._catalog.assignments import find_task


def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    assignment: Annotated[
        str | None,
        typer.Argument(
            metavar="[ASSIGNMENT]", help="Its folder, or a challenge; by default the whole course."
        ),
    ] = None,
) -> None:
    """Write the course, or one assignment, with no answers and no hidden cases."""
    from warpladder._commands import export

    if assignment is None:
        raise typer.Exit(export.export_course(out))
    raise typer.Exit(export.export_assignment(find_task(assignment), out))
