"""tools/missing_packages.py, in a Python that sees only made-up packages."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from warpladder._system.paths import ROOT


def missing(folder, *extras, parser="pip", **versions):
    """Of the real packages, only the one named `parser` can be imported."""
    if (spec := find_spec(parser)) is None or find_spec("pip") is None:
        pytest.skip(f"this Python lacks pip or {parser}")
    if parser != "pip" and sys.version_info < (3, 11):
        pytest.skip("this Python reads TOML only through pip")
    (folder / parser).symlink_to(Path(spec.origin).parent)
    for name, version in versions.items():
        (record := folder / f"{name}-{version}.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    command = [sys.executable, "-S", ROOT / "tools" / "missing_packages.py", *extras]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("parser", ["pip", "packaging"])
def test_versions_compare_as_pip_compares_them(tmp_path, parser):
    versions = {"jinja2": "3", "numpy": "1.24.0rc1", "matplotlib": "3.10.0.dev1+g12", "rich": "9.9"}
    said = missing(tmp_path, parser=parser, **versions).stdout.split()
    assert {text.partition(">")[0] for text in said} & {*versions, "typer"} == {
        "numpy",
        "rich",
        "typer",
    }


def test_a_pinned_version_must_match_and_a_name_may_carry_extras(tmp_path):
    said = missing(tmp_path, "lint", "cuda", clang_format="99.0", cuda_toolkit="13.0.2").stdout
    assert "clang-format==" in said
    assert "cuda-core" in said
    assert "cuda-toolkit" not in said


def test_any_build_of_opencv_will_do(tmp_path):
    said = missing(tmp_path, "apply", opencv_contrib_python="4.10.0.84").stdout
    assert "tifffile" in said
    assert "opencv" not in said


@pytest.mark.parametrize(("extras", "wanted"), [([], False), (["apply"], True), (["test"], True)])
def test_only_apply_and_the_tests_need_the_readers_of_images(tmp_path, extras, wanted):
    said = missing(tmp_path, *extras).stdout
    assert "numpy" in said
    assert ("opencv" in said, "tifffile" in said, "warpladder" in said) == (wanted, wanted, False)


def test_an_unknown_extra_is_named(tmp_path):
    done = missing(tmp_path, "stie")
    assert (done.returncode, done.stderr) == (1, "pyproject.toml has no extra named stie\n")
