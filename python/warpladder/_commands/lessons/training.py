"""The region that shows what tools/time_training.py saved."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from warpladder._commands.lessons.page import Page, table
from warpladder._system.paths import ROOT
from warpladder._views.wording import gain_text, number_text, time_text

SAVED = ROOT / "docs" / "reference" / "training.json"

Document = Mapping[str, Any]

_RUNNERS = {"ours": "Warp Ladder", "torch": "PyTorch", "compiled": "compiled", "liger": "Liger"}


def _mebibytes_text(count: float) -> str:
    return f"{number_text(count / 2**20)} MiB"


def _cell(runners: Document, runner: str, key: str, text: Callable[[float], str]) -> str:
    figures = runners.get(runner)
    if figures is None:
        return "-"
    if "failure" in figures:
        return "failed"
    if key == "host_s" and figures["waits"]:
        return "waits"
    ours = runners["ours"].get(key)
    if runner == "ours" or not ours:
        return text(figures[key])
    cell = f"{text(figures[key])} ({gain_text(figures[key] / ours)})"
    return f"**{cell}**" if figures[key] < ours else cell


def _table(document: Document, title: str, key: str, text: Callable[[float], str]) -> str:
    rows = [
        [
            f"`{row['name']}`" + (f" along axis {row['axis']}" if row["axis"] != -1 else ""),
            f"{row['dtype']}, {'x'.join(map(str, row['shape']))}",
            *(_cell(row["runners"], runner, key, text) for runner in _RUNNERS),
        ]
        for row in document["rows"]
    ]
    return table([title, "input", *_RUNNERS.values()], rows)


def tables(document: Document) -> str:
    versions = " and ".join(f"{name} {version}" for name, version in document["versions"].items())
    kept = max(row["runners"]["ours"]["kept_bytes"] for row in document["rows"])
    return "\n\n".join(
        [
            _table(document, "time on the GPU", "device_s", time_text),
            _table(document, "time on the host", "host_s", time_text),
            _table(document, "peak memory", "peak_bytes", _mebibytes_text),
            "The memory is what PyTorch's allocator holds beyond the inputs. Beside it, "
            f"Warp Ladder kept at most {_mebibytes_text(kept)} of scratch memory for any one row.",
            f"*Measured on {document['gpu']}, with {versions}. In brackets: a peer's figure over "
            "Warp Ladder's. It is bold where Warp Ladder loses.*",
        ]
    )


def training(_: Page) -> str:
    if not SAVED.is_file():
        return "*No GPU's times for these are recorded. The command above measures them on yours.*"
    return tables(json.loads(SAVED.read_bytes()))
