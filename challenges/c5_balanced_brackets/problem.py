import numpy as np

hints = [
    "Count +1 for ( and -1 for ). Both answers follow from the final depth and the lowest depth.",
    "Those two numbers of a stretch, counted from 0 at its start, give the same two of a pair of "
    "stretches. Keep left and right apart: block_scan does, and block_reduce does not.",
    "Load 16 bytes at a time. With a few operations on a whole word, turn each of its bytes into "
    "+1, -1 or 0. Then __dp4a gives the depth after any of the four in one instruction.",
]


def _case(text):
    text = np.frombuffer(text, "u1")
    return text, np.zeros(2, "i4"), np.empty(len(text) + 2**20, "u1"), len(text)


def _random(rng, n):
    letters = b"()" * 64 + bytes(range(0, 256, 4)) + bytes(range(41, 256, 4)).ljust(64, b"*")
    return rng.bytes(n).translate(letters)


def cases(rng):
    for text in (b"(", b")", b"()", b")(", b")(a)(()", b"no brackets", bytes(range(256)) * 3):
        yield _case(text)
    yield _case(_random(rng, 4099))
    yield _case(b"(" * 20_001 + b")" * 20_001)
    yield _case(_random(rng, 100_003))


def timed(rng, n=2**28):
    return _case(_random(rng, n))


def reference(text, unmatched, scratch, n):
    steps = (text == ord("(")).view("i1") - (text == ord(")")).view("i1")
    depth = np.cumsum(steps, dtype="i4")
    lowest = min(0, depth.min())
    unmatched[:] = -lowest, depth[-1] - lowest
