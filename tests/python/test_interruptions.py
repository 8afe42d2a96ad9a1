"""A command that is killed, or meets a full disk, leaves nothing half done."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from simulated import toolchain
from warpladder._catalog.stages import find_stage
from warpladder._commands.exercises import building
from warpladder._system.output import write_whole
from warpladder._system.paths import PACKAGE, ROOT

ENVIRONMENT = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
RESULTS = Path(__file__).with_name("data") / "results_v1.json"
BUILD = "from warpladder._system import processes; processes.call(['ninja'])"


def command(*arguments, most_bytes=resource.RLIM_INFINITY, stdout=subprocess.PIPE):
    return subprocess.run(
        [sys.executable, "-B", "-m", "warpladder", *arguments],
        env=ENVIRONMENT,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
    )


def assert_one_message(outcome):
    assert (outcome.returncode, outcome.stderr.count("\n")) == (2, 1), outcome.stderr


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_start_leaves_no_part_of_a_kernel(tmp_path):
    assert_one_message(command("start", "03", "--folder", tmp_path, most_bytes=100))
    assert not files_in(tmp_path)
    (kernel := next(tmp_path.iterdir()) / "kernel.cuh").touch()
    assert command("start", "03", "--folder", tmp_path).returncode == 0
    assert "launch" in kernel.read_text("utf-8")


@pytest.mark.parametrize("name", ["compare", "plot"])
@pytest.mark.slow
def test_earlier_output_stays_whole(tmp_path, name):
    assert command(name, RESULTS, "--out", tmp_path).returncode == 0
    before = files_in(tmp_path)
    assert_one_message(command(name, RESULTS, "--out", tmp_path, most_bytes=2000))
    assert files_in(tmp_path) == before


# A limit on each file's size stands in for it. The first stops Python, the second only a compiler.
@pytest.mark.parametrize("most_bytes", [300, 1_200_000])
@pytest.mark.slow
def test_a_full_disk_is_not_the_kernels_fault(tmp_path, most_bytes):
    toolchain()
    building.for_simulator("sum")
    stage = find_stage("03")
    folder = tmp_path / "work" / stage.name
    folder.mkdir(parents=True)
    shutil.copy(stage.kernel, folder)
    (folder / "progress.json").write_text(json.dumps({"answer": "passed"}))
    (program := tmp_path / "program.cu").write_text("int main() {}")
    before = files_in(tmp_path)
    for arguments in (
        ["check", "03", "--folder", folder.parent],
        ["explain", folder / "kernel.cuh"],
        ["explain", program],
    ):
        outcome = command(*arguments, most_bytes=most_bytes)
        assert_one_message(outcome)
        assert "is full" in outcome.stderr
    assert files_in(tmp_path) == before

    outcome = command("grade", "03", folder.parent, "--out", tmp_path, most_bytes=most_bytes)
    assert (outcome.returncode, "is full" in outcome.stderr) == (2, True)
    if most_bytes > 1000:  # or else there is no room for a sheet either
        assert "not_checked,disk_full" in (tmp_path / "grades.csv").read_text()


@pytest.mark.parametrize("arguments", [["progress"], ["--help"]])
def test_a_full_standard_output_gets_one_message(arguments):
    with Path("/dev/full").open("w") as full:
        assert_one_message(command(*arguments, stdout=full))


def test_a_file_keeps_its_mode_and_its_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o640)
    link.symlink_to(file)
    write_whole(link, "new")
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o640,
        True,
    )


def working_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                found.append((process / "cmdline").read_bytes())
        except OSError:
            continue
    return found


def soon(condition):
    until = time.monotonic() + 60
    while not condition() and time.monotonic() < until:
        time.sleep(0.05)
    return condition()


def assert_all_end(arguments, folder, sign, ending):
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=ENVIRONMENT,
        # A shell starts its background jobs with SIGINT ignored, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert soon(lambda: any(sign in line for line in working_in(folder)))
        process.send_signal(ending)
        assert soon(lambda: not working_in(folder)), working_in(folder)


@pytest.mark.skipif(not shutil.which("ninja"), reason="Ninja is not installed")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_build_ends_with_its_command(tmp_path, ending):
    (tmp_path / "build.ninja").write_text("rule wait\n  command = sleep 600\nbuild never: wait\n")
    assert_all_end(["-c", BUILD], tmp_path, b"sleep", ending)


def test_the_workers_of_plot_end_with_it(tmp_path):
    assert_all_end(
        ["-m", "warpladder", "plot", "--out", "."], tmp_path, b"spawn_main", signal.SIGKILL
    )


def test_a_clone_with_windows_line_endings_can_start(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    git = ["git", "-C", ROOT, "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*git, "run_all.sh", "stages/00_atomic_add/kernel.cuh"], check=True)
    assert [b"\r" in text for text in files_in(tmp_path).values()] == [False, False]
