"""The package's groups, which follow the way that data flows."""

import re

import pytest

from warpladder._system.paths import PACKAGE

GROUPS = [
    "_system",
    "_catalog",
    "_sim",
    "_assignments",
    "_arrays",
    "_results",
    "_machine_code",
    "_estimate",
    "_bench",
    "_views",
    "_commands",
    "_cli",
]


def test_every_package_is_a_group():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(GROUPS)


@pytest.mark.parametrize("group", GROUPS)
def test_a_group_imports_none_that_comes_after_it(group):
    texts = (path.read_text("utf-8") for path in (PACKAGE / group).rglob("*.py"))
    used = {name for text in texts for name in re.findall(r"from warpladder\.(\w+)", text)}
    assert used <= set(GROUPS[: GROUPS.index(group) + 1])
