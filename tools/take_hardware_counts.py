"""Takes Nsight Compute's counts, which the tests compare with the simulator's.

Needs a GPU, nvcc, ncu and the right to read the GPU's counters. Writes one file for each program
in tests/hardware, and stages.json for the stages on their "explain" inputs.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import all_stages
from warpladder._commands.lessons.profiles import METRICS
from warpladder._sim.stages import STAGE_BEGINS, STAGE_ENDS
from warpladder._system import cmake, cuda, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

HARDWARE = ROOT / "tests" / "hardware"
STAGES = "stages"
_MULTIPROCESSOR_COUNT = 16  # from the driver's cuda.h

Counts = TypeVar("Counts")


def call(command: Sequence[str | Path], log: Path | None = None) -> str:
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if result.returncode != 0:
        logged = log.read_text("utf-8") if log and log.is_file() else ""
        said = "".join(text[-1500:] for text in (logged, result.stdout, result.stderr))
        raise UnusableError(f"{command[0]} failed:\n{said}")
    return result.stdout


def find_tool(name: str) -> str:
    nvcc = machine.nvcc()
    found = (nvcc and shutil.which(nvcc.with_name(name))) or shutil.which(name)
    if not found:
        raise UnusableError(f"{name} was not found")
    return str(found)


def read_launches(log: str, metrics: Collection[str]) -> list[tuple[str, dict[str, float]]]:
    """Each launch's kernel and figures. The log also has ncu's remarks, and a row of units."""
    rows = csv.DictReader(line for line in log.splitlines() if line.startswith('"'))
    return [
        (row["Kernel Name"], {name: float(row[name].replace(",", "")) for name in metrics})
        for row in rows
        if row["ID"]
    ]


def profile(command: Sequence[str | Path]) -> tuple[list[str], list[tuple[str, list[int]]]]:
    """The program's distinct lines of output (it runs once for each pass), and its launches."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "counts.csv"
        options = [
            *("--clock-control", "none", "--cache-control", "none"),
            *("--replay-mode", "application", "--metrics", ",".join(METRICS.values())),
            *("--csv", "--page", "raw", "--log-file", str(log)),
        ]
        output = call([find_tool("ncu"), *options, *command], log)
        launches = read_launches(log.read_text("utf-8"), METRICS.values())
    lines = dict.fromkeys(line for line in output.splitlines() if line.startswith(('"', "{")))
    return list(lines), [(kernel, list(map(round, one.values()))) for kernel, one in launches]


def count_program(name: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / name
        target = f"-arch=sm_{machine.driver().gpus[0].capability}"
        call([find_tool("nvcc"), "-std=c++17", target, HARDWARE / f"{name}.cu", "-o", program])
        labels, launches = profile([program])
    if len(labels) != len(launches):
        raise UnusableError(f"{name} labels {len(labels)} launches, and makes {len(launches)}")
    return {json.loads(label): counts for label, (_, counts) in zip(labels, launches, strict=True)}


def by_case(
    output: Sequence[str], launches: Sequence[tuple[str, Counts]]
) -> dict[str, list[Counts]]:
    """Shares the launches of a run of warpladder_verify among the cases that it printed."""
    verdicts = [json.loads(line) for line in output if line.startswith("{")]
    cases = list(dict.fromkeys(one["name"] for one in verdicts if one["status"] != "skipped"))

    marked: list[list[Counts]] = []
    inside = False
    for kernel, counts in launches:
        if STAGE_BEGINS in kernel:
            marked.append([])
            inside = True
        elif STAGE_ENDS in kernel:
            inside = False
        elif inside:
            marked[-1].append(counts)
    if len(cases) != len(marked):
        raise UnusableError(f"{len(cases)} cases ran, and {len(marked)} were marked")
    return dict(zip(cases, marked, strict=True))


def count_stages() -> dict[str, object]:
    program = cmake.build("gpu", ["warpladder_verify"]) / "bin" / "warpladder_verify"
    # Rounds are hundreds of launches, and ncu needs the same ones on every pass.
    stages = [one for one in all_stages().values() if not find_problem(one.problem).runs_in_rounds]
    flags = [f"--stage={stage.name}" for stage in stages]
    lines, launches = profile([program, "--suite=explain", *flags])
    return {
        case: {
            "source_hash": all_stages()[case.split("/")[1]].source_hash(),
            "launches": len(own),
            "counts": [sum(column) for column in zip(*own, strict=True)],
        }
        for case, own in by_case(lines, launches).items()
    }


def describe_machine() -> dict[str, object]:
    if why := machine.why_no_gpu():
        raise UnusableError(why)
    return {
        "gpu": machine.driver().gpus[0].name,
        "multiprocessors": cuda.ask("cuDeviceGetAttribute", _MULTIPROCESSOR_COUNT, 0),
        "nvcc": call([find_tool("nvcc"), "--version"]).partition("release ")[2].partition(",")[0],
        "columns": list(METRICS),
    }


def save(path: Path, setup: Mapping[str, object], rows: Mapping[str, object]) -> None:
    """One row a line, so that a retake gives a diff that can be read."""

    def entries(values: Mapping[str, object]) -> str:
        return ",\n".join(f"{json.dumps(key)}: {json.dumps(values[key])}" for key in values)

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{\n{entries(setup)},\n"rows": {{\n{entries(rows)}\n}}\n}}\n', "utf-8")


def main() -> int:
    parts = [STAGES, *sorted(path.stem for path in HARDWARE.glob("*.cu"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=HARDWARE, help="default: tests/hardware")
    parser.add_argument("--only", action="append", choices=parts, help="may be repeated")
    options = parser.parse_args()

    status = 0
    for part in options.only or parts:
        start = time.monotonic()
        try:
            setup = describe_machine()
            rows = count_stages() if part == STAGES else count_program(part)
        except UnusableError as error:
            print(f"{part}: {error}", file=sys.stderr)
            status = 2
            continue
        save(options.out / f"{part}.json", setup, rows)
        print(f"{part}: {len(rows)} rows in {time.monotonic() - start:.0f} s", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
