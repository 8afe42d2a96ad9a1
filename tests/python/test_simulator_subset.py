import subprocess

import pytest

from simulated import case_names, run_case, toolchain
from warpladder._sim.program import Recipe
from warpladder._sim.report import totals
from warpladder._system.errors import UnusableError

FILES = [f"{part}_subset.cu" for part in ("device", "half", "host", "cluster", "course")]


@pytest.mark.parametrize(("file", "case"), [(f, case) for f in FILES for case in case_names(f)])
def test_a_correct_program_gets_its_values_and_no_finding_in_any_block_order(file, case):
    for order in ("forward", "reverse", "shuffled"):
        result = run_case(file, case, order=order)
        assert (result.findings, result.status) == ([], 0), order


def in_kernel(statement, header=""):
    return f"{header}\n__global__ void kernel(int* data) {{\n{statement}\n}}\nint main() {{}}\n"


PTX = "#include <cuda/ptx>"


@pytest.mark.parametrize(
    ("text", "line", "construct"),
    [
        (in_kernel("cub::WarpReduce<int> sum;", "#include <cub/cub.cuh>"), 3, "`cub`"),
        (in_kernel("thrust::sort(data, data);", "#include <thrust/sort.h>"), 3, "`thrust`"),
        (in_kernel("__nv_fp8_e4m3 x;", '#include "cuda_fp8.h"'), 3, "`__nv_fp8_e4m3`"),
        (in_kernel("cublasCreate(nullptr);", "#include <cublas_v2.h>"), 3, "`cublasCreate`"),
        (in_kernel("half2 z = __hcmadd(z, z, z);", "#include <cuda_fp16.h>"), 3, "`__hcmadd`"),
        (in_kernel("curandState state;", "#include <curand_kernel.h>"), 3, "`curandState`"),
        (in_kernel("CUtensorMap map;", "#include <cuda.h>"), 3, "`CUtensorMap`"),
        (in_kernel("cuda::ptx::cp_async_bulk_tensor();", PTX), 3, "`cp_async_bulk_tensor`"),
        (in_kernel("cuda::latch<> ready;", "#include <cuda/latch>"), 1, "<cuda/latch>"),
        (in_kernel('asm volatile("mov.u32 %0, %%laneid;" : "=r"(*data));'), 3, "inline PTX"),
        (in_kernel("*data = clock64();"), 3, "`clock64`"),
        (in_kernel("*data = __shfl_down(1, 1);"), 3, "`__shfl_down`"),
        (in_kernel("*data = tex2D<int>(0, 1, 1);"), 3, "`tex2D`"),
        ("int main() {\ncudaGraph_t graph;\n}\n", 2, "`cudaGraph_t`"),
    ],
)
@pytest.mark.slow
def test_a_construct_outside_the_subset_is_named(tmp_path, text, line, construct):
    source = tmp_path / "outside.cu"
    source.write_text(text)
    with pytest.raises(UnusableError, match="outside the simulator's subset") as refusal:
        toolchain().build(source, tmp_path)
    assert f"outside.cu:{line}: " in str(refusal.value)
    assert construct in str(refusal.value)


@pytest.mark.parametrize("name", ["main.cu", "main.cpp"])
@pytest.mark.slow
def test_a_call_into_an_installed_toolkit_is_named_too(tmp_path, monkeypatch, name):
    for folder in ("toolkit", "helpers"):
        (tmp_path / folder).mkdir()
    (tmp_path / "toolkit" / "cuda_runtime.h").touch()
    (tmp_path / "toolkit" / "cufft.h").write_text("int cufftDestroy(int);\n")
    (tmp_path / "helpers" / "cuda_helpers.h").write_text("inline int seven() { return 7; }\n")
    monkeypatch.setenv("CPATH", f"{tmp_path}/toolkit:{tmp_path}/helpers")
    main, other = tmp_path / name, tmp_path / "other.cu"
    other.write_text("__global__ void kernel() {}\n")
    headers = "#include <cufft.h>\n#include <cuda_helpers.h>\n"

    main.write_text(f"{headers}int main() {{ return cufftDestroy(0); }}\n")
    with pytest.raises(UnusableError, match=f"{name}:3: `cufftDestroy` is outside"):
        toolchain().build_all(Recipe([main, other]), tmp_path)

    main.write_text(f"{headers}int main() {{ return seven(); }}\n")
    assert subprocess.call(toolchain().build_all(Recipe([main, other]), tmp_path).program) == 7


def test_ptx_for_newer_gpus_gives_way_to_the_plain_code_beside_it(tmp_path):
    guarded = '#if __CUDA_ARCH__ >= 800\nasm volatile("trap;");\n#else\n*data = 1;\n#endif'
    (tmp_path / "guarded.cu").write_text(in_kernel(guarded))
    assert toolchain().build(tmp_path / "guarded.cu", tmp_path).is_file()


def test_another_blocks_shared_memory_has_its_own_banks_and_is_traced_by_rank():
    result = run_case("cluster_subset.cu", "atomics_reach_dynamic_shared_memory", trace_block=1)
    (launch,) = result.launches
    counts = totals([launch])
    assert (launch.name, launch.cluster) == ("count_across", (4, 1, 1))
    assert (counts["shared_atomic_requests"], counts["shared_atomic_wavefronts"]) == (4, 16)
    assert (counts["atomics"], counts["atomic_collisions"], counts["barriers"]) == (128, 0, 8)
    (step,) = (one for one in launch.trace["steps"] if one["operation"] == "atomic")
    assert (step["ranks"][:5], step["offsets"][:5]) == ([0, None, 2, 3, 0], [0, 0, 0, 0, 4])


def test_the_headers_of_libraries_that_are_not_used_do_no_harm(tmp_path):
    names = ["cublas_v2.h", "curand_kernel.h", "thrust/device_vector.h", "cub/cub.cuh", "mma.h"]
    check = "inline bool fine(cublasStatus_t status) { return status == CUBLAS_STATUS_SUCCESS; }"
    (tmp_path / "common.h").write_text("".join(f"#include <{one}>\n" for one in names) + check)
    main = "using namespace nvcuda;\nint main() { return std::vector<int>(7).size(); }"
    (tmp_path / "main.cu").write_text(f'#include "common.h"\n{main}\n')
    assert subprocess.call(toolchain().build(tmp_path / "main.cu", tmp_path)) == 7


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (in_kernel("__syncthreads();\ndata[0] = 1"), r"(?s)does not compile.*broken\.cu:4"),
        (in_kernel("atomicAdd(data, 1, 2);"), r"(?s)does not compile.*no matching function"),
        (in_kernel("__half x = __float2half(1);"), "__half needs #include <cuda_fp16.h>"),
        (in_kernel("nv_bfloat162 x;", "#include <cuda_fp16.h>"), "needs #include <cuda_bf16.h>"),
        (in_kernel("*data = half(1) + 1.0f;", "#include <cuda_fp16.h>"), "'\\+' is ambiguous"),
        ("int main() { kernel<<<1, 1>>(); }", r"broken\.cu:1: `<<<` has no `>>>\(`"),
        ("__global__ void kernel() {}", "has no main"),
        ('#include "helper_cuda.h"', "(?s)'helper_cuda.h' file not found.*with -I"),
        ("void helper();\nint main() { helper(); }", r"uses helper\(\) without defining it"),
    ],
)
def test_an_ordinary_mistake_is_not_blamed_on_the_subset(tmp_path, text, words):
    source = tmp_path / "broken.cu"
    source.write_text(text)
    with pytest.raises(UnusableError, match=words):
        toolchain().build(source, tmp_path)
