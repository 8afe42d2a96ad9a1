"""The page of `explain --html`, as a learner works it in Chromium."""

import json

import pytest

from browser import facts_about, need_browser
from simulated import explain
from warpladder._system.paths import ROOT

PROGRAM = """\
__global__ void reverse(const float* input, float* output) {
  __shared__ float tile[256];  // </script><img src=x onerror="window.hit=1"> {{ 7 * 7 }}
  tile[4 * threadIdx.x] = input[2 * threadIdx.x];
  if (blockIdx.x != 2) __syncthreads();
  float value = tile[4 * (63 - threadIdx.x)];
  if (threadIdx.x % 4 == 0) value = 0;
  output[blockIdx.x * 64 + threadIdx.x] = __shfl_down_sync(~0u, value, 3);
}
int main() {
  float *given, *made;
  cudaMallocManaged(&given, 128 * sizeof(float));
  cudaMalloc(&made, 5 * 64 * sizeof(float));
  reverse<<<5, 64>>>(given, made);
}
"""
WIDTHS = (340, 1200)

TOOLS = """
const tools = (frame) => {
  const view = frame.contentWindow, page = view.document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const text = (selector) => page.querySelector(selector).textContent;
  const press = (key, shiftKey) =>
    page.body.dispatchEvent(new view.KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
  const choose = (id, value) => {
    page.getElementById(id).value = value;
    page.getElementById(id).dispatchEvent(new view.Event("change"));
  };
  const now = () => ({
    step: Number(text("#counter").split(" ")[1]),
    line: Number(page.querySelector(".current").firstChild.textContent),
    action: text("#action"),
    cost: text("#cost"),
    active: all("#picture .lane.active").length,
    sectors: all("#picture .sector").length,
    wavefronts: all("#picture .wavefront").length,
    crowded_banks: all("#picture .bank.bad").length,
    arrows: all("#picture .head.one").length,
    blamed: all("#picture .lane").findIndex((lane) => lane.matches(".blamed")),
    spills: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
  const walk = () => {
    press("Home");
    const steps = [now()];
    while (page.getElementById("next").ariaDisabled !== "true") {
      press("ArrowRight");
      steps.push(now());
    }
    return steps;
  };
  return { view, page, all, text, press, choose, now, walk };
};
onload = async () => {
  const facts = [];
  for (const frame of document.querySelectorAll("iframe")) facts.push(await look(tools(frame)));
  document.body.textContent = JSON.stringify(facts);
};
"""
AS_A_LEARNER = """
const look = async ({ view, page, all, text, press, choose, now, walk }) => {
  const facts = { opens_at: now(), finding: text("#findings"), source: text("#source") };
  facts.collision = all("#findings svg text").map((label) => label.textContent);
  facts.accesses = all("#findings button").map((button) => (button.click(), now()));
  facts.blocks = all("#block option").map((option) => option.textContent);
  choose("block", 0);
  all("details").forEach((fold) => (fold.open = true));
  facts.steps = walk();
  const keys = [["ArrowLeft"], ["Home"], ["ArrowRight", true], ["ArrowLeft", true], ["End"]];
  facts.keys = keys.map((key) => (press(...key), now().step));
  choose("warp", 1);
  facts.one_warp = walk().map((step) => step.action);
  press("Home");
  press(" ");
  await new Promise((done) => setTimeout(done, 2000));
  press(" ");
  await new Promise((done) => setTimeout(done, 2000));
  facts.played_to = now().step;
  facts.fetched = view.performance.getEntriesByType("resource").length;
  facts.injected = Boolean(view.hit) || page.images.length > 0;
  return facts;
};
"""
EVERY_BLOCK = """
const look = ({ all, choose, walk }) =>
  all("#block option").flatMap((option) => (choose("block", option.value), walk()));
"""


def replay(source, folder, *flags):
    need_browser()
    result = explain(source, "--html", folder / "replay.html", *flags)
    assert "for the replay" in result.stdout, result.stderr
    return (folder / "replay.html").read_text("utf-8")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    (folder / "<b>mine.cu").write_text(PROGRAM)
    page = replay(folder / "<b>mine.cu", folder)
    assert "<b>mine" not in page
    script = f"<script>{AS_A_LEARNER}{TOOLS}</script>"
    facts = facts_about([(page, width) for width in WIDTHS], script, folder)
    return dict(zip(WIDTHS, facts, strict=True))


@pytest.fixture(params=WIDTHS)
def page(seen, request):
    return seen[request.param]


@pytest.mark.slow
def test_each_step_is_drawn_beside_its_line(page):
    load, store, barrier = page["steps"][:3]
    assert (load["line"], load["action"]) == (3, "Warp 0 loads from given, in global memory")
    assert (load["active"], load["sectors"]) == (32, 8)
    assert "elements 0, 2, 4, …, 62. That moves 8 sectors, where 4 would" in load["cost"]
    assert (store["wavefronts"], store["crowded_banks"]) == (4, 8)
    assert (barrier["line"], barrier["cost"][:12]) == (4, "1 of 2 warps")
    _, branch, shuffle, _ = page["steps"][6:10]
    assert "groups of 8 and 24" in branch["cost"]
    assert (shuffle["line"], shuffle["arrows"]) == (7, 29)


@pytest.mark.slow
def test_it_opens_at_a_finding_and_shows_the_two_accesses_that_collide(page):
    assert [name.split()[0] for name in page["blocks"]] == ["0", "2", "4"]
    assert "shared race, line 5" in page["finding"]
    assert page["collision"][:4] == [
        *("thread 31 of block 2", "reads on line 5"),
        *("thread 32 of block 2", "writes on line 3"),
    ]
    read, write = page["accesses"]
    assert page["opens_at"] == read
    assert (read["line"], read["action"][:12], read["blamed"]) == (5, "Warp 0 loads", 31)
    assert (write["line"], write["action"][:13], write["blamed"]) == (3, "Warp 1 stores", 0)


@pytest.mark.slow
def test_it_works_by_keyboard_follows_one_warp_and_plays(page):
    assert [step["step"] for step in page["steps"]] == list(range(1, 15))
    assert page["keys"] == [13, 1, 7, 1, 14]
    assert [action[:6] for action in page["one_warp"]] == ["Warp 1"] * 7
    assert page["played_to"] == 3


@pytest.mark.slow
def test_it_fits_fetches_nothing_and_keeps_source_as_text(page):
    assert not any(step["spills"] for step in page["steps"])
    assert (page["fetched"], page["injected"]) == (0, False)
    assert PROGRAM.split("\n")[1] in page["source"]


@pytest.mark.slow
def test_the_page_draws_as_many_sectors_and_wavefronts_as_are_counted(tmp_path):
    """The page has its own copy of the rule for wide accesses."""
    patterns, trace = ROOT / "tests" / "hardware" / "patterns.cu", tmp_path / "trace.json"
    page = replay(patterns, tmp_path, "--trace", trace)
    (drawn,) = facts_about([(page, 900)], f"<script>{EVERY_BLOCK}{TOOLS}</script>", tmp_path)
    counted = [step for one in json.loads(trace.read_text())["launches"] for step in one["steps"]]
    for cost in ("sectors", "wavefronts"):
        wanted = [step[cost] for step in counted if cost in step]
        assert len(wanted) > 100
        assert [step[cost] for step in drawn if step[cost]] == wanted
