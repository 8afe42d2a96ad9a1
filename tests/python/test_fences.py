"""Every fence and memory order in the stages and the library is needed, or it says here why not."""

import re

import pytest

from kernels_to_check import answer_to, library_call, prepare, report
from warpladder._commands.exercises.report import Answer
from warpladder._system.paths import LIBRARY, STAGES

pytestmark = pytest.mark.slow

HAND_OVER = ["10", "32", "34"]
# These hand over what atomics have added up, and two atomics never race. So their order is tested
# with the last block's exchange made plain, which is right only if all the others come before it.
HAND_OVER_ATOMICS = ["11", "37"]
PLAIN_EXCHANGE = """template <typename T> __device__ T plain_exchange(T* at, T value) {
  const T before = *at;
  *at = value;
  return before;
}
#define atomicExch plain_exchange"""
LOOK_BACK = ["25", "27", "29", "83"]
PLAIN_REF = """namespace cuda { template <typename T, thread_scope> struct plain_ref {
  T* at; plain_ref(T& object) : at(&object) {}
  T load(memory_order) const { return *at; }
  void store(T value, memory_order) const { *at = value; }
  T fetch_add(T value, memory_order order) const {
    return atomic_ref<T>(*at).fetch_add(value, order);
  }
}; }
#define atomic_ref plain_ref"""


def in_library(number, change):
    """The library's call for that exercise, with a macro that changes its headers."""
    start = "#include <warpladder/"
    return library_call(
        number, start, f"#include <atomic>\n#include <cuda/atomic>\n{change}\n{start}"
    )


def with_order(number, order):
    """The hand-over's one statement of PTX becomes the same atomic with that order."""
    exchange = PLAIN_EXCHANGE * (number in HAND_OVER_ATOMICS)
    weaker = f"""#include <warpladder/warp_reduce.cuh>
#define asm
#define volatile(...) before = cuda::atomic_ref<unsigned, cuda::thread_scope_device>(count) \\
    .fetch_add(1, cuda::memory_order_{order})
#include <warpladder/detail/blocks/hand_over.cuh>
#undef volatile
#undef asm"""
    return in_library(number, f"{weaker}\n{exchange}")


WEAKENED = {
    **{
        f"{number}-only_{order}": (number, with_order(number, order))
        for number in HAND_OVER + HAND_OVER_ATOMICS
        for order in ("acquire", "release")
    },
    **{f"{number}-plain_words": (number, in_library(number, PLAIN_REF)) for number in LOOK_BACK},
    "25-block_scope": ("25", in_library("25", "#define thread_scope_device thread_scope_block")),
    "10-answer_no_fence": ("10", answer_to("10", "__threadfence();  //", "//")),
    "10-answer_block_fence": (
        "10",
        answer_to("10", "__threadfence();  //", "__threadfence_block();  //"),
    ),
    **{
        f"{number}-answer_not_volatile": (number, answer_to(number, "volatile ", ""))
        for number in ("18", "25", "27", "29", "37")
    },
}


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


@pytest.mark.parametrize(("number", "kernel"), WEAKENED.values(), ids=WEAKENED)
def test_weakening_it_gives_a_race(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.FINDING, result.fault
    assert {finding.kind for finding in result.fault.findings} == {"global_race"}


@pytest.mark.parametrize(
    ("number", "kernel"), [("10", answer_to("10", "    __threadfence();\n  }", "  }"))]
)
def test_the_fence_after_the_count_is_spare_because_the_sums_are_volatile(number, kernel):
    """No cache holds a volatile sum. NVIDIA's guide leaves this fence out too."""
    assert report(number, kernel).answer is Answer.PASSED


@pytest.mark.parametrize(
    ("number", "kernel"), [(number, with_order(number, "acq_rel")) for number in HAND_OVER_ATOMICS]
)
def test_a_plain_exchange_is_no_race_under_the_full_order(number, kernel):
    assert report(number, kernel).fault is None


def test_no_fence_or_order_is_left_untried():
    """A relaxed order can only be weakened to a plain access."""
    orders = re.compile(r"__threadfence\w*|memory_order_\w+|\batom\.[\w.]+")
    found = {
        (path.parent.name, path.name): orders.findall(text)
        for folder in (LIBRARY, STAGES)
        for path in folder.rglob("*.cuh")
        if orders.search(text := path.read_text())
    }
    assert found == {
        ("blocks", "hand_over.cuh"): ["atom.add.acq_rel.gpu.u32"],
        ("blocks", "look_back.cuh"): ["memory_order_relaxed"] * 2,
        ("kernels", "sort_sweep.cuh"): ["memory_order_relaxed"] * 2,
        ("10_single_pass", "kernel.cuh"): ["__threadfence"] * 2,
    }
