"""The values in a trace, each in its own type, and the states of a chain's tiles."""

import struct
from functools import cache

import pytest

from simulated import run_case
from warpladder._commands.explain.replay.tiles import tiles_of
from warpladder._sim.values import with_values

pytestmark = pytest.mark.quick_for("atomic|chain")

TENTH = struct.unpack("f", struct.pack("f", 0.1))[0]


@cache
def traced(case):
    """For each launch, its steps that have values."""
    run = run_case("values.cu", case, trace_block=0)
    assert not run.findings
    steps = ([with_values(step) for step in launch.trace["steps"]] for launch in run.launches)
    return [[step for step in some if "values" in step] for some in steps]


@pytest.mark.parametrize(
    ("launch", "types", "values"),
    [
        (0, ["f32"], [TENTH, "-inf"]),
        (1, ["f64"], [0.1, 1e300]),
        (2, ["i32"], [-7, 7]),
        (3, ["u32"], [4_000_000_000, 1]),
        (4, ["u8"], [200, 1]),
        (5, ["i64"], [-(2**60), 1]),
        (6, ["f16"], [1.5, -0.25]),
        (7, ["bf16"], [1.5, -0.25]),
        (8, ["f16"] * 2, [[1, 2], [3, 4]]),
        (9, ["f32"] * 4, [[1, 2, 3, 4], [5, 6, 7, 8]]),
        (10, ["u8"] * 4, [[1, 2, 3, 200], [5, 6, 7, 8]]),
    ],
)
def test_a_value_keeps_its_type_through_global_and_shared_memory(launch, types, values):
    steps = traced("plain_types")[launch]
    assert [step["types"] for step in steps] == [types] * 4
    assert [step["values"] for step in steps] == [values, values, values[::-1], values[::-1]]


def test_a_struct_moves_in_pieces_and_its_padding_is_no_value():
    loads = [one for one in traced("plain_types")[11] if one["operation"] == "global_load"]
    assert [(one["types"], one["values"]) for one in loads] == [
        (["int8"], [3, 4]),
        (["f64"], [0.5, 1.5]),
    ]


@pytest.mark.parametrize(
    ("launch", "type_name", "own", "other"),
    [(0, "f64", 0.5, -2), (1, "f16", 1.5, -0.25), (2, "f32", 0.5, -2), (3, "i32", -3, 1)],
)
def test_a_shuffle_has_what_each_lane_gives_and_gets(launch, type_name, own, other):
    shuffle = next(one for one in traced("shuffles")[launch] if one["operation"] == "shuffle")
    assert (shuffle["types"], shuffle["values"][0]) == ([type_name], own)
    assert shuffle["received"][0] == other


def test_a_float_that_travels_as_an_integer_is_still_a_float():
    packing, loading = (
        [(one["types"], one["values"]) for one in some] for some in traced("reinterpreted")
    )
    assert packing[1:] == [
        (["f32", "u32"], [[2.5, 1]]),
        (["u32", "f32"], [[2, 3.5]]),
        (["f32", "u32"], [[4.5, 3]]),
        (["u64"], [5]),
    ]
    assert loading == [(["f32"] * 4, [[1.25, 3, 1.25, 3]])] * 2 + [packing[1]]


def test_an_atomic_has_what_memory_held_before_and_after_each_lane():
    ((adding, least),) = traced("atomics")
    assert (adding["types"], adding["old_values"], adding["values"]) == (
        ["f32"],
        [1, 2.5],
        [2.5, 4],
    )
    assert (least["types"], least["old_values"], least["values"]) == (["i32"], [5, 0], [0, -1])


def test_a_replay_also_keeps_the_block_that_runs_most_of_the_code():
    (launch,) = run_case("values.cu", "one_busy_block", replay_block=0).launches
    assert sorted(trace["block"][0] for trace in launch.traces) == [0, 3, 5]


def test_a_chain_has_a_tile_for_each_turn_of_a_block():
    (launch,) = run_case("values.cu", "a_chain", replay_block=0).launches
    tiles = tiles_of(launch)
    assert [block[0] for block in tiles["blocks"]] == [0, 1, 2, 0, 1, 2]
    assert [site["code"] for site in tiles["sites"]] == [
        "totals[tile] = before + 0.5F;",
        "atomicExch(&flags[tile], 1);",
    ]
    totals = [(tile, data) for _, tile, site, _, _, data in tiles["events"] if site == 0]
    assert totals == [(tile, struct.pack("<f", (tile + 1) / 2).hex()) for tile in range(6)]
    reads = {(tile, word) for _, tile, site, word, _, _ in tiles["events"] if site is None}
    assert {(tile, tiles["words"][word].partition(")")[2]) for tile, word in reads} == {
        (tile, f"[{tile - 1}]") for tile in range(1, 6)
    }


def test_a_result_or_a_flag_that_all_blocks_share_is_no_chain():
    launches = run_case("values.cu", "no_chain", replay_block=0).launches
    assert [(bool(one.traces), one.messages) for one in launches] == [(True, None)] * 2
