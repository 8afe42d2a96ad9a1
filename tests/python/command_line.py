"""Runs the command in this process, where a test can stand in for the machine."""

import contextlib
import io
import signal
import sys
from dataclasses import dataclass
from unittest import mock

import pytest

from warpladder import _cli


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


def warpladder(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["warpladder", *map(str, arguments)]),
        mock.patch.object(signal, "signal"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ending,
    ):
        _cli.main()
    return Outcome(ending.value.code, out.getvalue(), err.getvalue())


def assert_refused(outcome, *words):
    assert outcome.status == 2, outcome
    said = [line for line in outcome.err.splitlines() if not line.endswith(", once.")]
    assert len(said) == 1, outcome.err
    for word in words:
        assert word in outcome.err


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path
