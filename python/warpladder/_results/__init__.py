"""The results file, which is Google Benchmark's JSON. docs/reference/results.md describes it."""

from warpladder._results.model import FORMAT_VERSION, Results, Row, Timing, elements_in, sides_of
from warpladder._results.reading import load, parse_row, plain, recorded_files
from warpladder._results.saving import save

__all__ = [
    "FORMAT_VERSION",
    "Results",
    "Row",
    "Timing",
    "elements_in",
    "load",
    "parse_row",
    "plain",
    "recorded_files",
    "save",
    "sides_of",
]
