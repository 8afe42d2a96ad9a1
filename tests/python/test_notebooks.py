"""The notebooks run from top to bottom, and say where their figures come from."""

import html
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import sample_results
from command_line import warpladder
from kernels_to_check import answer_to
from simulated import toolchain
from warpladder._commands import cell_magics, notebooks
from warpladder._system import cmake, machine, paths

NOTEBOOKS = sorted(notebooks.NOTEBOOKS.glob("*.ipynb"))
PROGRAM = """\
#include <cstdio>
__global__ void clash() { __shared__ int one; one = threadIdx.x; }
int main(int, char** argv) { clash<<<1, atoi(argv[1])>>>(); puts("launched"); }
"""
NO_JUPYTER = "Jupyter is not installed; ./run_all.sh notebooks installs it"


def code_cells(path):
    return [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_has_no_outputs_and_its_kernel_is_the_starting_point(path):
    cells = code_cells(path)
    assert not any(cell["outputs"] or cell["execution_count"] for cell in cells)
    (source,) = [text for cell in cells if (text := "".join(cell["source"])).startswith("%%check")]
    assert source == cell_magics.start(source.split()[1]).rstrip()


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    """By name, each notebook's code cells with their outputs."""
    nbclient = pytest.importorskip("nbclient", reason=NO_JUPYTER)
    nbformat = pytest.importorskip("nbformat", reason=NO_JUPYTER)
    toolchain()
    cmake.build("simulator", ["warpladder_verify"])
    place = {"metadata": {"path": tmp_path_factory.mktemp("notebooks")}}
    # Hiding any GPU keeps the runs quick, and their files out of plots/runs.
    environment = os.environ | {
        "PYTHONPATH": str(paths.PACKAGE.parent),
        "CUDA_VISIBLE_DEVICES": "",
    }

    books = {path.stem: nbformat.read(path, as_version=4) for path in NOTEBOOKS}
    edits = [f"%%check 03\n{answer_to('03').text}", "%start 4"]
    books["1_sum"].cells += map(nbformat.v4.new_code_cell, edits)
    slip = nbformat.v4.new_code_cell("%%check 99\nint x;", metadata={"tags": ["raises-exception"]})
    own = nbformat.v4.new_code_cell(f"%%explain 64\n{PROGRAM}")
    books["4_comparing_gpus"].cells += [own, slip]

    def execute(book):
        client = nbclient.NotebookClient(book, timeout=900, startup_timeout=300, resources=place)
        return [cell for cell in client.execute(env=environment).cells if cell.cell_type == "code"]

    with ThreadPoolExecutor(machine.cores()) as pool:
        return dict(zip(books, pool.map(execute, books.values()), strict=True))


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS])
@pytest.mark.slow
def test_a_notebook_runs_and_says_what_it_shows(executed, name):
    for cell in executed[name]:
        if "notebook.race" in cell.source:
            assert "Your result agrees with the library's." in printed(cell)
        if cell.source.startswith("notebook."):
            assert "Nothing can be timed here" in printed(cell)
        if cell.source.startswith("notebook.run"):
            assert "These counts are simulated" in printed(cell)
            assert any("image/png" in output.get("data", {}) for output in cell.outputs)
    check = next(cell for cell in executed[name] if cell.source.startswith("%%check"))
    assert "Answer: right, but short of the goal." in printed(check)


@pytest.mark.slow
def test_an_edited_cell_passes_and_lines_are_numbered_as_in_the_cell(executed):
    given, edited = [cell for cell in executed["1_sum"] if cell.source.startswith("%%check")]
    line = next(n for n, text in enumerate(given.source.split("\n"), 1) if "[slot] +=" in text)
    assert f"cell.cuh:{line}\n" in printed(given)
    assert "Answer: passed." in printed(edited)
    assert "elements per thread: at least 2" in printed(executed["1_sum"][-1])


@pytest.mark.slow
def test_a_model_learns_as_it_does_with_pytorch(executed):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    (cell,) = (one for one in executed["5_softmax_and_norms"] if one.id == "training-losses")
    first, last = map(float, re.search(r"fell from (\S+) to (\S+)\.", printed(cell)).groups())
    assert last < first / 4
    assert "The losses agree" in printed(cell)
    assert any("image/png" in output.get("data", {}) for output in cell.outputs)


def replay_in(cell):
    (frame,) = (output.data["text/html"] for output in cell.outputs if "data" in output)
    assert frame.startswith('<iframe sandbox="allow-scripts" ')
    return html.unescape(frame)


@pytest.mark.slow
def test_a_cell_of_cuda_is_replayed(executed):
    checked = next(cell for cell in executed["1_sum"] if cell.source.startswith("%%check"))
    assert '"shared_store",0,' in replay_in(checked)
    assert "partial[slot] +=" in replay_in(checked)
    explained = executed["4_comparing_gpus"][-2]
    assert printed(explained).startswith("launched\n")
    assert "cell.cu:3: shared race" in printed(explained)
    assert '"kind":"shared race"' in replay_in(explained)


@pytest.mark.slow
def test_a_slip_in_a_magic_gets_a_message_and_no_traceback(executed):
    cell = executed["4_comparing_gpus"][-1]
    assert "there is no stage '99'" in printed(cell)
    assert all(output.output_type == "stream" for output in cell.outputs)


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """An empty folder of recorded results, on a machine with no GPU and nothing to count."""
    monkeypatch.setattr(paths, "RECORDED", tmp_path)
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")
    monkeypatch.setattr(notebooks.simulator, "count", lambda _: [])
    return tmp_path


def test_with_nothing_recorded_they_say_so(recorded, capsys):
    assert [*notebooks.ladder_outputs("sum"), *notebooks.comparison_outputs([])] == []
    said = capsys.readouterr().out
    assert "no recorded times of sum" in said
    assert "no results to compare" in said


def test_recorded_results_are_named_as_recorded_and_their_text_stays_text(recorded, capsys):
    sample_results.write(recorded, gpu='Card "><b>')
    assert all("image/png" in output for output in [*notebooks.ladder_outputs("sum")] or [{}])
    assert 'recorded on Card "><b>, not measured' in capsys.readouterr().out
    (report,) = notebooks.comparison_outputs([])
    assert "Card " in report["text/html"]
    assert "<b>" not in html.unescape(report["text/html"]).partition("Card ")[2][:20]


def test_on_a_gpu_they_measure(recorded, tmp_path_factory, monkeypatch, capsys):
    asked = []

    def run_on_gpu(request, folder, console):
        asked.append({problem.name for problem in request.selection.problems})
        sample_results.write(folder)

    monkeypatch.setattr(machine, "why_no_gpu", lambda: None)
    monkeypatch.setattr(machine, "gpu", lambda _: machine.Gpu("Mock", 90))
    monkeypatch.setattr(paths, "RUNS", tmp_path_factory.mktemp("runs"))
    monkeypatch.setattr(notebooks, "run_on_gpu", run_on_gpu)
    assert len([*notebooks.ladder_outputs("sum"), *notebooks.comparison_outputs([])]) == 3
    assert asked == [{"sum"}, {"sum"}]
    assert capsys.readouterr().out == "Measuring on this machine's Mock.\n" * 2


@pytest.mark.slow
def test_the_command_opens_copies_and_never_overwrites_them(tmp_path, monkeypatch):
    pytest.importorskip("jupyterlab", reason=NO_JUPYTER)
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda _, command: started.append(command))
    mine = tmp_path / "notebooks" / NOTEBOOKS[0].name
    mine.parent.mkdir()
    mine.write_text("mine")
    assert warpladder("notebooks", "--folder", tmp_path, "--", "--no-browser").status == 0
    assert started == [[sys.executable, "-m", "jupyterlab", "--no-browser"]]
    assert sorted(path.name for path in mine.parent.iterdir()) == [one.name for one in NOTEBOOKS]
    assert mine.read_text() == "mine"
