"""What the report, the charts, the tables and the lesson show of a card's portrait."""

import base64
import re

import pytest
from rich.console import Console

import sample_results as sample
from command_line import assert_refused, warpladder
from sample_results import CARD, GPU, portrait
from test_charts import assert_labels_are_clear, words_in
from test_compare import Desk
from test_lessons import filled, region
from warpladder._commands import lessons
from warpladder._commands.lessons import cards, portraits
from warpladder._commands.run.folder import record
from warpladder._results import load
from warpladder._results.portrait import PROBES, portrait_of
from warpladder._system import paths
from warpladder._system.errors import UnusableError
from warpladder._views.charts import page
from warpladder._views.charts import portrait as charts
from warpladder._views.portrait import CURVES, NO_PORTRAIT, TABLES
from warpladder._views.results_table import markdown, print_overview, print_results

CASES = sample.run(sizes=(1024,), variants=("10_single_pass",))
SLOW_MEMORY = {"latency/u32": {2**14: 20, 2**29: 600}, "hand_over/u32": {1: 450}}
LESSON = paths.ROOT / "docs" / "course" / "portrait.md"


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def results(changes=(), **context):
    return sample.results([*CASES, *portrait(changes)], **CARD | context)


def cards_of(*all_results):
    return list(charts.cards_of([(one.gpu, one) for one in all_results]).values())


def without_figure(which, setting, message):
    return sample.failed("", 1, message) | {"name": f"portrait/{which}/{setting}"}


def pictures_in(desk):
    section = desk.source().partition('id="portraits"')[2]
    return [base64.b64decode(one).decode() for one in re.findall('base64,([^"]*)', section)]


def test_only_probes_that_every_portrait_has_are_shown():
    shown = {probe for curve in CURVES.values() for probe in curve.probes}
    shown |= {entry.probe for table in TABLES.values() for entry in table.entries}
    assert shown <= set(PROBES)


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("latency", [20, 150, 400], "20.0x as long within 512 MiB as within 16 KiB"),
        ("bandwidth", [10_000, 2000, 1000], "16 KiB is read 10.0x as fast as one of 512 MiB"),
        ("in_flight", [125, 500, 1000], "8.00x as fast with 128 KiB in flight as with 2 KiB"),
        ("scattered", [100, 20, 4], "5.00x as fast within 4 MiB as within 512 MiB"),
        ("atomics", [0.5, 50, 10], "100x as fast over 2¹⁸ addresses as on one"),
        ("banks", [2560, 640, 80], "32.0x as long with 32 lanes in a bank as with 1"),
    ],
)
def test_a_curve_is_drawn_in_its_unit_under_its_finding(name, values, words):
    figure = charts.side_by_side_chart(CURVES[name], cards_of(results()), [])
    assert list(figure.axes[0].lines[0].get_ydata()) == pytest.approx(values)
    assert words in figure.texts[0].get_text()


def test_a_finding_spans_the_cards_and_claims_nothing_that_one_lacks():
    curve, small = CURVES["latency"], results({"latency/u32": {2**14: 20, 2**20: 150}})
    assert "20.0x to 30.0x" in charts.finding(curve, cards_of(results(), results(SLOW_MEMORY)))
    assert charts.finding(curve, cards_of(results(), small)) == curve.subject


def test_the_report_puts_the_cards_side_by_side_and_names_those_with_none(desk):
    unknown = sample.probe("yet_to_come/u32", 7, 5000)
    files = [
        desk.file("old", CASES, gpu="Old"),
        desk.file("one", [*CASES, *portrait(), unknown], **CARD),
        desk.file("part", [*CASES, *portrait()[:9]], gpu="Part", **CARD),
        desk.file("two", [*CASES, *portrait(SLOW_MEMORY)], gpu="<i>$x^$", **CARD),
    ]
    assert desk.compare(*files).status == 0
    for words in (
        "No portrait, or only part of one, is in the results of Old, Part.",
        "ns cycles B D",
        "hand-over to the next block 300 600 450 900",
        "multiply-add, f32 80.0 4.00 80.0 4.00",
        "one empty launch 3,000 6,000",
        "rated clock",
    ):
        assert words in desk.page()
    assert "<i>" not in desk.source()
    pictures = pictures_in(desk)
    assert len(pictures) == len(CURVES)
    in_use = [colour.lower() in pictures[0] for colour in page.RUN_COLOURS[:4]]
    assert in_use == [False, True, False, True]


def test_a_report_with_no_portrait_says_so(desk):
    assert desk.compare(desk.file("old", CASES)).status == 0
    assert f"is in the results of {GPU}." in desk.page()
    assert pictures_in(desk) == []


@pytest.mark.slow
def test_a_crowd_gets_the_median_the_range_and_each_run(desk):
    for number in range(7):
        rows = [*CASES, *portrait({"hand_over/u32": {1: 300 + 10 * number}})]
        desk.file(number, rows, gpu=f"Card {number}", **CARD)
    assert desk.compare(desk.folder / "in").status == 0
    assert "hand-over to the next block 330 300 to 360 660 600 to 720" in desk.page()
    assert re.search(r"Card 6 [\d., ]* 360 720", desk.page())


def test_probes_are_flagged_and_change_neither_the_verdict_nor_the_csv(desk):
    def compared(before, after):
        files = (
            desk.file("before", [*CASES, *before], **CARD),
            desk.file("after", [*CASES, *after], **CARD),
        )
        outcome = desk.compare(*files, "--fail-on-slowdown")
        assert (outcome.status, "Of 1 case: 0 slower" in outcome.out) == (0, True)
        return desk.table()

    flawed = [
        sample.probe("hand_over/u32", 1, 9e9, throttled=1),
        without_figure("read/u32", 16384, "wrong"),
        *(without_figure("copy/u32", setting, "skipped: too large") for setting in (1, 2)),
    ]
    assert compared([], []) == compared([sample.probe("hand_over/u32", 1, 300)], flawed)
    for words in (
        f"failed has no figure: portrait/read/u32/16384 in {GPU} (after.json).",
        "skipped has no figure: portrait/copy/u32/1 and 1 more in",
        "during some probes: portrait/hand_over/u32/1 in",
    ):
        assert words in desk.page()


def test_the_overview_shows_a_failed_and_a_skipped_probe():
    rows = [without_figure("read/u32", 4, "wrong"), without_figure("copy/u32", 4, "skipped: big")]
    console = Console(record=True, width=80)
    print_overview(sample.results([*CASES, *rows]), console)
    printed = console.export_text()
    assert "Skipped 1 case of the portrait: big" in printed
    assert "FAILED portrait/read/u32/4: wrong" in printed


def test_the_tables_leave_out_what_the_file_does_not_say():
    assert "| hand-over to the next block | 300 | 600 |" in markdown(results())
    assert "| hand-over to the next block | 300 | - |" in markdown(results(rated_clock_hz="0"))
    assert "| hand-over to the next block | - | - |" in markdown(results({"hand_over/u32": {2: 1}}))
    assert NO_PORTRAIT in markdown(sample.results(CASES))
    console = Console(record=True, width=80)
    print_results(results(), console)
    assert re.search(r"hand-over to the next block +300 +600", console.export_text())


@pytest.mark.parametrize("clock", ["fast", -1, "1e999", True])
def test_a_clock_that_is_no_whole_number_is_refused(desk, clock):
    assert_refused(desk.compare(desk.file("odd", CASES, rated_clock_hz=clock)), "rated_clock_hz")


@pytest.mark.slow
# The notebooks' tests leave sockets for the garbage collector, which may run during this one.
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("points", "number"),
    [
        ([(1, 1e-3, 1e18)], "1"),
        ([(1, 1e-3, 1e18), (10**18 - 1, 1e15, 1)], "9" * 18),
        ([(setting, 5000, 1) for setting in range(3, 1000)], "3"),
    ],
    ids=["one point", "the ends of every range", "hundreds of settings"],
)
def test_odd_figures_are_still_drawn(desk, points, number):
    drawn = {probe for curve in CURVES.values() for probe in curve.probes}
    rows = [row for row in portrait() if "/".join(row["name"].split("/")[1:3]) not in drawn]
    rows += [sample.probe(which, *point) for which in drawn for point in points]
    context = CARD | {"rated_clock_hz": number, "l2_bytes": number, "gpu": r"$\oops{$ <b>"}
    file = desk.file("odd", [*CASES, *rows], **context)
    assert desk.compare(file).status == 0
    assert [len(picture) < 100_000 for picture in pictures_in(desk)] == [True] * len(CURVES)
    assert warpladder("plot", file, "--out", desk.out).status == 0
    assert context["gpu"] in words_in(desk.out / "oops-b_portrait.svg")


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 6, 7])
def test_no_label_overlaps_or_leaves_the_page(count):
    one = results(gpu="NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition")
    with page.house_style():
        assert_labels_are_clear(charts.portrait_chart(one, portrait_of(one), recorded=True))
        for curve in CURVES.values():
            figure = charts.side_by_side_chart(curve, cards_of(*[one] * count), ["Recorded."])
            assert_labels_are_clear(figure)
            for legend in figure.legends:
                box = legend.get_window_extent()
                others = (*figure.texts, *figure.axes[0].texts)
                assert not any(box.overlaps(text.get_window_extent()) for text in others)
                assert figure.bbox.contains(*box.max)


@pytest.mark.slow
def test_plot_draws_each_card_and_all_side_by_side_and_the_lesson_shows_them(desk, monkeypatch):
    desk.file("a", [*CASES, *portrait()], **CARD)
    desk.file("b", [*CASES, *portrait(SLOW_MEMORY)], **CARD)
    monkeypatch.setattr(paths, "RECORDED", desk.file("c", CASES, gpu="Old").parent)
    assert warpladder("plot", "--out", desk.out).status == 0
    own = sorted(path.name for path in desk.out.glob("*_portrait.svg"))
    assert own == ["example-gpu-16gb_1_portrait.svg", "example-gpu-16gb_2_portrait.svg"]
    assert "cold cache" not in words_in(desk.out / own[0])
    words = words_in(desk.out / "portraits_latency.svg")
    for part in (f"1: {GPU}", f"2: {GPU}", "not measured on this machine", "no portrait: 1 file"):
        assert part in words

    monkeypatch.setattr(portraits, "PLOTS", desk.out)
    text = filled(LESSON.read_text("utf-8"), [results()], LESSON)
    assert set(re.findall(r"/portraits_(\w+)\.svg\)", text)) == set(CURVES)
    assert all(f"| {table.title} | {GPU} |" in text for table in TABLES.values())
    assert portraits.NO_PORTRAIT not in text


def test_the_lessons_regions_with_and_without_a_portrait(tmp_path, monkeypatch):
    monkeypatch.setattr(portraits, "PLOTS", tmp_path)
    old = sample.results(CASES, gpu="Old")
    for marker in ("portrait_chart banks", "portrait_table rates"):
        assert region(marker, [old]) == portraits.NO_PORTRAIT
    assert region("portrait_chart banks", [results()]) == cards.NOT_RECORDED  # until it is drawn
    table = region("portrait_table latencies", [old, results(), results(SLOW_MEMORY, gpu="Slow")])
    assert f"| {GPU} | Slow |" in table
    assert "| hand-over to the next block | 300 (600) | 450 (900) |" in table
    with pytest.raises(UnusableError, match="no 'bank' to show"):
        region("portrait_chart bank")


def test_lessons_keeps_only_the_side_by_side_charts_that_a_page_shows(tmp_path, monkeypatch):
    for name in ("banks.svg", "banks.png", "latency.svg"):
        (tmp_path / f"portraits_{name}").touch()
    (tmp_path / "page.md").write_text("![Banks](./portraits_banks.svg)\n")
    monkeypatch.setattr(lessons, "markdown_files", lambda: [tmp_path / "page.md"])
    monkeypatch.setattr(lessons, "PLOTS", tmp_path)
    assert lessons.lessons(check=False) == 0
    assert [path.name for path in tmp_path.glob("portraits_*")] == ["portraits_banks.svg"]


def test_the_first_recorded_portrait_keeps_its_clock_and_its_chart(desk, monkeypatch):
    target = desk.file("card", CASES, sms=CARD["sms"])
    monkeypatch.setattr(paths, "RECORDED", target.parent)
    monkeypatch.setattr(paths, "PLOTS", desk.folder)
    desk.out.mkdir()
    chart = desk.out / "card_portrait.svg"
    for picture, changes in (("first", ()), ("second", SLOW_MEMORY)):
        chart.write_text(picture)
        record(desk.file("run", [*CASES, *portrait(changes)], **CARD), "card", [chart], ["sum"])
    assert "| hand-over to the next block | 300 | 600 |" in markdown(load(target))
    assert (desk.folder / chart.name).read_text() == "first"
