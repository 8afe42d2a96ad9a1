import math

import pytest

import sample_results as sample
from test_charts import assert_labels_are_clear, words_in
from warpladder._results.ladder import ladder_for, ladders, special_ladders
from warpladder._views.charts import aspects, coalescing, draw, draw_coalescing, inputs, mixes, page
from warpladder._views.results_table import markdown

SHAPES = ("12500000x2", "1048576x24", "4999x5001", "5000x5000", "2x12500000", "16384x16384")
ROW_SCAN = {"20_thread_per_row": 300, "24_warp_per_row": 800, "library": 900, "limit": 1000}


def row(problem, variant, shape, gigabytes_per_s):
    timed = sample.timed(variant, 25_000_000, gigabytes_per_s)
    return {**timed, "name": f"{problem}/{variant}/f32/{shape}"}


def scans():
    rows = [
        row("row_scan", *pair[:1], shape, pair[1]) for pair in ROW_SCAN.items() for shape in SHAPES
    ]
    return sample.results([*rows, row("column_scan", "26_thread_per_column", "5000x5000", 100)])


def searches():
    speeds = {"": 200, "/no_hit": 100, "/hit_at_ends": 10_000}
    rows = [
        row("threshold", "37_early_exit", f"1024{name}", speed) for name, speed in speeds.items()
    ]
    return sample.results([*rows, row("threshold", "cub", "1024/no_hit", 90)])


def source(results, ladder):
    return page.source_of(results, ladder, recorded=False)


def test_a_matrix_ladder_leads_with_the_usual_shape_and_the_library():
    ladder = ladder_for(scans(), "row_scan", "f32")
    assert (ladder.shape, ladder.top) == ("5000x5000", "library")


def test_matrices_are_drawn_by_shape_and_not_by_size(tmp_path):
    names = {path.name.split("f32_")[-1] for path in draw(scans(), tmp_path) if "row_" in path.name}
    assert "aspects.svg" in names
    assert "sizes.svg" not in names
    words = words_in(tmp_path / "example-gpu-16gb_row_scan_f32_aspects.svg")
    assert "Library keeps 90% of the limit or more at every shape" in words
    assert "16384" not in words, "a larger matrix differs in more than its shape"


def test_a_share_that_is_promised_at_every_shape_is_rounded_down():
    speeds = {"library": 996, "limit": 1000}
    rows = [row("row_scan", name, shape, speeds[name]) for name in speeds for shape in SHAPES]
    ladder = ladder_for(sample.results(rows), "row_scan", "f32")
    assert "keeps 99% of the limit or more" in aspects.finding(ladder, list(SHAPES))


def test_a_batch_stays_out_of_the_chart_of_shapes_and_is_in_the_table():
    shapes = ("5000x5000", "2x12500000", "10x250000x10")
    results = sample.results([row("column_scan", "library", shape, 900) for shape in shapes])
    (ladder,) = ladders(results)
    (axes,) = aspects.aspects_chart(ladder, source(results, ladder)).axes
    assert len(axes.get_xticks()) == 2
    assert "| 10x250000x10 |" in markdown(results)


def test_one_shape_makes_no_chart_of_shapes():
    ladder = ladder_for(scans(), "column_scan", "f32")
    assert aspects.aspects_chart(ladder, source(scans(), ladder)) is None


def test_special_inputs_are_shown_as_times():
    results = searches()
    plain = ladders(results)[0]
    specials = special_ladders(results, plain)
    assert inputs.finding([plain, *specials], "37_early_exit") == (
        "Stage 37 takes from 10.00 µs (hit at ends) to 1.000 ms (no hit)"
    )
    assert_labels_are_clear(inputs.inputs_chart(plain, specials, source(results, plain)))
    assert "## threshold, f32, 2^10 elements, no_hit" in markdown(results)


MIXES = ("/mean_4", "/mean_16", "", "/mean_256", "/mean_4096", "/few_long", "/power_law")
SEGMENT_SUM = {
    "70_thread_per_segment": (200, 200, 100, 50, 100, 0.25, 0.1),
    "71_warp_per_segment": (10, 40, 150, 300, 300, 4, 1),
    "72_even_split": (100, 200, 250, 250, 250, 200, 200),
    "library": (200, 250, 280, 300, 300, 300, 250),
    "cub": (100,) * 7,
    "cub_segmented": (2, 6, 25, 100, 300, 30, None),
    "limit": (220, 270, 300, 310, 310, 310, 270),
}


def segments():
    """The plain input comes first, as in a run."""
    rows = [
        row("segment_sum", variant, f"268435456{mix}", speed)
        for variant, speeds in SEGMENT_SUM.items()
        for mix, speed in zip(MIXES, speeds, strict=True)
        if speed
    ]
    return sample.results(sorted(rows, key=lambda one: one["name"].count("/")))


def test_every_stage_is_charted_against_every_mix_of_lengths(tmp_path):
    results = segments()
    (plain,) = ladders(results)
    figure = mixes.mixes_chart(plain, special_ladders(results, plain), source(results, plain))
    assert_labels_are_clear(figure)
    (axes,) = figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == [
        *("mean 4", "mean 16", "mean 64", "mean 256", "mean 4096", "a few long", "power law")
    ]
    drawn = [list(line.get_ydata()) for line in axes.lines]
    for speeds in SEGMENT_SUM.values():
        seconds = [0.1 / speed if speed else math.nan for speed in speeds]
        assert pytest.approx(seconds, nan_ok=True) in drawn

    (svg,) = [path for path in draw(results, tmp_path) if path.name.endswith("_inputs.svg")]
    assert "changes the time of stage 70 by 2,000x" in words_in(svg)
    assert "the library by 1.50x" in words_in(svg)


def test_one_mix_alone_makes_no_such_chart():
    results = sample.results([row("segment_sum", "library", "1024", 100)])
    (plain,) = ladders(results)
    assert mixes.mixes_chart(plain, [], source(results, plain)) is None


def test_coalescing_stands_beside_bandwidth(tmp_path):
    sectors = {"20_thread_per_row": 32, "24_warp_per_row": 4, "26_thread_per_column": 4}
    counts = {
        stage: {"global_load_requests": 10, "global_load_sectors": 10 * each}
        for stage, each in sectors.items()
    }
    svg, _ = draw_coalescing(counts, scans(), tmp_path)
    assert "stage 26 has it, and is slower than stage 20" in words_in(svg)
    assert_labels_are_clear(coalescing.coalescing_chart(counts, ladders(scans()), scans()))
    assert draw_coalescing({}, scans(), tmp_path) == []
