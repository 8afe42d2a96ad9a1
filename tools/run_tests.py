"""`./run_all.sh test`: CTest for each backend that builds here, then pytest."""

import argparse
import compileall
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence

from warpladder._system import cmake, machine, processes
from warpladder._system.errors import UnusableError
from warpladder._system.paths import PACKAGE, ROOT

PARTS = ("gpu", "simulator", "python")
# The exercises' tests are a third of the work and stay together, so more workers would only wait.
_MOST_WORKERS = 4


def _ctest(backend: cmake.Backend, labels: Sequence[str]) -> bool:
    started_at = time.monotonic()
    try:
        folder = cmake.build(backend, [], tests=True)
    except UnusableError as error:
        # The simulator may be out of reach only where a GPU runs the kernels instead.
        dispensable = not (machine.why_no_gpu() if backend == "simulator" else machine.nvcc())
        if isinstance(error, cmake.MissingPackageError) and dispensable:
            print(f"SKIPPED these tests: {error}")
            return True
        print(error)
        return False
    print(f"Built in {time.monotonic() - started_at:.0f} s.", flush=True)
    # Tests that share a GPU could take each other's memory.
    jobs = 1 if backend == "gpu" else machine.cores()
    options = ["--output-on-failure", "--no-tests=error", "--parallel", str(jobs), *labels]
    return subprocess.call(["ctest", "--test-dir", folder, *options]) == 0


def _pytest(*, slow: bool) -> bool:
    command = [sys.executable, "-m", "pytest", "-q", "-m", "slow" if slow else "not slow"]
    if machine.why_no_gpu():
        command += [f"--numprocesses={min(machine.cores(), _MOST_WORKERS)}", "--dist=loadgroup"]
    return subprocess.call(command, cwd=ROOT) == 0


def _only_compiles() -> bool:
    return bool(machine.nvcc()) and not machine.driver().gpus


def _passes(part: str, *, slow: bool) -> bool:
    print(f"\n== Tests: {part}", flush=True)
    if part == "python":
        return _pytest(slow=slow)
    if part == "simulator" or not _only_compiles():
        labels = ["--label-regex" if slow else "--label-exclude", "slow"]
        return _ctest("gpu" if part == "gpu" else "simulator", labels)
    if not slow:
        print("SKIPPED these tests: there is no GPU. With --slow the CUDA code is compiled.")
        return True
    print("There is no GPU, so the CUDA code is only compiled.", flush=True)
    newest_toolkit = ROOT / "tools" / "compile_with_newest_toolkit.sh"
    return all([_ctest("compile-only", []), subprocess.call(newest_toolkit) == 0])


def _failed(parts: Sequence[str], *, slow: bool) -> list[str]:
    others = [part for part in parts if part != "gpu"]
    if not (slow and "gpu" in parts and others and _only_compiles()):
        return [part for part in parts if not _passes(part, slow=slow)]
    # The compiler gets what the other tests leave idle.
    command = ["nice", sys.executable, __file__, "--slow", "--only", "gpu"]
    with tempfile.TemporaryFile() as log, processes.child(command, log, log) as compiling:
        failed = _failed(others, slow=slow)
        status = compiling.wait()
        print(processes.text_in(log), flush=True)
    return [*failed, "gpu"] if status else failed


def main() -> int:
    parser = argparse.ArgumentParser("./run_all.sh test", description=__doc__)
    parser.add_argument("--slow", action="store_true", help="the tests that are otherwise left out")
    parser.add_argument("--only", action="append", choices=PARTS, help="repeatable")
    given = parser.parse_args()
    # The tests start Python a thousand times, and images often set PYTHONDONTWRITEBYTECODE.
    compileall.compile_dir(PACKAGE, quiet=2)
    if failed := _failed(given.only or PARTS, slow=given.slow):
        print(f"FAILED: the tests of {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
