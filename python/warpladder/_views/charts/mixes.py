"""Every variant's time across inputs that differ in one respect, such as the mix of lengths."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from warpladder._catalog.problems import described
from warpladder._catalog.variants import CUB, LIBRARY, LIMIT, is_stage, variant_order
from warpladder._results.ladder import Ladder
from warpladder._views.charts import page
from warpladder._views.charts.lines import spread_apart
from warpladder._views.charts.page import Source, name_of, size_label, subject_of
from warpladder._views.wording import gain_text

Times = Mapping[str, Mapping[int, float]]
"""By variant, the seconds on each input that it was timed on, by that input's place."""

_HEIGHT, _LEFT, _BOTTOM, _LABELS_WIDTH, _LABEL_HEIGHT = 4.4, 1.0, 0.65, 2.75, 0.21
# None is near the colour of CUB or the library. The marks tell the lines apart in grey.
_STAGE_LOOKS = (("#00795A", "s"), ("#A8497F", "^"), ("#4B2E9E", "D"), ("#6B7300", "v"))
_UNITS = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


def finding(times: Times, problem: str) -> str:
    """The stage that depends most on its input, against the library or the last stage."""
    whole = max(map(len, times.values()))
    spreads = {
        variant: max(own.values()) / min(own.values())
        for variant, own in times.items()
        if len(own) == whole
    }
    ours = [one for one in spreads if is_stage(one) or one == LIBRARY] or list(spreads)
    worst, top = max(ours, key=spreads.__getitem__), ours[-1]

    def part(variant: str) -> str:
        name = "the library" if variant == LIBRARY else subject_of(variant, problem)
        return f"{name.replace('Stage', 'stage')} by {gain_text(spreads[variant])}"

    return "The mix changes the time of " + ", and of ".join(map(part, dict.fromkeys([worst, top])))


def _round_time(seconds: float) -> str:
    unit, name = next((one for one in _UNITS if seconds > 0.99 * one[0]), _UNITS[-1])
    return f"{seconds / unit:g} {name}"


def _set_time_axis(axes: Axes, times: Times) -> None:
    every = [seconds for own in times.values() for seconds in own.values()]
    low, high = min(every) / 1.4, max(every) * 1.4
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1,) if high / low > 300 else (1, 2, 5)
    ticks = [step * 10.0**power for power in powers for step in steps]
    axes.set_yscale("log")
    axes.set_yticks(ticks, list(map(_round_time, ticks)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set_ylim(low, high)
    axes.set_ylabel("Time (logarithmic)")
    axes.grid(axis="y")


def _looks(variants: Sequence[str]) -> dict[str, tuple[str, str, str, float]]:
    """Colour, mark, dashes and width."""
    looks = {
        LIBRARY: (page.BLUE, "o", "-", 2.6),
        LIMIT: (page.INK, "", "--", 1.6),
        CUB: (page.VERMILION, ".", "-.", 1.2),
    }
    stages, dashes = cycle(_STAGE_LOOKS), cycle(("-.", ":"))
    for variant in variants:
        if is_stage(variant):
            looks[variant] = (*next(stages), "-", 2.0)
        elif variant not in looks:
            looks[variant] = (page.MUTED, ".", next(dashes), 1.2)
    return looks


def _draw(axes: Axes, times: Times, problem: str, inputs: int) -> None:
    low, high = axes.get_ylim()
    ends = {variant: math.log(own[max(own)] / low, high / low) for variant, own in times.items()}
    looks, rising = _looks(list(times)), sorted(ends, key=ends.__getitem__)
    places = spread_apart([ends[one] for one in rising], _LABEL_HEIGHT / _HEIGHT)
    for variant, place in zip(rising, places, strict=True):
        colour, mark, dashes, width = looks[variant]
        own, end = times[variant], ends[variant]
        # A case that was not timed leaves a gap.
        (line,) = axes.plot([own.get(at, math.nan) for at in range(inputs)], marker=mark)
        line.set(color=colour, linestyle=dashes, linewidth=width, zorder=2 + width)
        leader = [(max(own) + 0.5) / inputs, 1, 1.04], [end, end, place]
        axes.plot(*leader, ":", color=colour, lw=0.8, transform=axes.transAxes, clip_on=False)
        label = axes.text(1.045, place, name_of(variant, problem), transform=axes.transAxes)
        label.set(va="center", size=9.5, color=colour, weight="bold" if width > 1.5 else "normal")


def mixes_chart(plain: Ladder, specials: Sequence[Ladder], source: Source) -> Figure | None:
    """All at the plain input's headline size, in the order of the problem's labels."""
    problem = described(plain.problem)
    by_name = {one.special or "": one for one in (plain, *specials) if one.shape == plain.shape}
    names = [name for name in dict.fromkeys([*problem.inputs, *by_name]) if name in by_name]
    times: dict[str, dict[int, float]] = {}
    for place, name in enumerate(names):
        for variant in by_name[name].curves:
            if timing := by_name[name].timing(variant, plain.shape):
                times.setdefault(variant, {})[place] = timing.median_s
    if len(names) < 2 or not times:
        return None
    times = {variant: times[variant] for variant in sorted(times, key=variant_order)}
    sheet = page.new_page(
        finding(times, plain.problem),
        f"Time of {plain.problem} over {size_label(plain.shape)} {plain.element_type} elements, "
        "by input; lower is faster",
        source.warnings,
        [source.setup],
        _HEIGHT + _BOTTOM + 0.3,
    )
    axes = sheet.axes(_LEFT, _BOTTOM, page.WIDTH - _LEFT - _LABELS_WIDTH, _HEIGHT)
    labels = [page.clipped(problem.input_label(name), 11) for name in names]
    axes.set_xticks(range(len(names)), labels, size=9.5)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.set_xlabel(problem.inputs_vary.capitalize())
    _set_time_axis(axes, times)
    _draw(axes, times, plain.problem, len(names))
    return sheet.figure
