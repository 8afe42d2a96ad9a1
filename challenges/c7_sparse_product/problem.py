import numpy as np

hints = [
    "With a thread for each row, neighbouring lanes load entries that lie far apart. With a warp "
    "for each, half of the lanes have no entry.",
    "The entries of neighbouring rows lie side by side. Loading and multiplying them needs no "
    "knowledge of which row each belongs to.",
    "Let a block put the products of all its rows into shared memory, a part at a time and with "
    "several loads in flight for each thread. Then a thread can add up each row.",
]


def _case(rng, lengths):
    rows = len(lengths)
    offsets = np.append(0, np.cumsum(lengths)).astype("i4")
    columns = np.repeat(np.arange(rows, dtype="i4"), lengths)
    columns = (columns + rng.integers(-64, 65, len(columns), "i4")).clip(0, rows - 1)
    values, x = rng.random(len(columns), "f4"), rng.random(rows, "f4")
    return offsets, columns, values, x, np.zeros(rows, "f4"), rows


def cases(rng):
    for lengths in ([1], [2, 0, 3], [0, 0, 1, 0], [33] * 5, [3] * 300 + [9001] + [0, 1] * 200):
        yield _case(rng, lengths)
    yield _case(rng, rng.integers(0, 33, 2001))


def timed(rng, n=2**21):
    # Rows come in pairs of 32 entries, so that the size does not depend on chance.
    half = rng.integers(0, 33, max(1, n // 2))
    return _case(rng, np.column_stack([half, 32 - half]).ravel())


def reference(offsets, columns, values, x, y, rows):
    row_of_entry = np.repeat(np.arange(rows), np.diff(offsets))
    y[:] = np.bincount(row_of_entry, values * x[columns], rows)
