"""The notebooks' first cell of code, with stand-ins for the programs that it starts."""

import importlib.util
import json
import subprocess
import sys

import pytest

from warpladder._commands.notebooks import NOTEBOOKS


def first_cell(path):
    cells = json.loads(path.read_bytes())["cells"]
    return "".join(next(cell["source"] for cell in cells if cell["cell_type"] == "code"))


CELLS = [first_cell(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))]
INSTALL = [
    ["bash", "warp-ladder/run_all.sh", "install-tools"],
    [sys.executable, "-m", "pip", "install", "--quiet", "./warp-ladder"],
]


@pytest.fixture
def started(tmp_path, monkeypatch):
    commands = []

    def run(command, **_):
        commands.append(command)
        failed = "nowhere" in command
        return subprocess.CompletedProcess(command, int(failed), "", "no such place" * failed)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "run", run)
    return commands


@pytest.fixture
def not_installed(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)


def test_every_notebook_begins_alike():
    assert len(set(CELLS)) == 1


def test_it_does_nothing_where_the_package_is_there(started, capsys):
    exec(CELLS[0], {"input": pytest.fail})
    assert (started, capsys.readouterr().out) == ([], "")


def test_an_uploaded_folder_is_installed(started, not_installed, tmp_path):
    (tmp_path / "warp-ladder").mkdir()
    exec(CELLS[0], {"input": pytest.fail})
    assert started == INSTALL


@pytest.mark.parametrize(("given", "cloned"), [("filled", "filled"), ("", "typed")])
def test_it_asks_for_the_address_only_if_the_cell_has_none(started, not_installed, given, cloned):
    cell = CELLS[0].replace('REPOSITORY_URL = ""', f"REPOSITORY_URL = {given!r}")
    exec(cell, {"input": lambda _: " typed "})
    assert started == [["git", "clone", "--depth=1", "--", cloned, "warp-ladder"], *INSTALL]


def test_a_failed_step_stops_it_and_shows_why(started, not_installed, capsys):
    with pytest.raises(subprocess.CalledProcessError):
        exec(CELLS[0], {"input": lambda _: "nowhere"})
    assert len(started) == 1
    assert "no such place" in capsys.readouterr().out
