"""The options that several commands have."""

from typing import Annotated

import typer

Device = Annotated[int, typer.Option(metavar="N", min=0, help="Which GPU to use.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
EstimatedGpu = Annotated[
    str | None,
    typer.Option(
        "--gpu",
        metavar="CARD",
        help="Estimate for this card: part of a recorded one's name, or a results file.",
    ),
]
