"""Rows that sum up other rows, known by their labels or, in any language, by their numbers."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from warpladder._commands.apply.numbers import Array

_WORD = re.compile(r"[^\W\d_]+")
_CLEAR_WORDS, _VAGUE_WORDS = (
    frozenset(re.sub("(?m)^#.*", "", paragraph).split())
    for paragraph in Path(__file__).with_name("summary_words.txt").read_text("utf-8").split("\n\n")
)
_WORDS = _CLEAR_WORDS | _VAGUE_WORDS
_MOST_LABELS = 1000


def collect(found: dict[int, str], first_row: int, labels: Array) -> None:
    """Adds the short labels that hold a word such as Total, by their rows."""
    text = " ".join(set(labels.ravel().tolist())).lower()
    if len(found) < _MOST_LABELS and not _WORDS.isdisjoint(_WORD.findall(text)):
        for (row, _), label in np.ndenumerate(labels[:, ::-1]):
            if len(words := _WORD.findall(label.lower())) <= 4 and not _WORDS.isdisjoint(words):
                found[first_row + row] = " ".join(words)


def is_close(row: Array, other: Array) -> bool:
    """A spreadsheet adds what it holds, and saves what it shows."""
    return bool(np.allclose(other, row, rtol=1e-3, atol=0))


def by_label(values: Array, labels: dict[int, str]) -> list[int]:
    """A label such as Max or All counts only if the numbers bear it out."""
    if not labels or not len(plain := np.delete(values, list(labels), axis=0)):
        return []
    summaries = plain.sum(0, float), plain.mean(0), plain.min(0), plain.max(0)
    return [
        row
        for row, label in labels.items()
        if _CLEAR_WORDS.intersection(label.split())
        or any(is_close(values[row], one) for one in summaries)
    ]


def _step(values: Array) -> Array:
    """For each column, the largest number of which its values, to six decimals, are multiples."""
    step: Array = np.gcd.reduce(np.rint(values * 1e6).astype(np.int64)).clip(1) / 1e6
    return step


def by_numbers(values: Array, line_of: Callable[[int], str]) -> list[int]:
    """The first row that is the sum or the mean of others, and is labelled unlike its neighbour."""

    def form(row: int) -> str:
        return re.sub(r"[a-zA-Z]", "a", re.sub(r"-?\d[\d.,]*", "0", line_of(row)))

    if (last := len(values) - 1) < 2:
        return []
    step = _step(np.vstack([values[:_MOST_LABELS], values[-1]]))
    matches = (np.abs(values.cumsum(0, float) - 2.0 * values) < step / 2).all(1) & values.any(1)
    # Where values can be negative, a row far from the end often matches by chance.
    matches[: 2 if values.min() >= 0 else max(2, last - 2)] = False
    matches[0] = (np.abs(values.sum(0, float) - 2.0 * values[0]) < step / 2).all()
    # So do sums as small as 10 + 20 = 30, and round means, unless the other labels are alike.
    rows = [row for row in np.flatnonzero(matches)[:9] if (abs(values[row]) >= 10 * step).any()]
    is_finer = (step < _step(values[: min(last, _MOST_LABELS)])).any() and (step < 1).any()
    miss = np.abs(values[:-1].mean(0) - values[-1])
    is_exact = (miss < 1e-9).all() and np.ptp(values, 0).any()
    if (is_finer and (miss <= step / 2).all()) or (is_exact and form(0) == form(last - 1)):
        rows.append(last)
    return [row for row in rows if form(row) != form(abs(row - 1))][:1]
