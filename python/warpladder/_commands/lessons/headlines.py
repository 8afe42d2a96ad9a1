"""Regions that quote the library's recorded results, for the README and the manual."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from warpladder._catalog.problems import described
from warpladder._catalog.variants import CUB, LIBRARY, LIMIT
from warpladder._commands.lessons.cards import caption, first_recording, for_each_gpu
from warpladder._commands.lessons.page import Page, table
from warpladder._commands.lessons.work import (
    Work,
    expand_powers,
    label_of,
    peers_of,
    time_cell,
    variants_named,
)
from warpladder._results import Results
from warpladder._results.peers import best_peer, is_composed, label_with_version, release_of
from warpladder._system.errors import UnusableError
from warpladder._views.wording import gain_text, number_text, setup_text, time_text


def _summary_row(work: Work, results: Results, peers: Sequence[str]) -> list[str]:
    ours, limit = work.timing(results, LIBRARY), work.timing(results, LIMIT)
    cells = [
        work.title,
        time_cell(work.row(results, LIBRARY)),
        gain_text(ours.median_s / limit.median_s) if ours and limit else "-",
    ]
    for peer in peers:
        theirs = work.timing(results, peer)
        ratio = f" ({gain_text(theirs.median_s / ours.median_s)})" if ours and theirs else ""
        cells.append(time_cell(work.row(results, peer)) + ratio)
    return cells


def summary(page: Page, *patterns: str, peers: str = "", gpu: str = "") -> str:
    """The library against the limit and its peers, for each problem/type/shape that matches."""

    def section(results: Results) -> str | None:
        run = list(dict.fromkeys(map(Work.of, results.rows)))
        wanted = map(expand_powers, patterns)
        works = list(dict.fromkeys(w for one in wanted for w in run if fnmatchcase(w.name, one)))
        if not works:
            return None
        present = dict.fromkeys(peer for work in works for peer in peers_of(work, results))
        chosen = [peer for peer in peers.split(",") if peer in present] if peers else list(present)
        header = ["work", "Warp Ladder", "over limit", *map(label_of, chosen)]
        rows = [_summary_row(work, results, chosen) for work in works]
        brackets = ". In brackets: a peer's time over Warp Ladder's" if chosen else ""
        releases = dict.fromkeys(release_of(CUB, results, work.problem) for work in works)
        release = f", with CUB {' or '.join(releases)}" if CUB in chosen and all(releases) else ""
        return table(header, rows) + caption(results, release, brackets)

    return for_each_gpu(page, section, gpu)


def _headline_row(work: Work, results: Results) -> list[str]:
    timings = {name: row.timing for name, row in work.rows(results).items()}
    if (peer := best_peer(timings)) is None:
        return [*_summary_row(work, results, []), "-", "-"]
    *own, theirs = _summary_row(work, results, [peer])
    return [
        *own,
        label_with_version(peer, results, work.problem) + " †" * is_composed(work.problem, peer),
        theirs,
    ]


def against_best(page: Page, *names: str, gpu: str = "") -> str:
    """The library against the limit and its fastest peer, for each problem/type/shape."""

    def section(results: Results) -> str | None:
        works = [work for work in map(Work.parse, names) if work.timing(results, LIBRARY)]
        rows = [_headline_row(work, results) for work in works]
        header = ["work", "Warp Ladder", "over limit", "best peer", "its time"]
        notes = ". In brackets: the peer's time over Warp Ladder's"
        if any("†" in row[3] for row in rows):
            notes += ". † We composed this from its calls for other jobs"
        return table(header, rows) + caption(results, notes) if rows else None

    return for_each_gpu(page, section, gpu)


def stage_and_library(page: Page, *names: str) -> str:
    """Each problem's last stage against the library, for each problem/type/shape."""
    works = list(map(Work.parse, names))
    for work in works:
        if not described(work.problem).stages:
            raise UnusableError(f"{work.problem} has no stage")

    def section(results: Results) -> str | None:
        rows = []
        for work in works:
            stage = described(work.problem).stages[-1]
            if not (library := work.timing(results, LIBRARY)):
                continue
            timing = work.timing(results, stage.name)
            times = (time_cell(work.row(results, one)) for one in (stage.name, LIBRARY, CUB, LIMIT))
            ratio = gain_text(timing.median_s / library.median_s) if timing else "-"
            rows.append([f"{stage.number}, {work.element_type}, {work.size}", *times, ratio])
        header = ["stage and work", "stage", "library", "CUB", "limit", "stage over library"]
        return table(header, rows) + caption(results) if rows else None

    return for_each_gpu(page, section)


def figure(page: Page, work: str, what: str, *, of: str = "", gpu: str = "") -> str:
    """One figure for a sentence: time, bandwidth, share, or how much faster than a variant."""
    parsed = Work.parse(work)
    if not (results := first_recording(page, gpu)):
        return "(not recorded)"
    variant = variants_named(page, [of], parsed, results)[0] if of else LIBRARY
    against = {"time": variant, "bandwidth": variant, "share": LIMIT}.get(what, what)
    timing = parsed.timing(results, variant)
    other = parsed.timing(results, variants_named(page, [against], parsed, results)[0])
    if not (timing and other):
        return "(not recorded)"
    texts = {
        "time": time_text(timing.median_s),
        "bandwidth": f"{number_text(timing.gigabytes_per_s)} GB/s",
        "share": f"{other.median_s / timing.median_s:.1%}",
    }
    return texts.get(what, gain_text(other.median_s / timing.median_s))


def setup(page: Page, *, gpu: str = "") -> str:
    results = first_recording(page, gpu)
    return setup_text(results) if results else "(not recorded)"
