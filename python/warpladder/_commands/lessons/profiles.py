"""Regions that show Nsight Compute's figures, alone or beside the simulator's counts."""

from collections.abc import Mapping
from dataclasses import dataclass

from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import Stage
from warpladder._commands.lessons.measured import measured
from warpladder._commands.lessons.page import Page, table
from warpladder._results import sides_of
from warpladder._sim.report import totals
from warpladder._system.errors import UnusableError
from warpladder._views.wording import size_text


@dataclass(frozen=True)
class Counter:
    label: str
    metric: str
    form: str = "{:.0f}%"
    unit: float = 1


def _stall(label: str, reason: str) -> Counter:
    metric = f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"
    return Counter(f"cycles waiting {label}", metric, "{:.1f}")


def _millions(label: str, metric: str) -> Counter:
    return Counter(f"{label}, millions", f"{metric}.sum", "{:,.1f}", 1e6)


_OF_ELAPSED, _OF_ACTIVE = "avg.pct_of_peak_sustained_elapsed", "avg.pct_of_peak_sustained_active"
COUNTERS = {
    "time": Counter("time, µs", "gpu__time_duration.sum", "{:,.0f}", 1e3),
    "memory": Counter("global memory busy", f"dram__throughput.{_OF_ELAPSED}"),
    "l2": Counter("L2 busy", f"lts__throughput.{_OF_ELAPSED}"),
    "l1": Counter("L1 and shared memory busy", f"l1tex__throughput.{_OF_ELAPSED}"),
    "issue": Counter("cycles that issue an instruction", f"smsp__issue_active.{_OF_ACTIVE}"),
    "occupancy": Counter("occupancy", f"sm__warps_active.{_OF_ACTIVE}"),
    "l1_hits": Counter("sectors found in L1", "l1tex__t_sector_hit_rate.pct"),
    "l2_hits": Counter("sectors found in L2", "lts__t_sector_hit_rate.pct"),
    "instructions": _millions("warp instructions", "smsp__inst_executed"),
    "read": _millions("bytes read from memory", "dram__bytes_read"),
    "written": _millions("bytes written to memory", "dram__bytes_write"),
    "lanes": Counter(
        "active lanes per instruction",
        "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio",
        "{:.1f}",
    ),
    "stall_global": _stall("for a global load", "long_scoreboard"),
    "stall_shared": _stall("for a shared load or a shuffle", "short_scoreboard"),
    "stall_barrier": _stall("at a barrier", "barrier"),
    "stall_turn": _stall("for a turn to issue", "not_selected"),
    "stall_shared_queue": _stall("for room in the shared queue", "mio_throttle"),
    "stall_global_queue": _stall("for room in the global queue", "lg_throttle"),
}
METRICS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
}
"""Nsight Compute's names for what the simulator counts too."""
_SIMULATED = {name: METRICS[name] for name in METRICS if not name.startswith("global_store")}


def _profile_of(stage: Stage) -> Mapping[str, float]:
    if stage.name not in measured().profiles:
        raise UnusableError(f"{stage.name} is not profiled; see tools/measure_for_lessons.py")
    return measured().profiles[stage.name]


def profile(page: Page, *names: str, stages: str = "") -> str:
    if unknown := set(names) - COUNTERS.keys():
        raise UnusableError(
            f"there is no counter {min(unknown)!r}; there are {', '.join(COUNTERS)}"
        )
    chosen = page.stages(stages.split(",") if stages else [])
    profiles = list(map(_profile_of, chosen))
    rows = [
        [
            counter.label,
            *(counter.form.format(one[counter.metric] / counter.unit) for one in profiles),
        ]
        for counter in map(COUNTERS.__getitem__, names)
    ]
    problem = find_problem(chosen[0].problem)
    subject = f"{problem.main_type}, size {size_text(problem.headline)}"
    facts = f" with Nsight Compute: {subject}, each stage's longest launch"
    return table(["", *(f"stage {one.number}" for one in chosen)], rows) + measured().caption(facts)


def profile_and_counts(page: Page, *stages: str) -> str:
    """For stages of the sum. The two ran on different sizes, so both are per 1,024 elements."""
    rows, profiled_elements = [], int(find_problem("sum").headline)
    for stage in page.stages(stages):
        if stage.problem != "sum":
            raise UnusableError(f"{stage.name} is no stage of the sum")
        (elements,) = sides_of(page.simulation.outcome(stage).shape)
        counted, profiled = totals([page.simulation.main_launch(stage)]), _profile_of(stage)
        simulator = (counted[name] / elements for name in _SIMULATED)
        gpu = (profiled[metric] / profiled_elements for metric in _SIMULATED.values())
        for source, counts in (("simulator", simulator), ("GPU", gpu)):
            rows.append([f"{stage.number}, {source}", *(f"{1024 * one:.1f}" for one in counts)])
    header = ["stage", *(name.replace("_", " ") for name in _SIMULATED)]
    facts = " and counted in the simulator: the first launch, for each 1,024 elements"
    return table(header, rows) + measured().caption(facts)
