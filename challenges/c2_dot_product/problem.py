import numpy as np

hints = [
    "Multiply as you load, and the rest is a sum. The products never need to be stored.",
    "Let each thread add up many products before its block combines anything.",
    "Load 16 bytes at a time from both arrays, and take the last few elements singly.",
]


def _case(rng, n):
    scratch = np.empty(4 * n + 2**20, "u1")
    return rng.random(n, "f4"), rng.random(n, "f4"), np.zeros(1, "f4"), scratch, n


def cases(rng):
    for n in (1, 3, 32, 257, 1023, 4099, 70_001):
        yield _case(rng, n)


def timed(rng, n=2**26):
    return _case(rng, n)


def reference(a, b, total, scratch, n):
    total[0] = (a * b).sum(dtype="f8")
