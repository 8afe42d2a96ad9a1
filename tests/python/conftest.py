"""Tests that share what they have built go to one worker of pytest-xdist."""

import pytest

_SHARE_KERNELS = {"test_exercises", "test_exercise_goals"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not config.pluginmanager.has_plugin("xdist"):
        return
    for item in items:
        file = item.path.stem
        item.add_marker(pytest.mark.xdist_group("kernels" if file in _SHARE_KERNELS else file))
