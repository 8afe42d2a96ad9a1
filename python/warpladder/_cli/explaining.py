"""`warpladder explain`."""

from enum import Enum
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from warpladder._cli.options import AsJson, EstimatedGpu


class BlockOrder(str, Enum):
    FORWARD = "forward"
    REVERSE = "reverse"
    SHUFFLED = "shuffled"
    TOGETHER = "together"


_TIME_LIMIT = 60
_AFTER_DASHES = "warpladder.after_dashes"


class CountsArguments(TyperCommand):
    """Notes how many arguments follow `--`. Those are the program's, even if one names a source."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta[_AFTER_DASHES] = len(args) - args.index("--") - 1 if "--" in args else 0
        return super().parse_args(ctx, args)


def explain(
    context: typer.Context,
    target: Annotated[
        str,
        typer.Argument(
            metavar="STAGE-or-FILE.cu",
            help="A stage, a CUDA file of your own, or an exercise file.",
        ),
    ],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]... [-- ARGUMENT...]",
            help="The program's other source files, and its arguments.",
        ),
    ] = None,
    includes: Annotated[
        list[Path] | None, typer.Option("-I", metavar="DIR", help="Look for headers here too.")
    ] = None,
    defines: Annotated[
        list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="Define a macro.")
    ] = None,
    libraries: Annotated[
        list[str] | None, typer.Option("-l", metavar="NAME", help="Link a library of the host's.")
    ] = None,
    call: Annotated[
        str | None,
        typer.Option(
            "--call",
            metavar="CALL",
            help="For a file with no main(): a function to run or a kernel to launch.",
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Run every block and repeat, however long it takes.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Save a page that replays one block.")
    ] = None,
    gpu: EstimatedGpu = None,
    sass: Annotated[
        bool, typer.Option("--sass", help="Show the machine code under each line.")
    ] = False,
    as_json: AsJson = False,
    stage: Annotated[
        str | None,
        typer.Option("--stage", metavar="STAGE", help="The exercise that the file answers."),
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Save every step of one block.")
    ] = None,
    block: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=2**63, help="The block to trace or replay, x fastest."
        ),
    ] = None,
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
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=1,
            help=f"Stop the program after this long.  [default: {_TIME_LIMIT}, unless --full]",
        ),
    ] = None,
) -> None:
    """Count what kernels do, line by line, and name their bugs. Needs no GPU."""
    from warpladder._commands import explain
    from warpladder._sim.running import Settings

    settings = Settings(
        order=order.value if order else None,
        step_limit=step_limit,
        time_limit=time_limit or (None if full else _TIME_LIMIT),
    )
    following = arguments or []
    before_dashes = following[: max(0, len(following) - context.meta[_AFTER_DASHES])]
    sources = list(takewhile(explain.is_source, before_dashes))
    request = explain.Request(
        target,
        more_sources=sources,
        arguments=following[len(sources) :],
        includes=includes or (),
        defines=defines or (),
        libraries=libraries or (),
        exercise=stage,
        full=full,
        call=call,
        gpu=gpu,
    )
    raise typer.Exit(
        explain.explain(
            request, settings, as_json=as_json, sass=sass, block=block, trace=trace, html=html
        )
    )
