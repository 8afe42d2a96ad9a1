"""A failure shows its values: in `check`, in its JSON, and in the replay."""

import io
import json
import re

import pytest

from browser import facts_about, need_browser
from command_line import warpladder
from kernels_to_check import answer_to, prepare, report
from simulated import toolchain
from warpladder._commands.exercises import building, view
from warpladder._commands.exercises.document import document
from warpladder._system import machine
from warpladder._system.console import plain_console
from warpladder._views.values import legend, tables_of

pytestmark = pytest.mark.quick_for(r"\[03|table")

# stage, the change; then lines that `check` prints, with their runs of spaces taken as one.
WRONG = [
    ("03", ("stride > 0", "stride > 1"), ["input 1 1", "yours right", "total [1] 2"]),
    ("11", ("more ? 0.5 : 0", "0"), ["total [-16777216] -16777218"]),
    ("13", ("stride > 0", "stride > 1"),
     ["index 0 1 2", "input 1 1 1", "your output 1 2 [1]", "right output 1 2 3"]),
    ("20", ("row * columns + column", "column * rows + row"),
     ["input your output right output", "row 0 1 1 row 0 1 [1] row 0 1 2",
      "row 1 1 1 row 1 [2] 2 row 1 1 2"]),
    ("29", ("own + left[kRows - 1]", "own"),
     ["column ... 25 26 27 28 29 30 31 32", "row 160 4186 4347 4508 4669 4830 4991 5152 [193]",
      "row 160 4186 4347 4508 4669 4830 4991 5152 5313"]),
    ("31", ("10 * log10", "20 * log10"), ["peak = 255", "left 3", "right 1", "mse 4 4"]),
    ("33", ("left.index < right.index ? left : right", "right"), ["value -1 -1", "index [255] 0"]),
    ("35", (">= threshold", "> threshold"),
     ["threshold = 5", "input 1 5 9 5 2", "found true true", "first [2] 1", "last [2] 3"]),
    ("41", ("!= index || lowest", "!= index && lowest"),
     ["first id 0 0 3 1 5", "second id 1 2 1 4 0", "your kept 1 [1][1][1][1]"]),
    ("50", ("max, -FLT_MAX,", "fmaxf(max, 0), 0.0F,"), ["your output 1 [nan]", "right output 1 1"]),
    ("61", ("(1U << lane) - 1", "(2U << lane) - 1"),
     ["level = 0.5", "your output [unset][7][8] [9]", "right output 7 8 9 unset", "kept 3 3"]),
    ("64", ("bin < kBins; bin += kBlockSize) {", "bin < 255; bin += kBlockSize) {"),
     ["input 255", "bin ... 255", "your counts [0]", "right counts 1"]),
]  # fmt: skip

PRINTS_ITS_SIZE = ("SumJob<T>& job) {", 'SumJob<T>& job) {\n  printf("count %zu\\n", job.count);')


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


@pytest.fixture
def no_gpu(monkeypatch):
    toolchain()
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")


def squeezed(lines):
    return [" ".join(line.split()) for line in lines]


def printed(result):
    console = plain_console(text := io.StringIO())
    console.width = 100
    view.show_report(result, console)
    return squeezed(text.getvalue().split("\n"))


def of(number, *changes):
    return pytest.mark.parametrize(("number", "kernel"), [(number, answer_to(number, *changes))])


@pytest.mark.parametrize(
    ("number", "kernel", "lines"),
    [pytest.param(one, answer_to(one, *change), lines, id=one) for one, change, lines in WRONG],
)
def test_a_wrong_result_is_printed_beside_its_input_and_the_right_one(number, kernel, lines):
    shown = printed(report(number, kernel))
    assert [line for line in lines if line not in shown] == [], shown


@of("54", "weight[column]", "weight[threadIdx.x]")
def test_a_rounded_result_is_marked_only_where_it_is_out_of_bounds(number, kernel):
    values = document(report(number, kernel))["values"]
    assert [one["name"] for one in values["inputs"]] == ["input", "weight", "bias", "epsilon"]
    (output,) = values["outputs"]
    assert output["wrong"] == [[False] * 32 + [True]]
    assert output["values"][0][:32] == pytest.approx(output["expected"][0][:32], abs=1e-5)


@of("12", "  launch(job.in_place(totals, tiles));\n", "")
def test_a_large_input_has_a_window_at_its_first_wrong_place(number, kernel):
    values = json.loads(json.dumps(document(report(number, kernel)), allow_nan=False))["values"]
    (given,), (output,) = values["inputs"], values["outputs"]
    assert given["columns"] == output["columns"] == list(range(497, 513))
    assert (output["shape"], output["wrong_count"], output["first_wrong"]) == ([513], 1, [512])
    assert (output["values"][0][-2:], output["expected"][0][-2:]) == ([512, 257], [512, 513])


@of("03", "stride > 0", "stride > 1", *PRINTS_ITS_SIZE)
def test_what_is_printed_comes_from_the_smallest_input_alone(number, kernel):
    result = report(number, kernel)
    assert document(result)["printed"] == "count 2"
    assert [line for line in printed(result) if "count" in line] == ["count 2"]


@of("00", "input[index])", "input[index + (count == 70'001)])", *PRINTS_ITS_SIZE)
def test_what_is_printed_beside_a_finding_comes_from_its_input_alone(number, kernel):
    assert report(number, kernel).fault.output == "count 70001"


def test_a_table_that_is_too_wide_is_cut_into_parts_that_fit():
    places, wrong = list(range(30)), [at == 29 for at in range(30)]
    array = {"name": "sums", "shape": [30], "counted_by": "index", "rows": [0], "columns": places}
    array |= {"values": [[1000.5] * 29 + [None]], "expected": [[1000.5] * 30], "wrong": [wrong]}
    values = {"inputs": [], "outputs": [array | {"wrong_count": 1, "first_wrong": [29]}]}
    lines = tables_of(values, 60)
    assert max(map(len, lines)) <= 60
    indices = [word for line in lines if "index" in line for word in line.split()[1:]]
    assert indices == list(map(str, places))
    assert re.findall(r"\[.*?]", "".join(lines)) == ["[unset]"]
    assert "1 of the 30 values is wrong: sums[29]" in legend(values)


def test_the_stages_counts_stand_beside_the_learners_and_are_kept(no_gpu, monkeypatch, tmp_path):
    path = tmp_path / "03_mine.cuh"
    path.write_text(answer_to("02").text)
    warpladder("check", 3, "--file", path)
    warpladder("explain", path)
    built, build = [], building.Builder.build

    def noting(builder, source, *arguments):
        built.append(source.path)
        return build(builder, source, *arguments)

    monkeypatch.setattr(building.Builder, "build", noting)
    targets = json.loads(warpladder("check", 3, "--file", path, "--json").out)["targets"]
    (conflicts,) = [one for one in targets if one["measure"] == "bank_conflicts"]
    assert conflicts["value"] > conflicts["stage_value"] == 0
    explained = json.loads(warpladder("explain", path, "--json").out)
    yours, stages = explained["totals"], explained["own_stage"]["totals"]
    assert yours["shared_load_bank_conflicts"] > stages["shared_load_bank_conflicts"] == 0
    assert yours["global_load_lanes"] == stages["global_load_lanes"]
    assert set(built) == {path}
    for command in (("check", 3, "--file", path), ("explain", path)):
        assert re.search(r"yours +stage 03", warpladder(*command).out)


LOOK = """<script>
onload = async () => {
  const facts = [];
  for (const { contentWindow: view } of document.querySelectorAll("iframe")) {
    const page = view.document, text = (selector) => page.querySelector(selector).innerText;
    const texts = (selector) => [...page.querySelectorAll(selector)].map((one) => one.textContent);
    const pane = page.getElementById("values");
    while (pane.ariaBusy === "true") await new Promise((go) => setTimeout(go));
    const fact = { action: text("#action"), result: text("#findings"), fault: text("#fault") };
    Object.assign(fact, { values: texts("#values span"), blamed: texts("#values .blamed span") });
    fact.states = texts("#states code");
    fact.cards = [];
    const later = page.getElementById("event-next");
    while (fact.states.length && later.ariaDisabled !== "true") {
      later.click();
      fact.cards.push(texts("#cards li div"));
    }
    fact.spills = page.documentElement.scrollWidth > page.documentElement.clientWidth;
    facts.push(fact);
  }
  document.body.textContent = JSON.stringify(facts);
};
</script>"""


def replayed(folder, *arguments):
    need_browser()
    outcome = warpladder("explain", *arguments, "--html", folder / "replay.html")
    page = (folder / "replay.html").read_text("utf-8")
    assert len(page) < 330_000
    narrow, wide = facts_about([(page, 340), (page, 1200)], LOOK, folder)
    assert narrow == wide
    assert not narrow["spills"]
    return outcome, wide


def test_check_says_how_to_replay_the_failing_input_which_opens_at_the_wrong_store(
    no_gpu, tmp_path
):
    path = tmp_path / "mine.cuh"
    path.write_text(answer_to("13", "stride > 0", "stride > 1").text)
    advice = warpladder("check", 13, "--file", path).out.strip().split("\n")[-1]
    assert advice.endswith(f"explain {path} --stage 13 --html replay.html")
    outcome, page = replayed(tmp_path, path, "--stage", 13)
    assert outcome.status == 1
    assert "your output 1 2 [1]" in squeezed(page["result"].split("\n"))
    assert page["action"].startswith("Warp 0 stores to job.output")
    assert (page["values"], page["blamed"]) == (["1", "2", "1"], ["1"])


def test_a_wrong_value_in_a_middle_block_is_found_there(no_gpu, tmp_path):
    path = tmp_path / "25_mine.cuh"
    path.write_text(answer_to("25", "running == 0;", "back <= 32;").text)
    _, page = replayed(tmp_path, path)
    # Tile 33 is the first whose look-back gives up before it reaches tile 0.
    assert f"output[{33 * 8192}]" in page["fault"]
    assert page["blamed"][0][1:].split(",")[0] == re.search(r"got (\S+) in", page["result"])[1]


def test_the_tiles_of_a_look_back_go_from_nothing_to_their_own_and_their_running_total(tmp_path):
    toolchain()
    _, page = replayed(tmp_path, 25, "--order", "together")
    assert ["kOwnTotal" in page["states"][0], "kRunningTotal" in page["states"][1]] == [True] * 2
    running = 0
    for tile in range(16):
        *_, own, last = dict.fromkeys(cards[tile] for cards in page["cards"])
        running += float(re.fullmatch(r"\{(.*), 1}", own)[1])
        assert float(re.fullmatch(r"\{(.*), 2}", last)[1]) == pytest.approx(running, abs=0.05)
