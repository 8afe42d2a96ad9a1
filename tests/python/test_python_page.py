"""docs/reference/python.md: its examples, and that it names what the package has."""

import doctest
import re

import pytest

import warpladder
from array_kinds import require_an_engine, require_gpu
from warpladder._system.paths import ROOT

PAGE = ROOT / "docs" / "reference" / "python.md"


def test_the_examples_print_what_is_shown():
    require_an_engine()
    flags = doctest.IGNORE_EXCEPTION_DETAIL  # NumPy has moved AxisError
    found = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8", optionflags=flags)
    assert (found.failed, found.attempted > 10) == (0, True)


def test_the_first_example_runs_on_a_gpu():
    require_gpu()
    pytest.importorskip("torch", reason="PyTorch is not installed")
    (example,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    *statements, call = example.strip().splitlines()
    names = {}
    exec("\n".join(statements), names)
    assert eval(call, names)[-1].mean().item() == pytest.approx(2500, abs=5)


def test_the_table_lists_every_function():
    table = PAGE.read_text("utf-8").partition("| function |")[2].partition("\n\n")[0]
    first_cells = "".join(row.split("|")[1] for row in table.splitlines()[2:])
    assert sorted(re.findall(r"`(\w+)[`(]", first_cells)) == warpladder.__all__
