"""Missing waits between streams, and between a stream and the host. The cases are in waits.cu."""

import json
import subprocess

import pytest

from simulated import PROGRAMS, built, case_names, explain, run_case
from warpladder._sim.report import Place

FILE = PROGRAMS / "waits.cu"


def marked(case):
    """The places of the case's lines that end in `// first` and `// second`."""
    lines = FILE.read_text().split("\n")
    start = lines.index(f"CASE({case}) {{")
    numbered = enumerate(lines[start : lines.index("}", start)], start + 1)
    return {line.rpartition("// ")[2]: Place(FILE, at) for at, line in numbered if "// " in line}


def tried(case):
    result = run_case(FILE.name, case, sampling=True)
    assert result.status == 0
    return result.findings


def at_its_level(case):
    return pytest.param(case, marks=[pytest.mark.slow] * case.startswith("large_"))


CASES = case_names(FILE.name)


@pytest.mark.parametrize("case", [at_its_level(case) for case in CASES if marked(case)])
def test_a_missing_wait_is_found_once_with_both_its_lines(case):
    found = [(one.kind, one.other, one.place) for one in tried(case)]
    assert found == [("missing_wait", marked(case)["first"], marked(case)["second"])]


@pytest.mark.parametrize("case", [at_its_level(case) for case in CASES])
def test_right_and_cured_code_gives_no_finding(case, monkeypatch):
    monkeypatch.setenv("CURED", "1")
    assert tried(case) == []


@pytest.mark.parametrize(
    ("case", "message", "cure"),
    [
        ("two_kernels", "this launch of add_up reads byte 0 of", "cudaStreamWaitEvent"),
        ("plain_copy_beside_a_stream", "in the default stream reads byte 28", "non-blocking"),
        ("chunks_share_a_byte", "this fill writes byte 101 of", "one stream"),
        ("upload_still_on_its_way", "which writes it in the default stream", "may return before"),
        ("managed_variable", "`managed_total`", "cudaDeviceSynchronize"),
        ("only_one_stream_waited_for", "the host reads byte 796 of", "cudaStreamSynchronize"),
        ("source_reused", "the host writes byte 0 of", "Before you reuse"),
    ],
)
def test_the_finding_says_what_happened_and_what_to_do(case, message, cure):
    (finding,) = tried(case)
    assert message in finding.message
    assert cure in finding.cure


def test_with_no_report_to_read_it_is_printed_and_fails_the_next_wait():
    result = subprocess.run([built(FILE), "total_cleared_elsewhere"], capture_output=True, text=True)
    assert "missing_wait" in result.stderr
    assert result.returncode == 3


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".cpp", ".c"])
def test_host_code_is_watched_in_a_file_that_never_names_cuda(tmp_path, suffix):
    (tmp_path / "memory.h").write_text("#define SHARE(x) cudaMallocManaged(&x, 4)\n")
    (tmp_path / "main.cu").write_text(
        '#include "memory.h"\nextern "C" int look(int*);\n'
        "__global__ void set(int* x) { *x = 1; }\n"
        "int main() { int* x; SHARE(x); set<<<1, 1>>>(x); return look(x) - 1; }\n"
    )
    linkage = 'extern "C" ' * (suffix == ".cpp")
    (tmp_path / f"look{suffix}").write_text(f"{linkage}int look(int* x) {{\n  return *x;\n}}\n")
    result = explain("main.cu", f"look{suffix}", "--json", cwd=tmp_path)
    (finding,) = json.loads(result.stdout)["findings"]
    assert result.returncode == 1
    assert finding["file"].endswith(f"look{suffix}")
    assert (finding["kind"], finding["line"], finding["other"]["line"]) == ("missing_wait", 2, 4)


@pytest.mark.slow
def test_a_default_stream_for_each_thread_waits_for_no_other(tmp_path):
    (tmp_path / "main.cu").write_text(
        "__device__ int total;\n__global__ void add() { ++total; }\n"
        "int main() { cudaStream_t s; cudaStreamCreate(&s); add<<<1, 1, 0, s>>>();\n"
        "  add<<<1, 1>>>(); }\n"
    )
    assert explain(tmp_path / "main.cu").returncode == 0
    result = explain(tmp_path / "main.cu", "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM")
    assert result.returncode == 1
    assert "main.cu:4: missing wait" in result.stdout
