"""Reads a results file, and checks all of it: it may come from anyone."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from warpladder._results.migration import migrated
from warpladder._results.model import (
    FORMAT_VERSION,
    PORTRAIT,
    SKIP_PREFIX,
    Results,
    Row,
    Status,
    Timing,
)
from warpladder._results.portrait import CLOCK, LIMITS
from warpladder._system import paths
from warpladder._system.errors import UnusableError

MAX_FILE_BYTES = 16_000_000
# These two bound the number of charts and the height of each.
MAX_LADDERS = 100
MAX_VARIANTS = 40

# Wide enough for any real run, narrow enough that no ratio of two values overflows.
_SECONDS = (1e-12, 1e6)
_BYTES = (0, 1e18)
_OPERATIONS = (1, 1e18)
_ERRORS = (0, 1e100)

_SUFFIX = re.compile(r"\w+:[\d.]+\w?|(manual|real|process)_time")
# The problem and the type become part of file names, so they are held to safe characters.
_NAME = re.compile(
    r"(?P<problem>[a-z0-9_]{1,40})/(?P<variant>[^/]{1,80})/(?P<type>[a-z0-9]{1,16})"
    r"/(?P<shape>(0|[1-9][0-9]{0,17})(x(0|[1-9][0-9]{0,17})){0,2})(/(?P<special>[^/]{1,80}))?"
)


def plain(text: str) -> str:
    """One line with no control characters, so that no text from a file can steer a terminal."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(c if c.isprintable() else "?" for c in line)


def _wrong(key: str, value: object, expected: str) -> UnusableError:
    found = "missing" if value is None else f"{value!r:.100}"
    return UnusableError(f"{key} is {found}; it must be {expected}")


def _text(raw: Mapping[str, Any], key: str, default: str | None = None) -> str:
    value = raw.get(key, default)
    if not isinstance(value, str):
        raise _wrong(key, value, "text")
    return plain(value)


def _number(raw: Mapping[str, Any], key: str, bounds: tuple[float, float]) -> float:
    value = raw.get(key)
    low, high = bounds
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise _wrong(key, value, f"a number from {low:g} to {high:g}")
    return value


def _flag(raw: Mapping[str, Any], key: str) -> bool:
    value = raw.get(key, False)
    if value not in (0, 1):
        raise _wrong(key, value, "true, false, 1 or 0")
    return bool(value)


def _timing(raw: Mapping[str, Any]) -> Timing:
    median, p10, p90 = (_number(raw, key, _SECONDS) for key in ("median_s", "p10_s", "p90_s"))
    if not p10 <= median <= p90:
        raise _wrong("median_s", median, f"between p10_s ({p10:g}) and p90_s ({p90:g})")
    scratch = int(_number(raw, "scratch_bytes", _BYTES)) if "scratch_bytes" in raw else None
    moved = int(_number(raw, "bytes", _BYTES))
    error = _number(raw, "relative_error", _ERRORS) if "relative_error" in raw else None
    noisy, throttled = _flag(raw, "noisy"), _flag(raw, "throttled")
    operations = _number(raw, "operations", _OPERATIONS) if "operations" in raw else 0
    return Timing(median, p10, p90, moved, scratch, noisy, throttled, error, operations)


def _outcome(raw: Mapping[str, Any]) -> tuple[Status, str, Timing | None]:
    if _flag(raw, "error_occurred"):
        message = _text(raw, "error_message", "") or "no reason given"
        if message.startswith(SKIP_PREFIX):
            return "skipped", message.removeprefix(SKIP_PREFIX), None
        return "failed", message, None
    if _flag(raw, "skipped"):
        return "skipped", _text(raw, "skip_message", "") or "no reason given", None
    return "timed", "", _timing(raw)


def parse_row(raw: dict[str, Any]) -> Row:
    """One entry of Google Benchmark's `benchmarks` list."""
    parts = _text(raw, "name").split("/")
    while len(parts) > 4 and _SUFFIX.fullmatch(parts[-1]):
        parts.pop()
    name = _NAME.fullmatch("/".join(parts))
    if name is None:
        raise _wrong("name", raw["name"], "problem/variant/type/shape, such as sum/cub/f32/1024")
    try:
        outcome = _outcome(raw)
    except UnusableError as error:
        raise UnusableError(f"{name[0]}: {error}") from error
    return Row(
        name["problem"], name["variant"], name["type"], name["shape"], name["special"], *outcome
    )


def _context(raw: Mapping[str, Any]) -> dict[str, str]:
    """Scalars as text. Google Benchmark's lists describe the host and are left out."""
    context = {
        key: plain(value) if isinstance(value, str) else json.dumps(value)
        for key, value in raw.items()
        if isinstance(value, str | int | float)
    }
    version = re.fullmatch(r"([1-9][0-9]{0,8})(\.0)?", context.get("format_version", ""))
    if version is None:
        raise _wrong("format_version", raw["format_version"], str(FORMAT_VERSION))
    if int(version[1]) > FORMAT_VERSION:
        raise UnusableError(
            f"format_version {version[1]} is newer than this copy reads ({FORMAT_VERSION}); "
            "update Warp Ladder"
        )
    if not context.get("gpu"):
        raise _wrong("gpu", raw.get("gpu"), "the GPU's name")
    for key in ("l2_bytes", CLOCK, *LIMITS):
        if key in raw and not re.fullmatch(r"[0-9]{1,18}(\.0)?", context.get(key, "")):
            raise _wrong(key, raw[key], "a whole number")
    if "complete" in raw and context.get("complete") not in ("true", "false"):
        raise _wrong("complete", raw["complete"], "true or false")
    return context


def _rows(entries: object) -> tuple[Row, ...]:
    if not isinstance(entries, list):
        raise _wrong("benchmarks", entries, "a list")
    rows: dict[str, Row] = {}
    for position, entry in enumerate(entries, start=1):
        if not isinstance(entry, dict):
            raise _wrong(f"row {position}", entry, "an object")
        if entry.get("run_type") == "aggregate":
            continue
        try:
            row = parse_row(entry)
        except UnusableError as error:
            raise UnusableError(f"row {position}: {error}") from error
        if rows.setdefault(row.name, row) is not row:
            raise UnusableError(f"row {position}: {row.name} appears twice; a file holds one run")

    variants = {(row.problem, row.element_type, row.variant) for row in rows.values()}
    ladders = Counter(variant[:2] for variant in variants)
    if len(ladders) > MAX_LADDERS:
        raise UnusableError(f"it has over {MAX_LADDERS} pairs of problem and type")
    if max(ladders.values(), default=0) > MAX_VARIANTS:
        raise UnusableError(f"it has over {MAX_VARIANTS} variants of one problem and type")
    return tuple(rows.values())


def _document(path: Path) -> Any:
    try:
        status = path.stat()
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "a pipe or device"
            raise UnusableError(f"it is {kind}, not a results file")
        if status.st_size == 0:
            raise UnusableError("the file is empty")
        if status.st_size > MAX_FILE_BYTES:
            raise UnusableError(f"it is over the {MAX_FILE_BYTES // 10**6} MB limit for results")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UnusableError(f"cannot read it: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise UnusableError(f"it is cut short or is not JSON ({error})") from error


def recorded_files() -> list[Path]:
    return sorted(paths.RECORDED.glob("*.json"))


def load(path: Path) -> Results:
    try:
        document = _document(path)
        raw_context = document.get("context") if isinstance(document, dict) else None
        if not isinstance(raw_context, dict) or "format_version" not in raw_context:
            raise UnusableError("not a Warp Ladder results file: it has no context.format_version")
        context = _context(raw_context)
        rows = _rows(document.get("benchmarks"))
        probes = tuple(row for row in rows if row.problem == PORTRAIT)
        cases = tuple(row for row in rows if row.problem != PORTRAIT)
        return migrated(Results(context["gpu"], MappingProxyType(context), cases, probes))
    except UnusableError as error:
        raise UnusableError(f"{path}: {error}") from error
