"""What the exercises of softmax and the norms are checked on."""

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import Probe, Probes, empty, usual_probes

RAGGED = (3, 1101)


def special(name: str, about: str, cause: Cause) -> Probe:
    return Probe(Input("f32", RAGGED, about, special=name), cause)


def normalising_probes(first: list[Probe], hard: list[Probe], longest: int) -> Probes:
    probes = [
        *first,
        *usual_probes(Input("f32", RAGGED), (1, longest), "f16", "bf16"),
        Probe(Input("f32", (70, 5)), Usual.LARGE_INPUT),
        *hard,
        *empty((0, 5), (5, 0)),
    ]
    return Probes(probes, Input("f32", (16, 4096)))
