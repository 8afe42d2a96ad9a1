"""A challenge's medal: how near a right answer comes to the time of our best."""

from dataclasses import dataclass

from warpladder._catalog.assignments import Assignment
from warpladder._commands.exercises.report import Answer, Report
from warpladder._estimate import challenges
from warpladder._views.wording import time_text


@dataclass(frozen=True)
class Medal:
    name: str
    over_best: float | None = None
    """Its time over that of our best. None if there is neither a measurement nor an estimate."""
    by: str | None = None
    """"measurement" or "estimate"."""

    @property
    def marked(self) -> str:
        return f"{self.name} (estimated)" if self.by == "estimate" else self.name

    def sentence(self, report: Report) -> str:
        if self.over_best is None:
            freeing = ", and no estimate covers cudaFree" * _frees(report)
            return f"Medal: {self.name}. A better one needs a time{freeing}."
        verb = "is estimated to take" if self.by == "estimate" else "takes"
        best = f" ({time_text(best)})" if (best := _measured_best(report)) else ""
        bounds = ", ".join(f"{name} within {bound:g}x" for name, bound in challenges.MEDALS.items())
        return (
            f"Medal: {self.marked}. It {verb} {self.over_best:.2f}x the time of our best{best}: "
            f"{bounds}."
        )


def _frees(report: Report) -> bool:
    """Memory that is allocated on every call can cost more than all the kernels."""
    return report.calls("cudaFree")


def _measured_best(report: Report) -> float | None:
    """Beside the learner's if our answer is here, and otherwise as recorded on this model."""
    if (timed := report.bandwidth) is None:
        return None
    if timed.reference:
        return timed.reference.median_s
    return challenges.recorded(timed.gpu).get(f"{report.exercise.stage.name}/{challenges.BEST}")


def medal_for(report: Report) -> Medal | None:
    stage, forecast = report.exercise.stage, report.forecast
    is_right = report.answer in (Answer.PASSED, Answer.GOAL_UNCHECKED)
    if not (isinstance(stage, Assignment) and stage.is_challenge and is_right):
        return None
    if report.bandwidth and (best := _measured_best(report)):
        over_best, by = report.bandwidth.yours.median_s / best, "measurement"
    elif forecast and forecast.stage_seconds and not _frees(report):
        over_best, by = forecast.estimate.seconds / forecast.stage_seconds, "estimate"
    else:
        return Medal(challenges.ANY_RIGHT_ANSWER)
    return Medal(challenges.medal_at(over_best), over_best, by)
