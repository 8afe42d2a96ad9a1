"""The report's names, units and sentences."""

from collections import Counter
from collections.abc import Sequence

from warpladder._catalog.problems import described
from warpladder._catalog.stages import all_stages
from warpladder._commands.compare.figures import Ratio
from warpladder._commands.compare.runs import Task
from warpladder._commands.compare.sheets import Line
from warpladder._views.charts.page import name_of
from warpladder._views.wording import gain_text, number_text, plural, span_text


def problem_name(problem: str) -> str:
    return described(problem).title


def variant_name(line: Line) -> str:
    stage = all_stages().get(line.variant)
    return f"{stage.number} {stage.title}" if stage else name_of(line.variant, line.task.problem)


def input_name(task: Task) -> str:
    return described(task.problem).input_label(task.special)


def percent_text(share: float) -> str:
    return f"{share:.1%}" if 0.001 <= share < 10 else f"{number_text(100 * share)}%"


def short_gain_text(gain: float) -> str:
    """A string of zeros would not fit a phone's column."""
    return gain_text(gain) if gain >= 0.01 else f"1/{number_text(1 / gain)}"


def bytes_text(count: float) -> str:
    units = (("GB", 1e9), ("MB", 1e6), ("kB", 1e3))
    unit, size = next((one for one in units if count >= one[1]), ("B", 1))
    return f"{number_text(count / size)} {unit}"


def tally(ratios: Sequence[Ratio]) -> list[str]:
    counts = Counter(ratio.verdict for ratio in ratios)
    return [f"{count} {verdict}" for verdict, count in counts.most_common()]


def _against_cub(ratios: Sequence[Ratio]) -> str:
    verdicts = {ratio.verdict for ratio in ratios}
    if verdicts == {"within noise"}:
        return "Its difference from CUB is within noise."
    speed = f"It runs at {span_text([ratio.gain for ratio in ratios], gain_text)} the speed of CUB"
    if len(verdicts) == 1:
        return f"{speed}."
    return f"{speed}; of {plural(len(ratios), 'run')}, {', '.join(tally(ratios))}."


def finding(top: Line) -> str:
    entries = [entry for entry in top.entries if entry]
    speeds = [entry.row.timing.gigabytes_per_s for entry in entries if entry.row.timing]
    if not speeds:
        return f"{variant_name(top)} has no figure at this size."
    text = f"{variant_name(top)} reaches {span_text(speeds, number_text)} GB/s"
    if shares := [entry.share_of_limit for entry in entries if entry.share_of_limit]:
        text += f", {span_text(shares, percent_text)} of the card's own limit"
    ratios = [entry.versus_cub for entry in entries if entry.versus_cub]
    return f"{text}. {_against_cub(ratios)}" if ratios else f"{text}."
