"""Runs `warpladder apply` in a fresh folder."""

import json
from pathlib import Path

import numpy as np
import pytest

from command_line import warpladder


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(values, name="a.npy"):
    if isinstance(values, str):
        Path(name).write_bytes(values.encode())
    else:
        np.save(name, values)
    return name


def answer(*arguments):
    outcome = warpladder("apply", *map(str, arguments), "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out, parse_constant=pytest.fail)


def array(*arguments):
    answer(*arguments, "--out", "out.npy")
    return np.load("out.npy")
