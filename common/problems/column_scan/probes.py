"""What the exercises of the column scan are checked on."""

from ..families.scan.probes import TALL, matrix_probes

PROBES = matrix_probes(crowded=[TALL])
