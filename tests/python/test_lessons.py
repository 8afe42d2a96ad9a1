"""The lessons: that they are whole and up to date, and what each kind of region gives."""

import re
import shutil
import subprocess
from functools import cache

import pytest

import sample_results as sample
from simulated import toolchain
from warpladder._catalog.stages import all_stages
from warpladder._commands import lessons
from warpladder._commands.lessons import cards, older_cub, timings
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.regions import fill
from warpladder._commands.lessons.simulation import Simulation
from warpladder._commands.site.replays import with_replay
from warpladder._results import load, recorded_files
from warpladder._system import cmake
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT, STAGES
from warpladder._views import charts

LESSON = STAGES / "03_sequential_addressing" / "README.md"
REGION = re.compile(r"<!-- generated:.*?<!-- end -->", re.DOTALL)


def filled(text, recorded=(), path=LESSON):
    return fill(Page(path, Simulation(), recorded), text, lessons.KINDS)


def region(marker, recorded=(), path=LESSON):
    text = filled(f"<!-- generated: {marker} -->\n<!-- end -->", recorded, path)
    return "\n".join(text.split("\n")[2:-2]).replace("\u00a0", " ")


@pytest.mark.slow
def test_nothing_has_drifted(capsys):
    toolchain()
    assert lessons.lessons(check=True) == 0, capsys.readouterr().out


def test_check_names_what_drifted_and_only_a_plain_run_mends_it(tmp_path, monkeypatch, capsys):
    page = tmp_path / "page.md"
    stale = "Mine.\n\n<!-- generated: stages 03 03 -->\nstale\n<!-- end -->\n\nMine too.\n"
    page.write_text(stale)
    monkeypatch.setattr(lessons, "markdown_files", lambda: [page])
    monkeypatch.setattr(lessons, "PLOTS", tmp_path)
    assert lessons.lessons(check=True) == 1
    assert "page.md" in capsys.readouterr().out
    assert page.read_text() == stale

    assert lessons.lessons(check=False) == 0
    assert "03 Sequential addressing" in page.read_text()
    assert REGION.sub("", page.read_text()) == REGION.sub("", stale)
    assert lessons.lessons(check=True) == 0


@pytest.mark.skipif(not recorded_files(), reason="no GPU's results are recorded")
def test_only_the_recorded_charts_that_no_page_shows_are_removed(tmp_path, monkeypatch):
    slug = load(recorded_files()[0]).slug
    shown, unshown, mine = f"{slug}_shown.svg", f"{slug}_unshown.svg", "my-card_sum.svg"
    for name in (shown, unshown, mine):
        (tmp_path / name).write_text("<svg/>")
    page = tmp_path / "page.md"
    page.write_text(f"![A chart](./{shown})\n")
    monkeypatch.setattr(lessons, "markdown_files", lambda: [page])
    monkeypatch.setattr(lessons, "PLOTS", tmp_path)
    assert lessons.lessons(check=False) == 0
    assert {path.name for path in tmp_path.glob("*.svg")} == {shown, mine}


@pytest.mark.parametrize("name", all_stages())
def test_a_lesson_has_every_part_and_quotes_no_measurement_by_hand(name):
    text = (STAGES / name / "README.md").read_text("utf-8")
    kinds = set(re.findall(r"<!-- generated: (\w+)", text))
    assert {"counts", "exercise", "next"} <= kinds
    assert kinds & {"code", "diff"}
    assert kinds & {"timings", "sizes"}
    assert kinds & set(lessons.diagrams.KINDS)
    assert re.search(r"## Predict\n.*<details><summary>Answer", text, re.DOTALL)
    assert not re.findall(r"\d+\.\d+x|\d%|\d (?:µs|ms)\b", REGION.sub("", text))


def unfolded(text: str) -> str:
    """What a reader sees before opening anything. Folds nest, so the innermost go first."""
    innermost = re.compile(r"<details>(?:(?!<details>).)*?</details>", re.DOTALL)
    while innermost.search(text):
        text = innermost.sub("", text)
    return text


@pytest.mark.parametrize("name", all_stages())
def test_a_lesson_sets_its_task_first_and_folds_the_solution(name: str) -> None:
    text = (STAGES / name / "README.md").read_text("utf-8")
    seen = unfolded(with_replay(text))
    assert "details>" not in seen and "<iframe" not in seen
    assert re.findall(r"^## (.*)", seen, re.MULTILINE) == [
        "Predict",
        "The idea",
        "Exercise",
        "The solution",
        "Step through it",
        "What the simulator counts",
        "What the GPU measures",
    ]
    assert "generated: exercise" in seen and "generated: next" in seen
    solution = re.compile(r"<!-- generated: (?:code|diff|counts|timings|sizes|profile)\b")
    assert not solution.search(seen)
    assert not solution.search(text.partition("<!-- generated: exercise")[0])
    # Without these blank lines, the Markdown in a fold is shown as plain text.
    assert not re.search(r"</summary>(?!\n\n)|(?<!\n\n)</details>", text)


@cache
def cases_never_recorded():
    toolchain()
    folder = cmake.build("simulator", ["warpladder_verify"])
    listing = [folder / "bin" / "warpladder_verify", "--suite=full", "--list"]
    names = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    recorded = {row.problem for path in recorded_files() for row in load(path).rows}
    new = (name for name in names if name.partition("/")[0] not in recorded)
    return sample.results(
        [sample.timed("library", 1024, name=name) for name in new], gpu="H100 to come"
    )


@pytest.mark.skipif(not recorded_files(), reason="no GPU's results are recorded")
def test_every_region_finds_its_recorded_results(monkeypatch, tmp_path):
    """A mistyped size or type would otherwise pass for a case that was not run.

    A problem that no recording holds yet must find its cases among those that a run would time.
    """
    monkeypatch.setattr(
        timings,
        "PLOTS",
        shutil.copytree(timings.PLOTS, tmp_path / "plots", ignore=shutil.ignore_patterns("runs")),
    )
    for page in lessons.markdown_files():
        text = page.read_text("utf-8")
        if cards.NOT_RECORDED in text:
            if "generated: chart" in text and not any(timings.PLOTS.glob("h100-to-come*")):
                charts.draw(cases_never_recorded(), timings.PLOTS)
            text = filled(text, [*map(load, recorded_files()), cases_never_recorded()], page)
        assert cards.NOT_RECORDED not in text and "(not recorded)" not in text, page


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!-- generated: next -->\nprose", "no <!-- end -->"),
        ("<!-- generated: next -->\nprose\n<!-- generated: next --><!-- end -->", "no <!-- end"),
        ("<!-- generated: nxet --><!-- end -->", "no region 'nxet'"),
        ("<!-- generated: next fast=1 --><!-- end -->", "'fast'"),
        ("<!-- generated: tree --><!-- end -->", "'title'"),
        ("<!-- generated: code 'open --><!-- end -->", "quotation"),
        ("<!-- generated: code start=absent --><!-- end -->", "no line of kernel.cuh"),
        ("<!-- generated: counts bogus --><!-- end -->", "no count 'bogus'"),
        ("<!-- generated: profile bogus --><!-- end -->", "no counter 'bogus'"),
        ("<!-- generated: profile time stages=40 --><!-- end -->", "is not profiled"),
        ("<!-- generated: output bogus --><!-- end -->", "no output 'bogus'"),
        ("<!-- generated: next absent.md --><!-- end -->", "no page docs/course/absent.md"),
        ("<!-- generated: story A|B '3 acts' title=T --><!-- end -->", "column from 1 to 2"),
        ("<!-- generated: stage_and_library row_sum/f32/8x8 --><!-- end -->", "has no stage"),
        ("<!-- generated: diff 98 --><!-- end -->", "no stage '98'"),
    ],
)
def test_a_bad_marker_is_refused_with_its_line(text, cause):
    with pytest.raises(UnusableError, match=r"README\.md:3: ") as refusal:
        filled(f"# Title\n\n{text}")
    assert cause in str(refusal.value)


def test_a_marker_shown_as_code_is_left_alone():
    text = "`<!-- generated: x -->`\n\n```md\n<!-- generated: y -->\n<!-- end -->\n```\n"
    assert filled(text) == text


def test_source_regions_quote_the_kernel():
    assert "+    if (thread < stride) partial[thread] +=" in region("diff")
    excerpt = region("code start='void sum_blocks('")
    assert "```cuda\n// Active threads" in excerpt
    assert excerpt.endswith("partial[0];\n}\n```")


def test_the_course_climbs_one_ladder_at_a_time():
    numbers = re.findall(r"^\| \[(\d\d) ", region("stages 17 21"), re.MULTILINE)
    assert numbers == ["17", "18", "25", "68", "20", "21"]
    assert region("next", path=STAGES / "18_chained" / "README.md").startswith("**Next: [25 ")


@pytest.mark.parametrize(
    ("stage", "option", "summary"),
    [
        ("12_kogge_stone", "row_words=256", "49 additions in 4 steps"),
        ("13_brent_kung", "", "26 additions in 7 steps"),
    ],
)
def test_a_network_from_the_trace_is_the_textbooks(stage, option, summary):
    toolchain()
    page = Page(STAGES / stage / "README.md", Simulation(), ())
    fill(page, f"<!-- generated: network {option} title=T --><!-- end -->", lessons.KINDS)
    (picture,) = page.pictures.values()
    assert summary in picture
    assert re.findall(r">(\d+)</text>", picture)[-16:] == [str(sum) for sum in range(1, 17)]


def test_a_closing_page_sets_the_last_stage_against_the_library():
    rows = [sample.timed("10_single_pass", 1024, 80), sample.timed("library", 1024, 100)]
    table = region("stage_and_library sum/f32/2^10", [sample.results(rows)])
    assert "| 10, f32, 2^10 | 0.051 µs | 0.041 µs | - | - | 1.25x |" in table


def test_timings_with_no_gpu_and_with_one():
    assert region("timings at=2^28") == cards.NOT_RECORDED
    one = region("timings at=2^28", [sample.results()])
    assert "| **03 Sequential addressing** | 4.295 ms | 250 | 25.0% | 1.25x |" in one


def test_the_card_that_the_prose_describes_comes_first_and_others_are_folded():
    recorded = [sample.results(gpu=f"NVIDIA {name}") for name in ("A100", "H100", "H200")]
    shown, *folded = region("timings at=2^28", recorded).split("\n\n<details>")
    assert shown == region("timings at=2^28", recorded[1:2])
    for name, fold in zip(("A100", "H200"), folded, strict=True):
        assert fold.startswith(f"<summary>The same on NVIDIA {name}</summary>")
        assert f"Recorded on NVIDIA {name}" in fold
    assert "H100" in region("setup", recorded)
    assert "H200" in region("setup gpu=h200", recorded)


def test_a_case_with_no_time_gets_no_figure():
    rows = [sample.failed("03_sequential_addressing", 1024), sample.timed("limit", 1024)]
    assert "| 2^10 | failed |" in region("sizes 03 limit at=2^10", [sample.results(rows)])


def test_the_readme_can_quote_the_library():
    rows = [*sample.run(), sample.timed("library", 2**28, 990)]
    readme, recorded = ROOT / "README.md", [sample.results(rows)]
    both = [sample.results(rows, gpu="Other GPU"), *recorded]
    summary = region("summary sum/*/2^28 peers=cub gpu=example", both, readme)
    assert "Other GPU" not in summary
    assert "| sum, f32, 2^28 | 1.085 ms | 1.01x | 1.193 ms (1.10x) |" in summary
    for what, expected in {"share": "99.0%", "cub": "1.10x", "bandwidth of=03": "250 GB/s"}.items():
        sentence = f"It is <!-- generated: figure sum/f32/2^28 {what} -->{{}}<!-- end -->."
        assert filled(sentence.format("old"), recorded, readme) == sentence.format(expected)


@pytest.mark.parametrize(
    ("speeds", "version", "expected"),
    [
        ({"cub": 800}, "3.5.0", "| sum, f32, 2^28 | 1.085 ms | 1.342 ms | 1.193 ms (1.10x) |"),
        ({"cub": 800}, "3.0.1", "against CUB 3.0.1 itself"),
        ({"cub": 870}, "3.5.0", "not clearly faster"),
        ({"cub": 800, "cub_segmented": 900}, "3.5.0", "not clearly faster"),
        ({"cub": 800, "limit": 900}, "3.5.0", "not clearly faster"),
    ],
)
def test_where_the_older_cub_was_faster(tmp_path, monkeypatch, speeds, version, expected):
    monkeypatch.setattr(older_cub, "_OLDER", tmp_path)
    speeds = {"library": 990, "limit": 1000} | speeds
    rows = [sample.timed(variant, 2**28, speed) for variant, speed in speeds.items()]
    recorded = sample.results(rows, cub_version=version)
    older = [sample.timed("cub", 2**28, 900), sample.timed("limit", 2**28, 1000)]
    sample.write(tmp_path, older).rename(tmp_path / f"{recorded.slug}.json")
    assert expected in region("older_cub", [recorded])


@pytest.mark.parametrize(("peer", "composed"), [("cub", True), ("cub_segmented", False)])
def test_a_call_of_its_own_is_not_marked_as_composed(peer, composed):
    rows = [sample.timed(one, 64, name=f"row_scan/{one}/f32/8x8") for one in ("library", peer)]
    assert ("†" in region("against_best row_scan/f32/8x8", [sample.results(rows)])) == composed


def test_a_problem_with_no_stage_is_quoted_by_its_library():
    rows = [
        sample.timed(variant, 1024, speed, name=f"far_away/{variant}/bf16/2x4x128")
        for variant, speed in (("library", 80), ("limit", 100))
    ]
    readme, recorded = ROOT / "README.md", [sample.results(rows)]
    summary = region("summary far_away/*/*", recorded, readme)
    assert "| far away, bf16, 2x4x128 | 0.051 µs | 1.25x |" in summary
    sentence = "It is <!-- generated: figure far_away/bf16/{} share -->{}<!-- end -->."
    for shape, expected in (("2x4x128", "80.0%"), ("9", "(not recorded)")):
        assert filled(sentence.format(shape, ""), recorded, readme) == sentence.format(
            shape, expected
        )
