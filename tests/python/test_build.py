"""The CMake driver, on a project of a few lines, and the build's choice of toolkit."""

import shutil
import subprocess

import pytest

from warpladder._system import cmake, machine, prebuilt
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

PROJECT = """cmake_minimum_required(VERSION 3.22)
project(tiny CXX)
file(APPEND "${PROJECT_SOURCE_DIR}/configures" "${WARPLADDER_TESTS} ")
add_executable(tiny tiny.cpp)
"""


def move_to(root, monkeypatch):
    monkeypatch.setattr(cmake, "ROOT", root)
    monkeypatch.setattr(prebuilt, "ROOT", root)
    monkeypatch.setattr(cmake, "BUILD", root / "build")
    monkeypatch.setattr(cmake, "OWN_BUILD", root / "build")


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path / "a project"
    root.mkdir()
    (root / "CMakeLists.txt").write_text(PROJECT)
    (root / "tiny.cpp").write_text("int main() {}")
    move_to(root, monkeypatch)
    return root


def test_it_configures_again_only_to_add_the_tests(root):
    for tests in (False, False, True, False):
        folder = cmake.build("simulator", ["tiny"], tests=tests)
    assert (folder / "tiny").exists()
    assert (root / "configures").read_text().split() == ["OFF", "ON"]


def test_a_moved_checkout_builds_afresh(root, monkeypatch):
    cmake.configure("simulator")
    moved = root.rename(root.with_name("elsewhere"))
    move_to(moved, monkeypatch)
    assert (cmake.build("simulator", []) / "tiny").exists()


def test_a_read_only_checkout_uses_its_build_until_a_source_changes(root, monkeypatch, tmp_path):
    own = cmake.build("simulator", ["tiny"])
    monkeypatch.setattr(cmake, "BUILD", tmp_path / "cache")
    assert cmake.build("simulator", ["tiny"]) == own
    assert not (tmp_path / "cache").exists()
    (root / "CMakeLists.txt").write_text(PROJECT + "# changed")
    assert cmake.build("simulator", ["tiny"]) == tmp_path / "cache" / "simulator"


def test_a_compile_error_is_shown_with_its_line(root):
    (root / "tiny.cpp").write_text("\nint main() { return nothing; }")
    with pytest.raises(UnusableError, match=r"tiny\.cpp:2.*nothing") as error:
        cmake.build("simulator", ["tiny"])
    assert not isinstance(error.value, cmake.MissingPackageError)


def test_a_missing_library_is_named_and_looked_for_again(root):
    (root / "CMakeLists.txt").write_text(PROJECT + "find_package(nlohmann_json 99 REQUIRED CONFIG)")
    with pytest.raises(cmake.MissingPackageError, match="apt-get install nlohmann-json3-dev"):
        cmake.build("simulator", ["tiny"])
    (root / "CMakeLists.txt").write_text(PROJECT)
    assert (cmake.build("simulator", ["tiny"]) / "tiny").exists()


def test_the_peers_follow_warpladder_cub_and_go_back_without_it(root, monkeypatch):
    monkeypatch.setattr(machine, "nvcc", lambda: root / "nvcc")
    monkeypatch.chdir(root)
    for given, expected in (("headers", root.resolve() / "headers"), ("", "")):
        monkeypatch.setenv("WARPLADDER_CUB", given)
        cache = (cmake.configure("gpu") / "CMakeCache.txt").read_text()
        assert f"WARPLADDER_CUB:UNINITIALIZED={expected}\n" in cache


def test_missing_tools_are_named(root, monkeypatch):
    monkeypatch.setenv("CUDACXX", str(root / "no-nvcc"))
    with pytest.raises(cmake.MissingPackageError, match="nvcc was not found"):
        cmake.build("gpu", [])
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(cmake.MissingPackageError, match="apt-get install cmake"):
        cmake.build("simulator", [])


@pytest.mark.skipif(not (machine.nvcc() and shutil.which("ninja")), reason="needs nvcc and Ninja")
@pytest.mark.slow
def test_the_libraries_of_another_toolkit_are_not_linked(tmp_path):
    other = tmp_path / "other_toolkit"
    (other / "lib").mkdir(parents=True)
    for name in ("libcudart.so", "libcudart_static.a", "libnppc.so", "libnppist.so"):
        (other / "lib" / name).touch()
    folder = tmp_path / "build"
    options = [f"-DCMAKE_CUDA_COMPILER={machine.nvcc()}", f"-DCMAKE_PREFIX_PATH={other}"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-GNinja", *options], check=True)
    rules = (folder / "build.ninja").read_text()
    assert "cudart_static" in rules
    assert str(other) not in rules


@pytest.mark.skipif(not (machine.nvcc() and shutil.which("ninja")), reason="needs nvcc and Ninja")
@pytest.mark.slow
def test_cudaarchs_counts_in_a_folder_that_was_configured_without_it(tmp_path, monkeypatch):
    configure = ["cmake", "-S", ROOT, "-B", tmp_path, f"-DCMAKE_CUDA_COMPILER={machine.nvcc()}"]
    monkeypatch.delenv("CUDAARCHS", raising=False)
    subprocess.run([*configure, "-GNinja"], check=True)
    monkeypatch.setenv("CUDAARCHS", "80;86")
    assert "CUDA architectures: 80;86\n" in subprocess.check_output(configure, text=True)
