"""report.html as Chromium lays it out."""

import pytest

from browser import facts_about, need_browser
from command_line import warpladder
from sample_results import CARD, CONTEXT, failed, portrait, run
from warpladder._results import save
from warpladder._views.portrait import CURVES

pytestmark = pytest.mark.slow

NAME = '<img src=x onerror="window.hit=1"> $GPU$ ' + "W" * 40
CROWDS = (1, 2, 6, 100)
WIDTHS = (360, 1200)
MEASURE = """
<script>
onload = () => {
  const facts = [...document.querySelectorAll("iframe")].map((frame) => {
    const view = frame.contentWindow, page = view.document, root = page.documentElement;
    const all = (selector) => [...page.querySelectorAll(selector)];
    all("details").forEach((fold) => (fold.open = true));
    const width = (element) => element.getBoundingClientRect().width;
    return {
      spills: root.scrollWidth > root.clientWidth,
      crowded: all(".figures td, .cards td, .panels td")
        .filter((cell) => cell.scrollWidth > cell.clientWidth + 1)
        .map((cell) => cell.textContent),
      fetched: view.performance.getEntriesByType("resource").length,
      scripted: Boolean(view.hit) || page.scripts.length > 0,
      images: all("img").map((image) => image.naturalWidth > 0),
      dead_links: all("a").filter((link) => !page.getElementById(link.hash.slice(1))).length,
      cards: page.querySelector("#cards").innerText,
      bars: all(".bar").map((bar) => width(bar.lastChild) / width(bar.firstChild)),
      dots: all(".dots").map((dots) => dots.querySelectorAll("circle").length),
    };
  });
  document.body.textContent = JSON.stringify(facts);
};
</script>
"""


def write_report(folder, count):
    rows = [*run(sizes=(1024, 2**24, 2**28)), failed("npp", 2**28, "x" * 300), *portrait()]
    for number in range(count):
        save(folder / "in" / f"{number}.json", CONTEXT | CARD | {"gpu": f"{NAME} {number}"}, rows)
    assert warpladder("compare", folder / "in", "--out", folder).status == 0
    return (folder / "report.html").read_text("utf-8")


@pytest.fixture(scope="module")
def layouts(tmp_path_factory):
    need_browser()
    folder = tmp_path_factory.mktemp("browser")
    pages = {count: write_report(folder / str(count), count) for count in CROWDS}
    views = [(count, width) for count in CROWDS for width in WIDTHS]
    facts = facts_about([(pages[count], width) for count, width in views], MEASURE, folder)
    return dict(zip(views, facts, strict=True))


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("count", CROWDS)
def test_the_page_fits_stands_alone_and_draws_its_figures(layouts, count, width):
    page = layouts[count, width]
    assert (page["spills"], page["crowded"]) == (False, [])
    assert (page["fetched"], page["scripted"], page["dead_links"]) == (0, False, 0)
    assert page["images"] == [True] * (1 + len(CURVES))
    assert f"{NAME} {count - 1}" in page["cards"]
    if count == 100:
        assert page["dots"][1] == count
    else:
        assert page["bars"][2 * count] == pytest.approx(0.2, abs=0.01)  # stage 02
