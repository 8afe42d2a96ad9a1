import numpy as np

tolerance = 0
hints = [
    "k passes that each find the next largest will do for bronze. Mind the equal values.",
    "A warp can hold 32 values in order, one in each lane. Nearly every new value is smaller than "
    "all of them, and one vote shows that for 32 values at once.",
    "Find only the largest value of each tile, which runs at the limit. Any k of those give a "
    "bound that the answer cannot lie below, and few tiles reach it.",
]


def _case(values, k):
    values = np.asarray(values, "f4")
    return values, np.zeros(k, "f4"), np.empty(values.nbytes + 2**20, "u1"), len(values), k


def cases(rng):
    yield _case([-3], 1)
    yield _case([4, 9, 1, 9], 3)
    yield _case(-1e30 * (1 + rng.random(32)), 32)
    yield _case([2.5] * 1025, 7)
    yield _case(np.arange(2001), 32)
    yield _case(rng.integers(1, 400, 4099), 20)
    yield _case(rng.standard_normal(40_001), 32)


def timed(rng, n=2**26):
    return _case(rng.standard_normal(n, "f4"), min(n, 32))


def reference(values, largest, scratch, n, k):
    largest[:] = np.sort(np.partition(values, n - k)[n - k :])[::-1]
