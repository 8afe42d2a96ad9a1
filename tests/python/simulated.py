"""Builds and runs the programs that test the simulator."""

import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from warpladder._sim import program, running
from warpladder._sim.report import Place
from warpladder._system.cmake import MissingPackageError
from warpladder._system.paths import ROOT

PROGRAMS = ROOT / "tests" / "simulator"

_FOLDER = tempfile.TemporaryDirectory()


@cache
def _toolchain_or_reason():
    try:
        return program.toolchain()
    except MissingPackageError as error:
        return str(error)


def toolchain():
    """Skips the test where the simulator cannot be built."""
    found = _toolchain_or_reason()
    if isinstance(found, str):
        pytest.skip(found)
    return found


@cache
def built(source):
    return toolchain().build(source, Path(tempfile.mkdtemp(dir=_FOLDER.name)))


def case_names(file):
    return re.findall(r"^CASE\((\w+)\)", (PROGRAMS / file).read_text(), re.MULTILINE)


def marked(file, case):
    """The kind in the comment that names the case, and the first line of code after it."""
    lines = (PROGRAMS / file).read_text().split("\n")
    for index, line in enumerate(lines):
        if (mark := re.match(r" +// (\w+): (.*)", line)) and case in mark[2].split():
            code = next(at for at in range(index, len(lines)) if not re.match(" *//", lines[at]))
            return mark[1], Place(PROGRAMS / file, code + 1)
    raise LookupError(f"no line is marked for {case}")


def run_case(file, case, **settings):
    settings = {"time_limit": 120} | settings
    return running.run([built(PROGRAMS / file), case], running.Settings(**settings))


def explain(*arguments, cwd=ROOT):
    toolchain()
    return subprocess.run(
        [sys.executable, "-m", "warpladder", "explain", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT / "python"), "COLUMNS": "300"},
    )
