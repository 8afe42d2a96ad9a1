import json

import pytest

from simulated import PROGRAMS, explain
from warpladder._system.paths import ROOT

STRIDED = """\
#include <cstdio>
__global__ void gather(const float* input, float* output) {  // [bold]\x1b[31m café
  output[threadIdx.x] = input[8 * threadIdx.x];
}
int main(int argc, char** argv) {
  float *input, *output;
  cudaMalloc(&input, 256 * sizeof(float));
  cudaMemset(input, 0, 256 * sizeof(float));
  cudaMalloc(&output, 32 * sizeof(float));
  gather<<<2, 32>>>(input, output);
  printf("done\\n");
  return argc > 1 ? atoi(argv[1]) : 0;
}
"""


@pytest.fixture
def strided(tmp_path):
    """Saved as an editor on Windows would."""
    path = tmp_path / "my káta.CU"
    path.write_text(STRIDED, "utf-8-sig", newline="\r\n")
    return path


def test_a_stage_shows_its_source_its_change_and_its_waste():
    result = explain("3")
    assert result.returncode == 0
    lines = result.stdout.split("\n")
    adding = next(at for at, line in enumerate(lines) if "+= partial[thread + stride]" in line)
    assert "^ shared load" in lines[adding + 2]
    assert "-    const unsigned slot = 2 * stride * thread;" in lines
    before, after = next(line for line in lines if line.startswith("shared wavefronts")).split()[2:]
    assert int(before.replace(",", "")) > 3 * int(after.replace(",", ""))
    assert "The largest waste is waiting" in result.stdout
    assert lines[-2] == "No findings."


@pytest.mark.parametrize(
    ("stage", "waste"),
    [
        ("00", "colliding atomics"),
        ("01", "idle lanes"),
        ("02", "bank conflicts"),
        ("07", "exchange between lanes"),
        ("08", "narrow loads"),
    ],
)
@pytest.mark.slow
def test_the_largest_waste_is_what_the_next_stage_removes(stage, waste):
    document = json.loads(explain(stage, "--json").stdout)
    assert document["largest_waste"].startswith(f"The largest waste is {waste}: ")


@pytest.mark.slow
def test_a_stage_that_calls_the_library_shows_the_librarys_lines():
    document = json.loads(explain("stages/28_two_scans/kernel.cuh", "--json").stdout)
    files = {line["file"] for kernel in document["kernels"] for line in kernel["lines"]}
    assert files and all(file.startswith("common/include/warpladder/") for file in files)


@pytest.mark.slow
def test_a_stages_file_is_shown_beside_the_stage_that_it_builds_on():
    document = json.loads(explain("stages/10_single_pass/kernel.cuh", "--json").stdout)
    assert document["builds_on"]["stage"] == "09_vector_loads"


@pytest.mark.slow
def test_a_replay_does_not_tell_where_its_maker_keeps_the_course(tmp_path):
    assert explain("03", "--html", "page.html", cwd=tmp_path).returncode == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '"stages/03_sequential_addressing/kernel.cuh"' in page
    assert str(ROOT) not in page


def test_a_program_runs_with_its_own_output_and_its_text_stays_text(strided):
    result = explain(strided.name, cwd=strided.parent)
    assert result.returncode == 0
    assert result.stdout.startswith("done\nmy káta.CU\n  gather<<<2, 32>>>\n")
    assert "// [bold]?[31m café" in result.stdout
    assert "uncoalesced access: line 3 moves 72 sectors where 16" in result.stdout


def test_json_stands_alone_and_a_failing_program_fails(strided, tmp_path):
    trace = tmp_path / "trace.json"
    result = explain(strided, "--json", "--trace", trace, "--block", 1, "--", 7)
    assert (result.returncode, result.stderr) == (1, "done\n")
    document = json.loads(result.stdout)
    (kernel,) = document["kernels"]
    assert (kernel["name"], kernel["grid"]) == ("gather", [2, 1, 1])
    assert (kernel["global_load_requests"], kernel["global_load_sectors"]) == (2, 64)
    assert kernel["shared_load_wavefronts"] == 0
    assert document["failure"] == "The program exited with status 7."

    (launch,) = json.loads(trace.read_text())["launches"]
    assert [step["operation"] for step in launch["steps"]] == ["global_load", "global_store"]
    assert launch["steps"][0]["file"] == str(strided)


@pytest.mark.slow
def test_a_program_of_several_files_with_its_own_headers_and_macros(tmp_path):
    files = {
        "my headers/size.h": "#define SIZE (WARPS * 32)\nvoid fill(int* data);\n",
        "toolkit/cuda_runtime.h": "#error the real one must not be read\n",
        "kernel.cu": "#include <size.h>\n__device__ int twice(int value);\n"
        "__global__ void set(int* data) { data[threadIdx.x] = twice(threadIdx.x); }\n"
        "void fill(int* data) { set<<<1, SIZE>>>(data); }\n",
        "twice.cu": "__device__ int twice(int value) { return 2 * value; }\n",
        "say.c": '#include <stdio.h>\nvoid say(int new, char* it) { printf("%d %s\\n", new, it); }',
        "main.cpp": '#include <cuda_runtime.h>\n#include "size.h"\n'
        'extern "C" void say(int, char*);\n'
        "int main(int, char** argv) {\n  int* data;\n  cudaMallocManaged(&data, 4 * SIZE);\n"
        "  fill(data);\n  cudaDeviceSynchronize();\n  say(data[SIZE - 1], argv[1]);\n}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    flags = ["-I", "my headers", "-Itoolkit", "-DWARPS=3", "-lm", "-lcublas", "--json"]
    result = explain(*list(files)[2:], *flags, "--", "input.cu", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "190 input.cu\n")
    assert json.loads(result.stdout)["totals"]["global_store_requests"] == 3


@pytest.mark.slow
def test_a_helper_header_is_found_through_cpath(tmp_path, monkeypatch):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "helper_own.h").write_text("inline __device__ int one() { return 1; }")
    kernel = '__global__ void say() { printf("%d", one()); }'
    (tmp_path / "main.cu").write_text(
        f"#include <cstdio>\n#include <helper_own.h>\n{kernel}\nint main() {{ say<<<1, 2>>>(); }}"
    )
    monkeypatch.setenv("CPATH", str(tmp_path / "helpers"))
    result = explain(tmp_path / "main.cu", "--json")
    assert (result.returncode, result.stderr) == (0, "11")


@pytest.mark.slow
def test_a_launch_through_a_pointer_has_its_kernels_name_and_rereading_is_named():
    result = explain(PROGRAMS / "course_subset.cu", "product_through_a_table", "--json")
    document = json.loads(result.stdout)
    assert [one["name"] for one in document["kernels"]] == ["clear<int>", "multiply"]
    assert document["largest_waste"].startswith("The largest waste is re-reading: ")
    assert document["largest_waste"].endswith("Each element is loaded 32 times on average.")


def test_a_finding_has_its_place_its_threads_and_a_cure():
    result = explain("memory_faults.cu", "missing_barrier", cwd=PROGRAMS)
    assert result.returncode == 1
    report = result.stdout[result.stdout.index(": shared race") :]
    assert "staged[63 - threadIdx.x]" in report
    assert "of another warp writes it at line" in report
    assert "Usual cure: Put a __syncthreads()" in report


@pytest.mark.slow
def test_host_code_that_runs_on_is_stopped():
    result = explain(PROGRAMS / "control_faults.cu", "slow_host", "--time-limit", 1, "--json")
    document = json.loads(result.stdout)
    assert result.returncode == 1
    assert [finding["kind"] for finding in document["findings"]] == ["too_long"]
    assert "time limit of 1 s" in document["failure"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["99"], "there is no stage '99'"),
        (["absent.cu"], "cannot read absent.cu"),
        (["pyproject.toml"], "neither a stage nor a .cu file"),
        (["03", "04"], "takes one stage"),
        (["00", "--trace", "mine.cu"], "must end in .json"),
        (["00", "--html", "mine.cu"], "must end in .html"),
        (["00", "-DN=1"], "for a program with its own main"),
        ([PROGRAMS / "counts.cu", "-I", "absent"], "-I absent: there is no such folder"),
        ([PROGRAMS / "counts.cu", "-D", "1 2"], "-D takes NAME or NAME=VALUE"),
        (["00", "-lm"], "for a program with its own main"),
        ([PROGRAMS / "counts.cu", "absent.cpp"], "cannot read absent.cpp"),
        (["00", "--trace", "absent/trace.json"], "cannot write"),
        (["00", "--trace", "trace.json", "--block", 10**6], "no launch has a block 1000000"),
        ([PROGRAMS / "control_faults.cu", "heap_in_kernel"], "calls malloc or new in a kernel"),
    ],
)
@pytest.mark.slow
def test_unusable_input_gets_one_message(arguments, words):
    result = explain(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert result.stderr.count("\n") == 1
