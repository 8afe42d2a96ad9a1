"""An installed copy, used from a folder that has nothing to do with the checkout."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

from array_kinds import require_an_engine
from warpladder._catalog.stages import kernel_hash
from warpladder._system import cmake
from warpladder._system.paths import ROOT

pytestmark = pytest.mark.slow

RESULTS = Path(__file__).with_name("data") / "results_v1.json"


def pip(*arguments):
    """Building takes hatchling from the package index, which a machine may not reach."""
    if find_spec("pip") is None:
        pytest.skip("this Python has no pip")
    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--disable-pip-version-check"]
    impatient = os.environ | {"PIP_RETRIES": "0", "PIP_TIMEOUT": "10"}
    done = subprocess.run(command, capture_output=True, text=True, env=impatient)
    if "No matching distribution found for hatchling" in done.stderr:
        pytest.skip("pip cannot get hatchling here")
    assert done.returncode == 0, done.stderr


def files_in(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in found if path.is_file()}


@dataclass
class Copy:
    site: Path
    work: Path
    cache: Path

    def python(self, *arguments):
        places = {"PYTHONPATH": str(self.site), "XDG_CACHE_HOME": str(self.cache)}
        unoptimised = {"CMAKE_BUILD_TYPE": "None"}
        command, environment = [sys.executable, *arguments], os.environ | places | unoptimised
        return subprocess.check_output(command, cwd=self.work, env=environment, text=True)

    def warpladder(self, *arguments):
        return self.python(self.site / "bin" / "warpladder", *arguments)


def new_copy(folder, source):
    copy = Copy(folder / "site packages", folder / "work", folder / "cache")
    copy.work.mkdir()
    pip("install", "--no-compile", "--target", copy.site, source)
    return copy


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, ROOT)
    return new_copy(folder, *folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    committed = ["git", "-C", ROOT, "cat-file", "-e", "HEAD:pyproject.toml"]
    if not shutil.which("git") or subprocess.run(committed, capture_output=True).returncode != 0:
        pytest.skip("this copy is not committed to git")
    return new_copy(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")


def test_a_wheel_carries_the_course_and_no_ones_runs(from_wheel):
    carried = from_wheel.site / "warpladder" / "_course"
    for folder in ("cmake", "common", "docs", "stages", "plots/recorded"):
        assert files_in(carried / folder) == files_in(ROOT / folder)
    assert not (carried / "plots" / "runs").exists()
    # Or its runs would be flagged beside the recorded ones.
    code = "from warpladder._catalog.stages import kernel_hash; print(kernel_hash())"
    assert from_wheel.python("-c", code).strip() == kernel_hash()


def test_a_wheel_loads_the_problems_own_python_files(from_wheel):
    code = (
        "from warpladder._catalog.problems import find_problem; scan = find_problem('row_scan'); "
        "print(scan.probes().counted.size, scan.torch_peer().operation.__code__.co_filename)"
    )
    size, file = from_wheel.python("-c", code).strip().split(" ", 1)
    assert size == "256x256"
    assert Path(file).is_relative_to(from_wheel.site.resolve())


@pytest.mark.parametrize("route", ["from_wheel", "from_git"])
def test_a_users_files_go_under_the_working_folder(request, route):
    copy = request.getfixturevalue(route)
    before = files_in(copy.site)
    copy.warpladder("compare", RESULTS)
    (report,) = copy.work.glob("plots/runs/*/report.html")
    assert "10 Single pass" in report.read_text("utf-8")
    assert files_in(copy.site) == before


def test_the_functions_run_from_a_wheel_and_ship_their_types(from_wheel):
    require_an_engine()
    before = files_in(from_wheel.site)
    code = "import warpladder as wl; print(wl.cumsum([1.0, 2, 3]))"
    assert from_wheel.python("-c", code) == "[1. 3. 6.]\n"
    assert list(from_wheel.cache.glob("warpladder/*/kernels/cumsum*"))
    assert files_in(from_wheel.site) == before
    assert Path("warpladder/py.typed") in before


def test_it_compiles_kernels_in_the_users_cache(from_wheel):
    try:
        cmake.configure("simulator")
    except cmake.MissingPackageError as error:
        pytest.skip(str(error))
    before = files_in(from_wheel.site)
    code = "build('simulator', ['harness_kernels_objects'])"
    from_wheel.python("-c", f"from warpladder._system.cmake import build; {code}")
    assert list(from_wheel.cache.glob("warpladder/*/simulator/**/*read_only.cu.o"))
    assert files_in(from_wheel.site) == before
