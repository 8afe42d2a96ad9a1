"""The work behind `warpladder.notebook` and `warpladder notebooks`. It needs no Jupyter itself."""

import base64
import html
import importlib.util
import io
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from matplotlib.figure import Figure

from warpladder._catalog.problems import find_problem
from warpladder._catalog.selection import select
from warpladder._commands import compare
from warpladder._commands.answers import runnable
from warpladder._commands.exercises.folder import DEFAULT
from warpladder._commands.run import Request
from warpladder._commands.run.folder import RESULTS
from warpladder._commands.run.measured import run_on_gpu
from warpladder._results import Results, load, recorded_files
from warpladder._results.ladder import ladder_for, special_ladders
from warpladder._sim import stages as simulator
from warpladder._system import machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.output import copy_whole, output_folder, writing_to
from warpladder._system.paths import ROOT, shown
from warpladder._views.charts.accuracy import accuracy_chart, accuracy_of
from warpladder._views.charts.counts import counts_chart
from warpladder._views.charts.ladder import ladder_chart
from warpladder._views.charts.mixes import mixes_chart
from warpladder._views.charts.page import house_style, source_of
from warpladder._views.charts.sizes import sizes_chart

NOTEBOOKS = ROOT / "docs" / "notebooks"

Output = dict[str, str]
"""One thing to display, by media type."""


def _picture(figure: Figure) -> Output:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=100)
    return {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<chart>"}


def _timing_charts(results: Results, problem: str, *, recorded: bool) -> list[Output]:
    ladder = ladder_for(results, problem, find_problem(problem).main_type)
    if ladder is None:
        return []
    source, accuracy = source_of(results, ladder, recorded=recorded), accuracy_of(results, ladder)
    with house_style():
        figures = [ladder_chart(ladder, source), sizes_chart(ladder, source)]
        figures.append(accuracy_chart(accuracy, source) if accuracy else None)
        if find_problem(problem).inputs_vary:
            figures.append(mixes_chart(ladder, special_ladders(results, ladder), source))
        return [_picture(figure) for figure in figures if figure]


def _measure(problem: str) -> Path:
    request = Request(runnable(select(problems=[problem])), quick=True, tables=True)
    print(f"Measuring on this machine's {machine.gpu(request.device).name}.")
    with output_folder(None) as folder:
        run_on_gpu(request, folder, plain_console())
    return folder / RESULTS


def ladder_outputs(problem: str) -> Iterator[Output]:
    stages = runnable(select(problems=[problem])).stages
    if (why_no_gpu := machine.why_no_gpu()) is None:
        yield from _timing_charts(load(_measure(problem)), problem, recorded=False)
        return

    print(f"Nothing can be timed here: {why_no_gpu}.")
    if stages:
        print("These counts are simulated. The first time, the stages have to be built.")
    for found in simulator.count(stages) if stages else ():
        with house_style():
            chart = counts_chart(found.counts, None, problem, found.element_type, found.elements)
            picture = _picture(chart)
        yield picture
    for results in map(load, recorded_files()):
        if charts := _timing_charts(results, problem, recorded=True):
            print(f"These times were recorded on {results.gpu}, not measured on this machine.")
            yield from charts
            return
    print(f"There are no recorded times of {problem} to show.")


def comparison_outputs(files: Sequence[Path]) -> Iterator[Output]:
    if not files:
        if why_no_gpu := machine.why_no_gpu():
            print(f"Nothing can be timed here: {why_no_gpu}. Only recorded results are shown.")
        else:
            files = [_measure("sum")]
    with tempfile.TemporaryDirectory() as folder:
        report = compare.report_beside_recorded(files, Path(folder))
        if report is None:
            print("There are no results to compare. Name a results file from a run on a GPU.")
            return
        # In a frame, a bare fragment would lead to the notebook's own address.
        page = report.read_text("utf-8").replace('<a href="#', '<a href="about:srcdoc#')
    # In a frame, so that the report's styles and the notebook's leave each other alone.
    style = "width: 100%; height: 48em; border: 0; background: white"
    frame = f'<iframe sandbox title="Report" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    yield {"text/html": frame, "text/plain": "<report>"}


def open_in_jupyterlab(folder: Path | None, arguments: Sequence[str]) -> NoReturn:
    """Opens the learner's own copies, so that neither an update nor git ever meets their edits."""
    if importlib.util.find_spec("jupyterlab") is None:
        raise UnusableError(
            "the notebooks need JupyterLab: run ./run_all.sh notebooks, or pip install jupyterlab"
        )
    own = (folder or DEFAULT) / "notebooks"
    with writing_to(own):
        own.mkdir(parents=True, exist_ok=True)
        for notebook in NOTEBOOKS.glob("*.ipynb"):
            if not (own / notebook.name).exists():
                copy_whole(notebook, own / notebook.name)
    print(f"Your copies of the notebooks are in {shown(own)}.", flush=True)
    os.chdir(own)
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *arguments])
