import numpy as np

hints = [
    "A warp that reads along a row writes down a column, which wastes most of each sector.",
    "Turn a tile around in shared memory, so that both the loads and the stores run along rows.",
    "Look at the banks of a tile's column, and give each thread several loads before the barrier.",
]


def _case(rng, rows, columns):
    return rng.random((rows, columns), "f4"), np.zeros((columns, rows), "f4"), rows, columns


def cases(rng):
    for rows, columns in ((1, 1), (2, 3), (1, 70), (70, 1), (32, 32), (33, 65), (301, 130)):
        yield _case(rng, rows, columns)


def timed(rng, n=2**26):
    rows = 1 << n.bit_length() // 2
    return _case(rng, rows, n // rows)


def reference(input, output, rows, columns):
    output[:] = input.T
