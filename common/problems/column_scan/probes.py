"""What the exercises of the column scan are checked on."""

from ..families.scan.probes import DOWN, TALL, matrix_probes

PROBES = matrix_probes(crowded=[TALL], lines=[DOWN])
