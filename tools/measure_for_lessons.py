"""Runs the programs of docs/programs, and saves what the lessons quote.

Needs a GPU, nvcc, ncu and the right to read the GPU's counters. Run `./run_all.sh lessons` after.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from take_hardware_counts import by_case, call, find_tool, read_launches
from warpladder._catalog.problems import all_problems
from warpladder._catalog.stages import find_stage
from warpladder._commands.lessons.measured import MEASURED
from warpladder._commands.lessons.profiles import COUNTERS, METRICS
from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError
from warpladder._system.paths import BUILD, HARNESS, LIBRARY, PROBLEMS, ROOT

PROGRAMS = ROOT / "docs" / "programs"


def build(name: str, *extra: str) -> Path:
    program = BUILD / "programs" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    flags = ["-std=c++17", "-O3", f"-arch=sm_{machine.driver().gpus[0].capability}", *extra]
    flags += [f"-I{folder}" for folder in (HARNESS, PROBLEMS, LIBRARY)]
    call([find_tool("nvcc"), *flags, PROGRAMS / f"{name}.cu", "-o", program])
    return program


def ncu(*arguments: str | Path) -> str:
    """At the clocks that the benchmark runs at; by default ncu lowers them."""
    return call([find_tool("ncu"), "--clock-control", "none", *arguments])


def longest_launches() -> dict[str, dict[str, float]]:
    """For each stage that is not capped, on its problem's headline input."""
    program = cmake.build("gpu", ["warpladder_verify"]) / "bin" / "warpladder_verify"
    cases = [
        f"--case={problem.name}/{stage.name}/{problem.main_type}/{problem.headline}"
        for problem in all_problems().values()
        for stage in problem.stages
    ]
    names = list(dict.fromkeys([*(one.metric for one in COUNTERS.values()), *METRICS.values()]))
    options = ["--csv", "--page=raw", "--print-units=base", "--metrics", ",".join(names)]
    output = ncu(*options, program, "--suite=full", *cases)
    return {
        case.split("/")[1]: max(own, key=lambda figures: figures[COUNTERS["time"].metric])
        for case, own in by_case(output.splitlines(), read_launches(output, names)).items()
    }


def first_screen(program: Path) -> str:
    output = ncu("--launch-count=1", "--section=SpeedOfLight", "--apply-rules=no", program)
    return "\n".join(line for line in output.splitlines() if line.startswith(" "))


def measure() -> dict[str, object]:
    if why := machine.why_no_gpu():
        raise UnusableError(why)
    with ThreadPoolExecutor(machine.cores()) as pool:
        plain = {name: pool.submit(build, name) for name in ("first_program", "memory_sweep")}
        once = pool.submit(build, "launch_once", f'-DKERNEL="{find_stage("01").kernel}"')
    outputs = {name: call([program.result()]) for name, program in plain.items()}
    outputs["ncu"] = first_screen(once.result())
    return {
        "gpu": machine.driver().gpus[0].name,
        "outputs": {name: text.splitlines() for name, text in outputs.items()},
        "profiles": longest_launches(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=MEASURED, help="default: %(default)s")
    out = parser.parse_args().out
    try:
        out.write_text(json.dumps(measure(), indent=1) + "\n", "utf-8")
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
