"""A run's results as tables, for the terminal and as a Markdown page."""

from warpladder._views.results_table.overview import print_ladders, print_overview, print_some
from warpladder._views.results_table.page import markdown
from warpladder._views.results_table.terminal import print_ladder, print_results

__all__ = [
    "markdown",
    "print_ladder",
    "print_ladders",
    "print_overview",
    "print_results",
    "print_some",
]
