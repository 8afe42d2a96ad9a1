"""The learner's own ladder: the bandwidth of each of their answers, at its last check."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.table import Column
from rich.text import Text

from warpladder._catalog.stages import Stage, all_stages
from warpladder._commands.exercises.report import Report
from warpladder._commands.explain.listing import printable
from warpladder._views.wording import number_text, plain_table

_BAR = 20
_PAST_ANY_CARD = 1e9


def fields_for(report: Report) -> dict[str, float | str]:
    """For progress.json. A kernel that is no longer right loses its rung."""
    fields: dict[str, float | str] = {"measured_gb_per_s": 0, "estimated_gb_per_s": 0, "gpu": ""}
    timed, forecast = report.bandwidth, report.forecast
    if timed and not report.fault:
        fields |= {"measured_gb_per_s": timed.yours.gigabytes_per_s, "gpu": timed.gpu}
    elif forecast and not report.fault:
        fields |= {"estimated_gb_per_s": forecast.gigabytes_per_s, "gpu": forecast.card.name}
    return fields


def _rung(record: Mapping[str, Any]) -> tuple[float, str] | None:
    for how in ("measured", "estimated"):
        speed = record.get(f"{how}_gb_per_s")
        if isinstance(speed, int | float) and 0 < speed < _PAST_ANY_CARD:
            return speed, f"{how}, {printable(str(record.get('gpu', '')))}"
    return None


def show(records: Mapping[Stage, Mapping[str, Any]], console: Console) -> None:
    found = {
        stage: _rung(record) for stage, record in records.items() if stage in all_stages().values()
    }
    if not (rungs := {stage: rung for stage, rung in found.items() if rung}):
        return
    columns = [Column("stage", no_wrap=True), Column("GB/s", justify="right"), Column(no_wrap=True)]
    table = plain_table("Your ladder, as last checked", [*columns, Column()])
    fastest = max(speed for speed, _ in rungs.values())
    for stage, (speed, how) in rungs.items():
        bar = Text("#" * max(1, round(_BAR * speed / fastest)), "cyan")
        table.add_row(stage.name, number_text(speed), bar, Text(how))
    console.print()
    console.print(table)
