"""run_all.sh on a made-up machine, whose programs only note how they were called."""

import os
import shutil
import subprocess

import pytest

from command_line import write_program
from warpladder._system.paths import ROOT

PYTHON = r"""case "$*" in
  *missing_packages.py*parallel) echo pytest-xdist ;;
  *missing_packages.py\ apply) echo tifffile ;;
  *missing_packages.py\ estimate) printf '%s' "$LACKING$NO_SOLVER" ;;
  *"pip install"*highspy) echo "pip $*" >>"$MACHINE/calls"; exit "$OFFLINE" ;;
  *missing_packages.py*) printf '%s' "$LACKING" ;;
  *why_no_gpu*) exit "$NO_GPU" ;;
  *nvcc\(\)*) exit "$NO_NVCC" ;;
  *install_nvcc.py) echo install_nvcc >>"$MACHINE/calls"; exit 2 ;;
  "-m venv"*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
  -c*) ;;
  *) echo "${0#"$MACHINE/"} $*" >>"$MACHINE/calls" ;;
esac"""


@pytest.fixture
def machine(tmp_path):
    shutil.copy(ROOT / "run_all.sh", tmp_path)
    tools = tmp_path / "bin"
    write_program(tools / "python3", PYTHON)
    for name in ("apt-get", "sudo"):
        write_program(tools / name, f'echo "{name} $*" >>"$MACHINE/calls"')
    for name in ("cmake", "c++", "make", "clang++"):
        write_program(tools / name, "cat >/dev/null")
    for name in ("bash", "cat", "cp", "dirname", "env", "mkdir", "mktemp", "readlink", "rm"):
        (tools / name).symlink_to(shutil.which(name))
    return tmp_path


def run_all(machine, *arguments, gpu=False, lacking="", nvcc=True, **variables):
    facts = {"MACHINE": str(machine), "NO_GPU": str(int(not gpu)), "LACKING": lacking}
    facts |= {"NO_NVCC": str(int(not nvcc)), **variables}
    result = subprocess.run(
        [machine / "run_all.sh", *arguments],
        env={"PATH": str(machine / "bin"), **facts},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    return (machine / "calls").read_text().splitlines(), result.stderr


@pytest.mark.parametrize(
    ("given", "passed"),
    [([], "run"), (["--quick"], "run --quick"), (["explain", "03"], "explain 03")],
)
def test_with_nothing_missing_it_only_hands_over(machine, given, passed):
    assert run_all(machine, *given) == ([f"bin/python3 -m warpladder {passed}"], "")


def test_missing_python_packages_go_into_a_virtual_environment(machine):
    (install, run), _ = run_all(machine, lacking="rich>=13\ntyper>=0.16")
    assert install.startswith(".venv/bin/python -m pip install")
    assert install.endswith(" rich>=13 typer>=0.16")
    assert run == ".venv/bin/python -m warpladder run"


def test_apply_installs_its_readers_first(machine):
    (install, run), _ = run_all(machine, "apply", "sum", "a.png")
    assert install.endswith(" tifffile")
    assert run == ".venv/bin/python -m warpladder apply sum a.png"


@pytest.mark.parametrize(
    ("arguments", "facts", "installs"),
    [
        (["check", "03"], {"nvcc": False}, True),
        (["grade", "03", "class"], {"nvcc": False}, True),
        (["explain", "--json", "My Kernel.CU"], {"nvcc": False}, True),
        (["explain", "03"], {"nvcc": False}, False),
        (["start", "03"], {"nvcc": False}, False),
        (["check", "--help"], {"nvcc": False}, False),
        (["check", "03"], {"nvcc": False, "CUDACXX": "mine"}, False),
        (["check", "03"], {}, False),
    ],
)
def test_nvcc_is_installed_where_it_is_needed_and_a_failure_stops_nothing(
    machine, arguments, facts, installs
):
    calls, _ = run_all(machine, *arguments, **facts)
    assert calls == ["install_nvcc"] * installs + [
        f"bin/python3 -m warpladder {' '.join(arguments)}"
    ]


@pytest.mark.parametrize(("offline", "python"), [("0", ".venv/bin/python"), ("1", "bin/python3")])
def test_check_installs_what_an_estimate_needs_or_goes_on_without(machine, offline, python):
    (install, run), _ = run_all(machine, "check", "03", NO_SOLVER="highspy", OFFLINE=offline)
    assert install.endswith(" highspy")
    assert run == f"{python} -m warpladder check 03"


def test_a_gpu_run_needs_nothing_of_the_simulator(machine):
    (machine / "bin" / "clang++").unlink()
    assert run_all(machine, gpu=True) == (["bin/python3 -m warpladder run"], "")


@pytest.mark.parametrize("gpu", [False, True])
def test_only_tests_with_no_gpu_need_workers(machine, gpu):
    calls, _ = run_all(machine, "test", gpu=gpu)
    assert any(call.endswith(" pytest-xdist") for call in calls) != gpu


def test_root_installs_what_is_missing_and_others_are_told_how(machine):
    (machine / "bin" / "clang++").unlink()
    calls, said = run_all(machine)
    if os.geteuid() == 0:
        assert calls[-2].endswith("install -y --no-install-recommends clang")
    else:
        assert len(calls) == 1
        assert "sudo apt-get install clang" in said


def test_install_tools_installs_no_python_package_and_runs_no_command(machine):
    (machine / "bin" / "clang++").unlink()
    (machine / "calls").touch()
    calls, said = run_all(machine, "install-tools", lacking="rich>=13")
    assert "clang" in said
    assert all(call.startswith("apt-get ") for call in calls)


def test_without_apt_it_names_what_to_install(machine):
    for name in ("apt-get", "cmake"):
        (machine / "bin" / name).unlink()
    assert "cmake" in run_all(machine, "test")[1]
