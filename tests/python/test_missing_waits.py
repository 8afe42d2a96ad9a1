"""Missing waits between streams, and between a stream and the host. The cases are in waits.cu."""

import json
import subprocess

import pytest

from kernels_to_check import answer_to, report
from simulated import PROGRAMS, built, case_names, explain, run_case
from warpladder._commands.exercises.report import Answer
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
    result = subprocess.run(
        [built(FILE), "total_cleared_elsewhere"], capture_output=True, text=True
    )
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


CLEAR = "cudaMemsetAsync(job.total, 0, sizeof(T), job.stream);"
LAUNCH = "0, job.stream>>>(job.input, job.count, job.total);"
OWN_STREAM = """cudaStream_t own;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  cudaEvent_t event;
  cudaEventCreate(&event);
"""
FORK = "cudaEventRecord(event, job.stream); cudaStreamWaitEvent(own, event);"
JOIN = "cudaEventRecord(event, own); cudaStreamWaitEvent(job.stream, event);"
PEEK = """T* seen;
  cudaMallocHost(&seen, sizeof(T));
  cudaMemcpyAsync(seen, job.total, sizeof(T), cudaMemcpyDeviceToHost, job.stream);
  if (*seen == 12345) printf("seen");
"""


def in_own_stream(before, after):
    launch = LAUNCH.replace("job.stream", "own")
    return answer_to("00", CLEAR, OWN_STREAM + CLEAR + before, LAUNCH, f"{launch}\n{after}")


@pytest.mark.slow
@pytest.mark.parametrize(
    "kernel",
    [
        answer_to(
            "00",
            *(CLEAR, "T zero{}; cudaMemcpy(job.total, &zero, sizeof(T), cudaMemcpyHostToDevice);"),
            *(", 0, job.stream>>>", ">>>"),
        ),
        in_own_stream(FORK, JOIN),
    ],
    ids=["default_stream", "fork_and_join"],
)
def test_an_exercise_may_use_other_streams_than_the_jobs(kernel):
    assert report("00", kernel).answer is Answer.PASSED


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "line", "words"),
    [
        (in_own_stream("", JOIN), "own>>>", "with no wait for the fill on line"),
        (in_own_stream(FORK, ""), "own>>>", "job.stream is not made to wait"),
        (answer_to("00", LAUNCH, f"{LAUNCH}\n{PEEK}"), "*seen ==", "the host reads"),
    ],
    ids=["no_fork", "no_join", "host_reads_early"],
)
def test_a_missing_wait_in_an_exercise_is_at_the_learners_line(kernel, line, words):
    (finding,) = report("00", kernel).fault.findings
    assert (finding.kind, finding.place.file) == ("missing_wait", kernel.path)
    assert line in kernel.text.split("\n")[finding.place.line - 1]
    assert words in finding.message
