"""What the exercises of the summed-area table are checked on."""

from warpladder._catalog.probes import ones

from ..families.scan.probes import ACROSS, DOWN, TALL, WIDE, ScanCause, matrix_probes

PROBES = matrix_probes(
    ones((165, 133), ScanCause.LOST_DIAGONAL), crowded=[TALL, WIDE], lines=[DOWN, ACROSS]
)
