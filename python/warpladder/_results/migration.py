"""Brings an earlier release's results up to date, so that nothing else need know of them."""

from dataclasses import replace

from warpladder._catalog.variants import LIBRARY
from warpladder._results.model import Results

# In the first release these stages were just calls of the library, which had no rows beside them.
_FIRST_KERNEL_HASH = "c65daa0cd2d6403e"
_CALLED_THE_LIBRARY = ("10_", "11_", "25_", "27_", "29_", "32_", "34_", "37_", "42_")


def migrated(results: Results) -> Results:
    if results.context.get("kernel_hash") != _FIRST_KERNEL_HASH:
        return results
    calls = (row for row in results.rows if row.variant.startswith(_CALLED_THE_LIBRARY))
    return replace(results, rows=(*results.rows, *(replace(row, variant=LIBRARY) for row in calls)))
