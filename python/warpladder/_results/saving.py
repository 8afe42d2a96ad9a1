"""Writes a results file: strict JSON, a case to a line, and nothing about whose machine it was."""

import json
from pathlib import Path
from typing import Any

from warpladder._results.model import OF_A_RUN, SKIP_PREFIX
from warpladder._results.portrait import CLOCK, LIMITS
from warpladder._results.reading import load
from warpladder._system.errors import UnusableError
from warpladder._system.output import replacing, writing_to

_PRIVATE_CONTEXT = ("host_name", "executable")


def _with_skip_marked(row: dict[str, Any]) -> dict[str, Any]:
    """In the fields that Google Benchmark has had for it since 1.8."""
    message = str(row.get("error_message", ""))
    if not message.startswith(SKIP_PREFIX):
        return row
    kept = {key: row[key] for key in row if key not in ("error_occurred", "error_message")}
    return {**kept, "skipped": True, "skip_message": message.removeprefix(SKIP_PREFIX)}


def save(path: Path, context: dict[str, Any], rows: list[dict[str, Any]]) -> None:
    public = {key: value for key, value in context.items() if key not in _PRIVATE_CONTEXT}
    encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
    try:
        lines = ",\n".join(encode(_with_skip_marked(row)) for row in rows)
        text = f'{{"context":{encode(public)},\n"benchmarks":[\n{lines}\n]}}\n'
    except ValueError as error:
        raise UnusableError(f"cannot write {path}: a value is NaN or infinite") from error

    with writing_to(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def renew(run: Path, target: Path) -> None:
    """Replaces the rows of the run's problems, and notes for each how its run differs.

    The portrait stays, unless there was none.
    """
    new, old = load(run), load(target)
    problems = dict.fromkeys(
        row.problem for row in (*new.rows, *(() if old.probes else new.probes))
    )
    fresh, document = (json.loads(path.read_bytes()) for path in (run, target))
    context = {
        key: one
        for key, one in document["context"].items()
        if key.rpartition("/")[0] not in problems
    }
    context |= {key: new.context[key] for key in (CLOCK, *LIMITS) if key in new.context}
    for key in OF_A_RUN:
        if (value := new.context.get(key, "")) != old.context.get(key, ""):
            context |= {f"{problem}/{key}": value for problem in problems}

    def problem_of(row: dict[str, Any]) -> str:
        return str(row["name"]).partition("/")[0]

    order = list(dict.fromkeys(map(problem_of, [*document["benchmarks"], *fresh["benchmarks"]])))
    kept = [row for row in document["benchmarks"] if problem_of(row) not in problems]
    added = [row for row in fresh["benchmarks"] if problem_of(row) in problems]
    rows = sorted([*kept, *added], key=lambda row: order.index(problem_of(row)))
    save(target, context, [row | {"family_index": index} for index, row in enumerate(rows)])
