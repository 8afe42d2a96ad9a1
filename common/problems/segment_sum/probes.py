from warpladder._catalog.inputs import Input
from warpladder._catalog.probes import COUNTED, Probes

from ..families.segments.probes import IN_ORDER

PROBES = Probes(IN_ORDER, counted=Input("f32", COUNTED))
