"""An estimate in words and bars, and as JSON. Wherever one is shown, it says that it is one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.text import Text

from warpladder._estimate.cards import Card
from warpladder._estimate.causes import Cause
from warpladder._estimate.forecast import Forecast
from warpladder._estimate.model import USUAL_ERROR, Estimate, Term
from warpladder._results import plain
from warpladder._sim.report import Place
from warpladder._system.paths import shown
from warpladder._views.wording import size_text

Json = dict[str, Any]

CAVEAT = (
    f"This is an estimate, not a measurement. Half are within {USUAL_ERROR:.0%}, and a few are off "
    "by a factor of 2 or more."
)
_BAR = 24
_SMALLEST_BAR = 0.02


def rough_time(seconds: float) -> str:
    """Two digits, which is more than an estimate can promise."""
    seconds = float(f"{seconds:.2g}")
    unit, size = next((one for one in (("s", 1), ("ms", 1e-3)) if seconds >= one[1]), ("µs", 1e-6))
    return f"{seconds / size:,.3g} {unit}"


def cause_text(cause: Cause, place: Place | None, home: Path | None) -> str:
    """A line of another file than `home` comes with that file's name."""
    if place is None:
        return cause.value
    file = "" if place.file == home else f" of {plain(place.file.name)}"
    return f"{cause.value} (line {place.line}{file})"


def held_back_by(estimate: Estimate, home: Path | None) -> str:
    return cause_text(*estimate.terms[0].blame, home)


def _bar(term: Term, longest: float, home: Path | None) -> Text:
    bar = "#" * max(1, round(_BAR * term.seconds / longest))
    _, place = term.blame
    line = f"  line {place.line}" if place and place.file == home else ""
    return Text.assemble(
        f"  {term.resource.value:24}",
        (f"{bar:{_BAR}}", "cyan"),
        f"{rough_time(term.seconds):>9}{line}",
    )


def reasons(estimate: Estimate, home: Path | None) -> Iterator[Text]:
    yield Text(f"Held back by: {held_back_by(estimate, home)}.", "bold")
    yield Text("What each part of the card would take alone:", "dim")
    longest = estimate.terms[0].seconds
    for term in estimate.terms:
        if term.seconds >= _SMALLEST_BAR * longest:
            yield _bar(term, longest, home)


def forecast_lines(forecast: Forecast, home: Path) -> Iterator[Text]:
    call, share = forecast.call, forecast.share_of_limit
    given, rival = f"{call.type} of size {size_text(call.shape)}", "The stage's own kernel"
    if forecast.of_assignment:
        given, rival = "the timed case", "Our best"
    time = rough_time(forecast.estimate.seconds)
    text = f"Estimated on {forecast.card.name}, for {given}: about {time}"
    if share:
        text += (
            f", {min(share, 1):.0%} of the limit" if share >= 0.01 else ", under 1% of the limit"
        )
    text += "."
    if forecast.stage_seconds:
        text += f" {rival}: {rough_time(forecast.stage_seconds)}."
    if forecast.recorded_seconds:
        text += f" Measured on that card: {rough_time(forecast.recorded_seconds)}."
    yield Text(text, "bold")
    yield from reasons(forecast.estimate, home)
    yield Text(CAVEAT, "dim")


def _term_document(term: Term) -> Json:
    cause, place = term.blame
    return {
        "resource": term.resource.name.lower(),
        "seconds": term.seconds,
        "cause": cause.name.lower(),
        "file": place and shown(place.file),
        "line": place and place.line,
    }


def document(estimate: Estimate, card: Card, home: Path | None) -> Json:
    return {
        "gpu": card.results.gpu,
        "seconds": estimate.seconds,
        "held_back_by": held_back_by(estimate, home),
        "usual_error": USUAL_ERROR,
        "terms": [_term_document(term) for term in estimate.terms],
    }


def forecast_document(forecast: Forecast, home: Path) -> Json:
    return document(forecast.estimate, forecast.card, home) | {
        "input": f"{forecast.call.type}/{forecast.call.shape}",
        "limit_seconds": forecast.limit_seconds,
        "stage_seconds": forecast.stage_seconds,
        "recorded_seconds": forecast.recorded_seconds,
    }
