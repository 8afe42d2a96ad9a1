"""The other libraries in a run: which is fastest, and what to call it."""

from collections.abc import Mapping

from warpladder._catalog.problems import described
from warpladder._catalog.variants import common_peer_label
from warpladder._results import Results, Timing

# Thrust is released with CUB, and NPP with the toolkit.
_VERSIONS = {
    "cub": ("cub_version", "{}"),
    "thrust": ("cub_version", "{}"),
    "torch": ("torch_version", "{}"),
    "npp": ("toolkit", "of CUDA {}"),
}


def best_peer(timings: Mapping[str, Timing | None]) -> str | None:
    """Of one piece of work, by variant. A problem's own peers are this project's code."""
    times = {name: one.median_s for name, one in timings.items() if one and common_peer_label(name)}
    return min(times, key=times.__getitem__, default=None)


def is_composed(problem: str, peer: str) -> bool:
    return peer in described(problem).composed


def release_of(peer: str, results: Results, problem: str) -> str:
    """Empty if it has none, or the file does not say."""
    key, _ = _VERSIONS.get(peer.partition("_")[0], ("", ""))
    return results.fact(key, problem).partition("+")[0]


def label_with_version(peer: str, results: Results, problem: str) -> str:
    _, form = _VERSIONS.get(peer.partition("_")[0], ("", ""))
    label, version = common_peer_label(peer) or peer, release_of(peer, results, problem)
    name, _, kind = label.partition(" ")
    return ", ".join(filter(None, [f"{name} {form.format(version)}", kind])) if version else label
