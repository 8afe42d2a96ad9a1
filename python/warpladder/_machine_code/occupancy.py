"""How many blocks of a kernel one multiprocessor holds, by the rules of cuda_occupancy.h."""

from dataclasses import dataclass

from warpladder._machine_code.kernels import Resources
from warpladder._results.portrait import Multiprocessor

LANES = 32
_SCHEDULERS = 4
_REGISTER_UNIT = 256


@dataclass(frozen=True)
class Occupancy:
    blocks: int
    warps: int
    share: float
    """Of the warps that a multiprocessor can hold."""
    limited_by: str


def _rounded_up(amount: int, unit: int) -> int:
    return -(-amount // unit) * unit


def occupancy_of(resources: Resources, threads: int, room: Multiprocessor) -> Occupancy:
    """`resources` has the dynamic shared memory too."""
    warps = -(-threads // LANES)
    # Each scheduler has its own quarter of the registers.
    of_a_warp = _rounded_up(max(1, resources.registers) * LANES, _REGISTER_UNIT)
    # Cards from before shared memory was reserved give it out in larger pieces.
    unit = 128 if room.reserved_shared_bytes else 256
    shared = _rounded_up(resources.shared_bytes + room.reserved_shared_bytes, unit)
    limits = {
        "threads": room.threads // LANES // warps,
        "registers": room.registers // _SCHEDULERS // of_a_warp * _SCHEDULERS // warps,
        "shared memory": room.shared_bytes // max(shared, 1),
        "blocks": room.blocks,
    }
    cause = min(limits, key=limits.__getitem__)
    blocks = limits[cause]
    return Occupancy(blocks, blocks * warps, blocks * warps * LANES / room.threads, cause)
