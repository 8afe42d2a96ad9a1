import numpy as np

hints = [
    "Select the elements at which a run ends. A scan of their flags gives each its place.",
    "A run's length is the distance from the end before. Carry the latest end through the same "
    "scan as the count: one is a sum, and the other a maximum.",
    "Both numbers fit one 64-bit word, with two bits left for the state of a look-back. A thread "
    "needs to keep only a bit for each of its elements, so it can take many.",
]


def _runs(rng, n, mean_length):
    """Neighbouring runs differ, but a value comes back soon."""
    starts = rng.random(n, "f4") < 1 / mean_length
    return (np.cumsum(starts, dtype="i4") % 5 - 2) * 1000


def _case(values):
    values = np.asarray(values, "i4")
    results = (np.zeros(count, "i4") for count in (len(values), len(values), 1))
    return values, *results, np.empty(values.nbytes + 2**20, "u1"), len(values)


def cases(rng):
    for values in ([5], [7, 7, 2, 2, 2, 7], [0, 0, 0, 1], range(300), [0] * 1025):
        yield _case(values)
    yield _case(_runs(rng, 4099, 3))
    yield _case(np.repeat([3, 4, 3, 5], [900, 20_001, 9000, 7]))
    yield _case(_runs(rng, 50_001, 16))


def timed(rng, n=2**26):
    return _case(_runs(rng, n, 16))


def reference(values, symbols, lengths, runs, scratch, n):
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    symbols[: len(starts)] = values[starts]
    lengths[: len(starts)] = np.diff(starts, append=n)
    runs[0] = len(starts)
