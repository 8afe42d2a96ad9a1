"""The cells and remarks that the terminal and the page have in common."""

from warpladder._results import Results, Row
from warpladder._results.ladder import Ladder, Rung
from warpladder._results.model import PORTRAIT
from warpladder._views.wording import flags, gain_text, number_text, plural, size_text, time_text

HEADER = ("variant", "time", "GB/s", "of limit", "gain", "verdict")
LEGEND = "Gain and verdict are against the stage that each one builds on."


def warnings(results: Results) -> list[str]:
    unfinished = [] if results.complete else ["The run did not finish: some cases are missing."]
    return unfinished + ([] if results.rows else ["There are no cases in these results."])


def heading(ladder: Ladder) -> str:
    text = f"{ladder.problem}, {ladder.element_type}, {size_text(ladder.shape)} elements"
    return f"{text}, {ladder.special}" if ladder.special else text


def cells(ladder: Ladder, rung: Rung) -> tuple[str, ...]:
    if rung.timing is None:
        return rung.variant, "", "", "", "", "FAILED" if rung.failed else "skipped"
    notes = [] if rung.shape == ladder.shape else [f"timed at {size_text(rung.shape)}"]
    if step := rung.step:
        elsewhere = "" if step.shape == rung.shape else f" at {size_text(step.shape)}"
        notes.insert(0, step.verdict + elsewhere)
    return (
        rung.variant,
        time_text(rung.timing.median_s),
        number_text(rung.timing.gigabytes_per_s),
        "" if rung.share_of_limit is None else f"{rung.share_of_limit:.1%}",
        gain_text(step.gain) if step else "",
        ", ".join(notes + flags(rung.timing)),
    )


def skips(results: Results) -> list[str]:
    by_reason: dict[str, list[Row]] = {}
    for row in (*results.rows, *results.probes):
        if row.skipped:
            by_reason.setdefault(row.message, []).append(row)
    lines = []
    for reason, rows in by_reason.items():
        names = ("the portrait" if row.problem == PORTRAIT else row.variant for row in rows)
        variants = list(dict.fromkeys(names))
        who = ", ".join(variants) if len(variants) <= 3 else plural(len(variants), "variant")
        lines.append(f"Skipped {plural(len(rows), 'case')} of {who}: {reason}")
    return lines


def failures(results: Results) -> list[str]:
    rows = (*results.rows, *results.probes)
    return [f"FAILED {row.name}: {row.message}" for row in rows if row.failed]
