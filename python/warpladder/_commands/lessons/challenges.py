"""Regions for the challenges: a page's commands and medals, and how near the estimates come."""

from warpladder._catalog.assignments import Assignment, all_challenges
from warpladder._commands.lessons.cards import NOT_RECORDED
from warpladder._commands.lessons.page import Page, table
from warpladder._estimate import accuracy, challenges
from warpladder._estimate.cards import Card
from warpladder._results.portrait import portrait_of
from warpladder._system.paths import ROOT
from warpladder._views.wording import time_text


def _title(challenge: Assignment) -> str:
    heading = (challenge.folder / "README.md").read_text("utf-8").partition("\n")[0]
    return heading.removeprefix("# ")


def challenge(page: Page) -> str:
    own, rows = all_challenges()[page.path.parent.name], []
    for results in page.recorded:
        times = challenges.recorded(results.gpu)
        if best := times.get(f"{own.name}/{challenges.BEST}"):
            bounds = (bound * best for bound in challenges.MEDALS.values())
            seconds = (times[f"{own.name}/limit"], best, *bounds)
            rows.append([results.gpu, *map(time_text, seconds)])
    header = ["measured on", "limit", "our best", *(f"{name} up to" for name in challenges.MEDALS)]
    commands = "\n".join(f"./run_all.sh {name} {own.number}" for name in ("start", "check", "hint"))
    rules = page.link(ROOT / "docs" / "course" / "challenges.md")
    return "\n\n".join(
        [
            f"```sh\n{commands}\n```",
            table(header, rows) if rows else NOT_RECORDED,
            f"Any right answer is bronze. See [the rules, and the other challenges]({rules}).",
        ]
    )


def challenge_table(page: Page) -> str:
    rows = [
        [f"[{one.number} {_title(one)}]({page.link(one.folder / 'README.md')})"]
        for one in all_challenges().values()
    ]
    return table(["challenge"], rows, figures=False)


def medal_agreement(page: Page) -> str:
    cards = [Card(one, portrait) for one in page.recorded if (portrait := portrait_of(one))]
    rows = []
    for card in cards:
        if medals := accuracy.of_medals(card):
            others = {
                name: one for name, one in medals.items() if not name.endswith(challenges.BEST)
            }
            cells = (
                f"{sum(a == b for a, b in some.values())} of {len(some)}"
                for some in (medals, others)
            )
            rows.append([card.name, *cells])
    header = ["the same medal on", "all answers", "without our eight best"]
    return table(header, rows) if rows else NOT_RECORDED
