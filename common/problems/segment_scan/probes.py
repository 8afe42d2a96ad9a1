from warpladder._catalog.probes import Probes

from ..families.segments.probes import IN_ORDER, mix

PROBES = Probes(
    IN_ORDER,
    counted=mix("lopsided", 1 << 17, "one long segment between short ones"),
    crowded=[
        [mix("lengths_50000_9", count, "long segments") for count in (20_000, 160_000, 310_000)]
    ],
    lines=[mix("whole", 20_000, "one segment")],
)
