"""Synthetic results and counts. The figures are invented, and round enough to check by hand."""

import json

from warpladder._results import Results, parse_row
from warpladder._results.model import PORTRAIT
from warpladder._results.portrait import PROBES

GPU = "Example GPU 16GB"
CONTEXT = {
    "format_version": "1",
    "gpu": GPU,
    "l2_bytes": str(4 * 2**20),
    "driver": "580.1",
    "toolkit": "13.0",
    "cub_version": "3.0.1",
    "cache": "cold",
    "date": "2026-01-02T03:04:05+00:00",
}
QUICK_SIZES = (2**10, 2**16, 1_000_003, 2**22, 2**24, 2**28)
GIGABYTES_PER_S = {
    "00_atomic_add": 2,
    "01_interleaved_divergent": 100,
    "02_interleaved_strided": 200,
    "03_sequential_addressing": 250,
    "04_first_add_on_load": 400,
    "05_unroll_last_warp": 500,
    "06_templated_block_size": 502,
    "07_warp_shuffle": 450,
    "08_grid_stride": 800,
    "09_vector_loads": 900,
    "10_single_pass": 990,
    "cpu": 4,
    "cub": 900,
    "limit": 1000,
    "thrust": 850,
}
STAGES = [variant for variant in GIGABYTES_PER_S if variant[0].isdigit()]


CARD = {
    "sms": "10",
    "rated_clock_hz": str(2 * 10**9),
    "threads_per_sm": "1024",
    "blocks_per_sm": "16",
    "registers_per_sm": "65536",
    "shared_bytes_per_sm": "65536",
    "reserved_shared_bytes": "0",
}
"""What a portrait adds to the context."""
LAUNCH_NS = 3000
NS_OF_AN_OPERATION = {
    "block_start/u32": {256: 0.5},
    "block_turnover/u32": {256: 150},
    "barrier_latency/u32": {32: 10, 256: 20, 1024: 40},
    "barrier_rate/u32": {256: 0.1},
    "hand_over/u32": {1: 300},
    "multiply_add_rate/f32": {1: 0.0125},
    "shared_load/u32": {1: 0.05, 4: 0.2, 32: 1.6},
    "scattered_load/u32": {2**14: 0.01, 2**22: 0.05, 2**29: 0.25},
    "scattered_store/u32": {2**14: 0.2, 2**22: 0.1, 2**29: 0.5},
    "atomic/u32": {4: 1, 2**20: 0.02, 2**29: 0.1},
    "atomic/f32": {4: 2, 2**20: 0.02, 2**29: 0.1},
    "latency/u32": {2**14: 20, 2**20: 150, 2**29: 400},
    "read/u32": {2**14: 0.0001, 2**20: 0.0005, 2**29: 0.001},
    "in_flight/u32": {2**11: 0.008, 2**14: 0.002, 2**17: 0.001},
}
"""By probe and setting. Any other probe has the setting 1, and takes 1 ns."""


def name(variant, shape, element_type="f32"):
    return f"sum/{variant}/{element_type}/{shape}/iterations:101/repeats:1/manual_time"


def timed(variant, count, gigabytes_per_s=100, element_type="f32", **fields):
    median = 4 * count / gigabytes_per_s / 1e9
    return {
        "name": name(variant, count, element_type),
        "run_type": "iteration",
        "real_time": median * 1e6,
        "cpu_time": median * 1e6,
        "time_unit": "us",
        "median_s": median,
        "p10_s": median * 0.99,
        "p90_s": median * 1.01,
        "bytes": 4.0 * count,
        "scratch_bytes": 4096.0,
        "noisy": 0.0,
        "throttled": 0.0,
        **fields,
    }


def failed(variant, count, message="wrong before timing", element_type="f32"):
    return {
        "name": name(variant, count, element_type),
        "run_type": "iteration",
        "error_occurred": True,
        "error_message": message,
        "real_time": 0.0,
        "cpu_time": 0.0,
        "time_unit": "us",
    }


def run(sizes=QUICK_SIZES, types=("f32",), variants=tuple(GIGABYTES_PER_S)):
    """Rows in the benchmark's order, with stage 00 capped as it is there."""
    return [
        failed(variant, count, "skipped: over the cap", element_type)
        if variant == "00_atomic_add" and count > 2**24
        else timed(variant, count, GIGABYTES_PER_S[variant], element_type)
        for element_type in types
        for count in sizes
        for variant in variants
    ]


def probe(which, setting, total_ns, operations=1, **fields):
    times = dict.fromkeys(("median_s", "p10_s", "p90_s"), total_ns / 1e9)
    own = {"name": f"{PORTRAIT}/{which}/{setting}", "bytes": 0, "operations": operations}
    return timed("", 1) | times | own | fields


def portrait(changes=()):
    """Its rows, for a file with CARD. `changes` replaces whole probes of NS_OF_AN_OPERATION."""
    costs = {one: {1: 1} for one in PROBES if one != "launch/u32"}
    costs |= NS_OF_AN_OPERATION | dict(changes)
    return [
        probe("launch/u32", 1, LAUNCH_NS),
        probe("launch/u32", 33, 33 * LAUNCH_NS / 2, 33),
        *(
            probe(which, setting, LAUNCH_NS + 10**9 * ns, 10**9)
            for which, curve in costs.items()
            for setting, ns in curve.items()
        ),
    ]


def results(rows=None, **context):
    context = {**CONTEXT, **context}
    parsed = list(map(parse_row, run() if rows is None else rows))
    cases = tuple(row for row in parsed if row.problem != PORTRAIT)
    probes = tuple(row for row in parsed if row.problem == PORTRAIT)
    return Results(context["gpu"], context, cases, probes)


def write(folder, rows=None, **context):
    path = folder / "results.json"
    document = {"context": {**CONTEXT, **context}, "benchmarks": run() if rows is None else rows}
    path.write_text(json.dumps(document))
    return path


def counts():
    return {
        stage: {
            "launches": 3 if 0 < step < 10 else 1,
            "global_load_requests": 4096 if step < 9 else 1024,
            "global_load_sectors": 16384,
            "shared_requests": step and 120_000 // step**2,
            "shared_wavefronts": step and 240_000 // step**2,
            "shared_lanes_per_request": step and 10.5 + step,
            "divergent_branches": step and 24_000 // step**3,
            "barriers": step and 4600 // step,
            "shuffles": 20_000 // (step - 6) if step > 6 else 0,
            "atomics": {0: 131_072, 10: 32}.get(step, 0),
        }
        for step, stage in enumerate(STAGES)
    }
