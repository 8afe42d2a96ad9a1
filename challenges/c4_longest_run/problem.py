import numpy as np

hints = [
    "Find a small summary of a stretch from which that of two neighbouring stretches follows.",
    "A run may cross from one stretch into the next, so a summary must describe both of its ends. "
    "Joining summaries is associative, but left and right may not be swapped.",
    "warp_reduce and block_reduce do not keep the order, and block_scan does: its last thread gets "
    "the whole. Joining is costly, so let each thread first walk 16 or 32 elements of its own.",
]


def _runs(rng, n, mean_length):
    """Neighbouring runs differ, but a value comes back soon."""
    starts = rng.random(n, "f4") < 1 / mean_length
    return (np.cumsum(starts, dtype="i4") % 5 - 2) * 1000


def _case(values):
    values = np.asarray(values, "i4")
    return values, np.zeros(1, "i4"), np.empty(values.nbytes + 2**20, "u1"), len(values)


def cases(rng):
    for values in ([5], [7, 7, 2, 2, 2, 7], [0, 0, 0, 1], [1, 0, 0, 0], range(100), [0] * 1025):
        yield _case(values)
    yield _case(_runs(rng, 4099, 16))
    yield _case(np.repeat([3, 4, 3, 5], [900, 20_001, 9000, 7]))
    yield _case(_runs(rng, 50_001, 700))


def timed(rng, n=2**26):
    return _case(_runs(rng, n, 16))


def reference(values, longest, scratch, n):
    starts = np.flatnonzero(values[1:] != values[:-1]) + 1
    longest[0] = np.diff(starts, prepend=0, append=n).max()
