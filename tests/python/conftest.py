"""Sorts the tests into their two levels, and among the workers of pytest-xdist."""

import gc
import re

import pytest

from warpladder._system import machine

# A worker holds millions of objects, PyTorch's among them, and each full collection walks them all.
gc.set_threshold(50_000, 20, 20)

# These share what they have built, so they go to one worker.
_SHARE_KERNELS = {
    "test_exercises",
    "test_exercise_goals",
    "test_exercise_lessons",
    "test_real_size",
}


@pytest.fixture
def nvcc():
    """Skips the test where there is none."""
    return machine.nvcc() or pytest.skip("nvcc was not found")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        quick = item.get_closest_marker("quick_for")
        if quick and not re.search(quick.args[0], item.name):
            item.add_marker(pytest.mark.slow)
        if config.pluginmanager.has_plugin("xdist"):
            file = item.path.stem
            item.add_marker(pytest.mark.xdist_group("kernels" if file in _SHARE_KERNELS else file))
