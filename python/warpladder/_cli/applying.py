"""`warpladder apply`."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from warpladder._cli.options import AsJson, Device


def _line_numbers(lists: list[str]) -> frozenset[int]:
    numbers = [number.strip() for one in lists for number in one.split(",")]
    if not all(re.fullmatch("[1-9][0-9]{0,8}", number) for number in numbers):
        raise typer.BadParameter("give numbers from 1, such as 4,9", param_hint="--skip-lines")
    return frozenset(map(int, numbers))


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
    separator: Annotated[
        str | None, typer.Option(metavar="S", help="Between cells: , ; | tab, space or none.")
    ] = None,
    row_names: Annotated[
        bool | None, typer.Option(help="Whether the first column only names the rows.")
    ] = None,
    comments: Annotated[
        bool | None, typer.Option(help="Whether lines that start with # are left out.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option(help="Whether the first line, after --skip, names the columns.")
    ] = None,
    skip_lines: Annotated[
        list[str] | None,
        typer.Option(metavar="N,N...", help="Ignore these lines, counted from 1. Repeatable."),
    ] = None,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Read rows that look like totals or means as data.")
    ] = False,
    device: Device = 0,
    axis: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="For the problems along lines, such as softmax; by default the last."
        ),
    ] = None,
    epsilon: Annotated[
        float | None, typer.Option(metavar="E", help="For the norms; by default PyTorch's.")
    ] = None,
    bins: Annotated[int | None, typer.Option(metavar="N", help="For histogram.")] = None,
    ends: Annotated[
        tuple[float, float] | None,
        typer.Option("--range", metavar="LOW HIGH", help="For histogram."),
    ] = None,
    factor: Annotated[
        float | None, typer.Option(metavar="A", help="For recurrence: one a for every step.")
    ] = None,
    descending: Annotated[
        bool | None, typer.Option("--descending", help="For the sorts: the largest first.")
    ] = None,
    counts: Annotated[
        bool | None, typer.Option("--counts", help="For unique: each value with its count.")
    ] = None,
) -> None:
    """Run the library on your own files: .npy, CSV, TSV, plain columns, PNG, JPEG or TIFF.

    PROBLEM is sum, exact_sum, mean, var, std, argmin, argmax, threshold, psnr, scan, row_scan,
    column_scan, summed_area, matching, softmax, layer_norm, rms_norm, logsumexp, cross_entropy,
    recurrence, select, histogram, segment_sum, segment_mean, segment_min, segment_max,
    segment_scan, sort, argsort, sort_pairs or unique.
    """
    given: dict[str, Any] = {**locals(), "problem": problem.lower(), "paths": files, "range": ends}
    given |= {"columns": tuple(columns or []), "skip_lines": _line_numbers(skip_lines or [])}
    from warpladder._commands.apply import apply
    from warpladder._commands.apply.request import Request
    from warpladder._commands.apply.text.layout import Layout

    given["holds_pairs"] = given["problem"] == "matching"
    given["layout"] = Layout(*(given[one.name] for one in fields(Layout)))
    raise typer.Exit(apply(Request(*(given[one.name] for one in fields(Request)))))
