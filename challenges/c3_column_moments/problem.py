import numpy as np

tolerance = 1e-3
hints = [
    "A thread for each column coalesces, but 4096 threads cannot keep a GPU's memory busy.",
    "Cut the rows into bands, and give each band's part of a column to a thread of its own.",
    "To read the matrix only once, add up the distances from some value of the column, and their "
    "squares. Such sums from different bands can simply be added.",
]


def _case(rng, rows, columns, centre=0):
    values = rng.random((rows, columns), "f4")
    values += centre
    results = np.zeros(columns, "f4"), np.zeros(columns, "f4")
    return values, *results, np.empty(values.nbytes + 2**20, "u1"), rows, columns


def cases(rng):
    for rows, columns in ((1, 1), (3, 2), (2, 300), (1001, 3), (259, 131)):
        yield _case(rng, rows, columns)
    yield _case(rng, 300, 37, centre=1000)


def timed(rng, n=2**26):
    columns = max(1, (1 << n.bit_length() // 2) // 2)
    return _case(rng, n // columns, columns)


def reference(input, mean, variance, scratch, rows, columns):
    mean[:] = input.mean(0, dtype="f8")
    variance[:] = input.var(0, dtype="f8")
