"""The region that shows what tools/time_python_calls.py saved."""

import json
from collections.abc import Mapping
from typing import Any

from warpladder._catalog.variants import LIBRARY
from warpladder._commands.lessons.page import Page, table
from warpladder._commands.lessons.work import Work
from warpladder._results import Results
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT
from warpladder._views.wording import gain_text, size_text, time_text

SAVED = ROOT / "docs" / "reference" / "python_calls.json"

Document = Mapping[str, Any]


def _shape(row: Document) -> str:
    return "x".join(map(str, row["shape"]))


def _peer(row: Document, peer: str, ours: str = "ours") -> str:
    seconds = row["seconds"]
    if peer not in seconds:
        return "-"
    return f"{time_text(seconds[peer])} ({gain_text(seconds[peer] / seconds[ours])})"


def _over_cpp(row: Document, results: Results | None) -> str:
    if not results or not row["benchmark"]:
        return "-"
    timing = Work.parse(f"{row['benchmark']}/f32/{_shape(row)}").timing(results, LIBRARY)
    return gain_text(row["seconds"]["ours"] / timing.median_s) if timing else "-"


def _caption(document: Document) -> str:
    versions = " and ".join(f"{name} {version}" for name, version in document["versions"].items())
    return (
        f"\n\n*Measured on {document['gpu']}, with {versions}. "
        "In brackets: a peer's time over Warp Ladder's.*"
    )


def large_table(document: Document, results: Results | None) -> str:
    rows = [
        [
            f"`{row['call']}`{' †' if row['waits'] else ''}",
            f"{row['dtype']}, {size_text(_shape(row))}",
            time_text(row["seconds"]["ours"]),
            _over_cpp(row, results),
            _peer(row, "torch"),
            _peer(row, "cupy"),
        ]
        for row in document["large"]
    ]
    header = ["call", "x", "Warp Ladder", "over C++", "PyTorch", "CuPy"]
    return table(header, rows) + _caption(document)


def small_table(document: Document) -> str:
    rows = [
        [
            f"`{row['call']}`",
            time_text(row["seconds"]["ours"]),
            _peer(row, "torch"),
            time_text(row["seconds"]["ours_on_cupy"]),
            _peer(row, "cupy", "ours_on_cupy"),
        ]
        for row in document["small"]
    ]
    first, later = document["first_use_s"]
    return (
        table(["call", "on a tensor", "PyTorch", "on a CuPy array", "CuPy"], rows)
        + "\n\nFrom `import warpladder` to the result of this page's first example takes "
        + f"{first:.1f} s with its build, and {later:.2f} s in a later process."
        + _caption(document)
    )


def python_calls(page: Page, size: str) -> str:
    if size not in ("large", "small"):
        raise UnusableError(f"the calls are large or small, not {size!r}")
    if not SAVED.is_file():
        return "*No GPU's times for these are recorded. The command above measures them on yours.*"
    document = json.loads(SAVED.read_bytes())
    same_gpu = next((one for one in page.recorded if one.gpu == document["gpu"]), None)
    return large_table(document, same_gpu) if size == "large" else small_table(document)
