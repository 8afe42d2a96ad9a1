"""`explain --call`, for a file with no main()."""

import json
import shlex

import pytest

from simulated import explain
from warpladder._commands.explain.call.suggestion import offer_for
from warpladder._commands.explain.call.wrapper import program_for
from warpladder._sim.outline import items_in
from warpladder._system.errors import UnusableError

DOT = """\
#include "sizes.h"
__global__ void dot(const float* a, const float* b, float* total, int n) {
  const int at = blockIdx.x * kThreads + threadIdx.x;
  if (at <= n) atomicAdd(total, a[at] * b[at]);
}
extern "C" void solve(const float* a, const float* b, float* total, int n) {
  dot<<<n / kThreads + 1, kThreads>>>(a, b, total, n);
}
"""
EXTENSION = """\
#include <torch/extension.h>
#include "build/config.h"
#define CHECK(x) \\
  TORCH_CHECK(x.is_cuda(), "{")
namespace ops {
template <typename scalar_t, int BlockSize>
__global__ void __launch_bounds__(BlockSize)
gather(const scalar_t* __restrict__ from, const long long* where, scalar_t* to, size_t n) {
  const size_t at = blockIdx.x * BlockSize + threadIdx.x;  // }
  if (at < n) to[at] = from[where[at]];
  if (at == 0) printf("%g %lld\\n", to[0], where[0] / 5000);
}
}  // namespace ops
torch::Tensor forward(torch::Tensor x) {
  AT_DISPATCH_ALL_TYPES(x.scalar_type(), "", [&] { ops::gather<scalar_t, 256><<<1, 256>>>(); });
  return x;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward); }
"""


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "sizes.h").write_text("constexpr int kThreads = 256;\n")

    def save(text):
        (path := tmp_path / "my kernel.cu").write_text(text)
        return path

    return save


def offered(text):
    return shlex.split(text.strip().split("\n")[-1])


def test_a_file_is_told_what_it_defines_and_its_call_finds_the_bug_on_its_own_line(saved):
    refused = explain(path := saved(DOT))
    assert refused.returncode == 2
    assert "the kernel dot\n  the function solve\n" in refused.stderr
    assert offered(refused.stderr) == ["--call", "solve(f32[4096], f32[4096], f32[4096], 4096)"]
    outcome = explain(path, *offered(refused.stderr), "--json")
    (finding,) = json.loads(outcome.stdout)["findings"]
    assert (finding["kind"], finding["line"]) == ("out_of_bounds", 4)
    assert finding["file"].endswith("my kernel.cu")


@pytest.mark.slow
def test_a_kernel_of_a_pytorch_extension_is_launched(saved):
    call = "ops::gather<float, 256><<<16, 256>>>(f32[50*100]=2.5, i64[4096]<5000, f32[4096], 4096)"
    outcome = explain(saved(EXTENSION), "--call", call, "--json")
    assert outcome.returncode == 0, outcome.stderr
    assert "2.5 0\n" in outcome.stderr
    assert "left out: build/config.h" in json.loads(outcome.stdout)["notes"][-1]
    (kernel,) = json.loads(outcome.stdout)["kernels"]
    assert (kernel["global_load_requests"], kernel["global_store_sectors"]) == (258, 512)


@pytest.mark.slow
def test_an_extension_is_offered_a_call_and_a_wrong_call_is_blamed(saved):
    said = explain(path := saved(EXTENSION)).stderr
    assert "file not found" not in said
    assert explain(path, *offered(said)).returncode == 0
    outcome = explain(saved(DOT), "--call", "solve(f32[1], 7)")
    assert outcome.returncode == 2
    assert "--call:1" in outcome.stderr
    assert "call.cu" not in outcome.stderr


@pytest.mark.parametrize(
    ("definition", "call"),
    [
        ("void k(float4* a, int n)", "k<<<16, 256>>>((float4*)f32[16384], 4096)"),
        ("void k(const half a[], float by, bool b = true)", "k<<<16, 256>>>(f16[4096], 0.5f)"),
        ("void k(real* a, int, unsigned int)", "k<<<16, 256>>>(f64[4096], 64, 64)"),
        ("void k(void)", "k<<<16, 256>>>()"),
    ],
)
def test_a_call_is_guessed_from_the_parameters(saved, definition, call):
    path = saved(f"typedef double real;\n__global__ {definition} {{}}")
    assert offered(offer_for(path)) == ["--call", call]


def test_only_functions_outside_classes_are_listed():
    text = """
    /* void no() {} */ struct Pair { int sum() { return 1; } } pair = {};
    const int table[] = {1, 2}; auto twice = [](int x) { return 2 * x; };
    namespace a::b { namespace { static void inner(int) {} } }
    extern "C" { __global__ void outer() { if (1) {} } void declared(); }
    int Pair::other() { return '}'; }
    """
    assert [one.name for one in items_in(text) if one.name] == ["a::b::inner", "outer"]


@pytest.mark.parametrize(
    ("text", "call", "words"),
    [
        (DOT, "solve", "takes a call"),
        (DOT, "dot(f32[4], 4)", "needs a grid"),
        (DOT, "solve<<<1, 1>>>()", "is no kernel"),
        (DOT, "solve(f31[4])", "no type f31"),
        (DOT, "solve(f32[n])", "needs a size"),
        (DOT, "solve(f32[99999999999])", "more than"),
        (DOT, "solve(f32[4]=1.2.3)", "no number"),
        (EXTENSION, "forward(f32[4])", "PyTorch's types"),
    ],
)
def test_a_call_that_cannot_work_is_refused_with_its_cause(saved, text, call, words):
    with pytest.raises(UnusableError, match=words):
        program_for(saved(text), call)
