"""For each function: seeded arguments, and what NumPy makes of them."""

import warnings
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

_HALF_ERRORS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2e-6, "float64": 1e-13}


@dataclass
class Case:
    arrays: dict
    expected: object
    dtype: str
    """Of the result."""
    options: dict = field(default_factory=dict)
    scale: float = 0
    """Of the terms that were added: an error is a share of this."""
    second: object = None
    """The second result, where there is one that must be exact."""

    def assert_right(self, got):
        expected = np.asarray(self.expected)
        assert got.shape == expected.shape
        if self.scale == 0 or self.dtype not in _HALF_ERRORS:
            np.testing.assert_array_equal(got, expected)
        else:
            error = _HALF_ERRORS[self.dtype]
            np.testing.assert_allclose(got.astype(float), expected, error, error * self.scale)


def _shape(random, least=0, *, may_be_empty=True):
    shape = random.choice([1, 2, 3, 4, 5, 8], random.integers(least, 5)).tolist()
    if shape and random.random() < 0.5:
        shape[random.integers(len(shape))] = int(random.choice([33, 256, 1031, 9001]))
        while np.prod(shape) > 40_000:
            shape[int(np.argsort(shape)[-2])] -= 1
    if shape and may_be_empty and random.random() < 0.12:
        shape[random.integers(len(shape))] = 0
    return tuple(shape)


def _values(random, shape, dtype):
    """Eighths below 4, which every float holds."""
    if dtype == "bool":
        return np.asarray(random.random(shape) < 0.5)
    if "int" in dtype:
        return np.asarray(random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype))
    return np.asarray(random.integers(-31, 32, shape) / 8, dtype.replace("bfloat16", "float32"))


def _wide(values):
    return values.astype(float) if values.dtype.kind == "f" else values


def _sum_type(dtype):
    return dtype if "float" in dtype else "uint64" if dtype.startswith("u") else "int64"


def _axis(random, shape, *, optional=True):
    if optional and (not shape or random.random() < 0.25):
        return None
    return int(random.integers(-len(shape), len(shape)))


def _with_nan(random, values):
    if values.dtype.kind == "f" and values.size and random.random() < 0.3:
        values.flat[random.integers(values.size)] = np.nan
    return values


def _reduction(name):
    def case(random, dtype):
        shape = _shape(random, may_be_empty=name == "sum")
        x, axis = _with_nan(random, _values(random, shape, dtype)), _axis(random, shape)
        if not name.startswith("arg") and random.random() < 0.35:
            axis = tuple(random.permutation(len(shape))[: random.integers(len(shape) + 1)].tolist())
        options = {"axis": axis, "keepdims": bool(random.integers(2))}
        result = "int64" if name.startswith("arg") else _sum_type(dtype) if name == "sum" else dtype
        expected = getattr(np, name)(_wide(x), **options)
        return Case({"x": x}, expected, result, options, float(name == "sum"))

    return case


def _moment(name):
    def case(random, dtype):
        shape = _shape(random)
        x, axis = _with_nan(random, _values(random, shape, dtype)), _axis(random, shape)
        if random.random() < 0.35:
            axis = tuple(random.permutation(len(shape))[: random.integers(len(shape) + 1)].tolist())
        options = {"axis": axis, "keepdims": bool(random.integers(2))}
        if name != "mean":
            options["ddof"] = float(random.choice([0, 1, 2.5]))
            x = np.asarray(x + 10_000) if dtype in ("float32", "float64") else x
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of lines that are too short
            # In float64, NumPy's own sum along a strided axis can be further out than we allow.
            expected = getattr(np, name)(x.astype(np.longdouble), **options).astype(float)
        scale = (
            1e-3 if name != "mean" else 1 if "float" in dtype else 1 + abs(x * 1.0).max(initial=0)
        )
        return Case({"x": x}, expected, dtype if "float" in dtype else "float64", options, scale)

    return case


def _scan(operation):
    def case(random, dtype):
        shape = _shape(random)
        x, axis = _with_nan(random, _values(random, shape, dtype)), _axis(random, shape)
        if operation is np.multiply and "float" in dtype:
            x = np.asarray(np.where(x < 0, -1, 1), x.dtype)
            x.flat[: 3 * bool(x.size)] *= 2
        exclusive, reverse = (bool(flag) for flag in random.integers(0, 2, 2))
        widens = operation in (np.add, np.multiply)
        lines = np.moveaxis(_wide(x.reshape(-1) if axis is None else x), axis or 0, 0)
        if widens and "float" not in dtype:
            lines = lines.astype(_sum_type(dtype))
        scanned = operation.accumulate(lines[::-1] if reverse else lines)
        if exclusive:
            scanned = np.roll(scanned, 1, 0)
            scanned[:1] = operation.identity if widens else _end_of(dtype, operation is np.minimum)
        expected = np.moveaxis(scanned[::-1] if reverse else scanned, 0, axis or 0)
        options = {"axis": axis, "exclusive": exclusive, "reverse": reverse}
        return Case({"x": x}, expected, _sum_type(dtype) if widens else dtype, options, widens)

    return case


def _end_of(dtype, highest):
    if "int" in dtype:
        return np.iinfo(dtype).max if highest else np.iinfo(dtype).min
    return highest if dtype == "bool" else np.inf if highest else -np.inf


def _summed_area(random, dtype):
    x = _values(random, _shape(random, 2), dtype)
    return Case({"x": x}, _wide(x).cumsum(-1).cumsum(-2), _sum_type(dtype), scale=1)


def _narrowed(random, shape):
    """One that broadcasts to it."""
    if random.random() < 0.6:
        return shape
    kept = shape[random.integers(len(shape) + 1) :]
    return tuple(size if random.random() < 0.6 else 1 for size in kept)


def _recurrence(random, dtype):
    shape = _shape(random, 1)
    axis = _axis(random, shape, optional=False)
    a, b = _values(random, _narrowed(random, shape), dtype), _values(random, shape, dtype)
    a /= 4
    factors, terms = (np.moveaxis(_wide(one), axis, 0) for one in np.broadcast_arrays(a, b))
    start = (
        _values(random, _narrowed(random, terms.shape[1:]), dtype) if random.integers(2) else None
    )
    h, state = np.empty(terms.shape), 0 if start is None else start
    options = {"axis": axis, "reverse": bool(random.random() < 0.3)}
    for step in range(len(h))[:: -1 if options["reverse"] else 1]:
        h[step] = state = factors[step] * state + terms[step]
    return Case({"a": a, "b": b, "start": start}, np.moveaxis(h, 0, axis), dtype, options, 30)


def _softmax(random, dtype):
    shape = _shape(random, 1)
    x, axis = _values(random, shape, dtype), _axis(random, shape, optional=False)
    powers = np.exp(_wide(x))
    return Case({"x": x}, powers / powers.sum(axis, keepdims=True), dtype, {"axis": axis}, 1e-4)


def _log_softmax(random, dtype):
    case = _softmax(random, dtype)
    return Case(case.arrays, np.log(case.expected), dtype, case.options, 4)


def _norm(centres):
    def case(random, dtype):
        shape = _shape(random, 1)
        x, axis = _values(random, shape, dtype), _axis(random, shape, optional=False)
        weight, bias = (
            _values(random, shape[axis], dtype) if n else None for n in random.integers(0, 2, 2)
        )
        rows, count = np.moveaxis(_wide(x), axis, -1), max(shape[axis], 1)
        rows = rows - centres * rows.sum(-1, keepdims=True) / count
        rows = rows / np.sqrt((rows * rows).sum(-1, keepdims=True) / count + 0.25)
        rows = rows * (1 if weight is None else weight) + (0 if bias is None else bias)
        arrays = {"x": x, "weight": weight, "bias": bias}
        return Case(arrays, np.moveaxis(rows, -1, axis), dtype, {"axis": axis, "eps": 0.25}, 4)

    return case


def _logsumexp(random, dtype):
    shape = _shape(random)
    x, axis = _with_nan(random, _values(random, shape, dtype)), _axis(random, shape)
    if random.random() < 0.35:
        axis = tuple(random.permutation(len(shape))[: random.integers(len(shape) + 1)].tolist())
    options = {"axis": axis, "keepdims": bool(random.integers(2))}
    with np.errstate(divide="ignore"):
        expected = np.log(np.sum(np.exp(_wide(x)), **options))
    return Case({"x": x}, expected, dtype, options, 1)


def _cross_entropy(random, dtype):
    shape = _shape(random, 1)
    scores, axis = _values(random, shape, dtype), _axis(random, shape)
    lines = np.moveaxis(_wide(scores), int(len(shape) > 1) if axis is None else axis, -1)
    ignored = int(random.choice([-100, 0]))
    target = np.asarray(random.integers(0, max(lines.shape[-1], 1), lines.shape[:-1]))
    target[(random.random(target.shape) < 0.2) | (lines.shape[-1] == 0)] = ignored
    chosen = (lines * (np.arange(lines.shape[-1]) == target[..., None])).sum(-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        losses = np.where(target == ignored, 0, np.log(np.exp(lines).sum(-1)) - chosen)
        ways = {"none": losses, "mean": losses.sum() / (target != ignored).sum()}
    # A sum of many losses would overflow a half.
    ways |= {} if dtype == "float16" else {"sum": losses.sum()}
    reduction = str(random.choice(list(ways)))
    options = {"axis": axis, "ignore_index": ignored, "reduction": reduction}
    arrays = {"scores": scores, "target": target.astype("int64" if "32" in dtype else "int32")}
    return Case(arrays, ways[reduction], dtype, options, 1)


def _select(random, dtype):
    x = _values(random, _shape(random), dtype)
    mask = np.asarray(random.random(x.shape) < random.choice([0, 0.02, 0.5, 1]))
    return Case({"x": x, "mask": mask}, x[mask], dtype)


def _histogram(random, dtype):
    x = _values(random, _shape(random), dtype)
    ends = [None, (-1.5, 2.0) if "float" in dtype else (-50.5, 100.0)][random.integers(2)]
    options = {"bins": int(random.choice([1, 10, 300, 9000])), "range": ends}
    values = x.astype(np.float32) if dtype == "float16" else x
    return Case({"x": x}, np.histogram(values, options["bins"], ends)[0], "int64", options)


def _bincount(random, dtype):
    highest = min(
        random.choice([3, 256, 10_000]), 2 if dtype == "bool" else np.iinfo(dtype).max + 1
    )
    x = random.integers(0, highest, random.choice([0, 1, 77, 20_000])).astype(dtype)
    options = {"minlength": int(random.choice([0, 5, 256, 300]))}
    return Case({"x": x}, np.bincount(x.astype(int), **options), "int64", options)


def _exact_sum(random, dtype):
    x = _values(random, _shape(random), dtype)
    if x.size > 2:
        x.flat[0], x.flat[-1] = 1e30, -1e30
    return Case({"x": x}, _wide(x)[abs(x) < 1e20].sum(), dtype)


def _psnr(random, dtype):
    shape = _shape(random, may_be_empty=False)
    a, b = _values(random, shape, dtype), _values(random, shape, dtype)
    peak = [None, 100.0][random.integers(2)]
    usual = 1 if "float" in dtype else np.iinfo(dtype).max
    with np.errstate(divide="ignore"):
        expected = 10 * np.log10((peak or usual) ** 2 / np.mean((a.astype(float) - b) ** 2))
    return Case({"a": a, "b": b}, expected, "float64", {"peak": peak}, 10)


def _threshold_bounds(random, dtype):
    x = _with_nan(random, _values(random, _shape(random), dtype))
    levels = [3.875, 4, -1.0625] if "float" in dtype else [100.5, -(2**70), np.iinfo(dtype).max + 1]
    level = levels[random.integers(3)]
    found = [index for index, value in enumerate(x.reshape(-1).tolist()) if value >= level]
    return Case({"x": x}, [found[0], found[-1]] if found else None, "int64", {"threshold": level})


def _matching(random, dtype):
    pairs = random.integers(0, 120, (random.choice([0, 1, 50, 600]), 2)).astype(dtype)
    taken, kept = set(), []
    for left, right in pairs.tolist():
        kept.append(left != right and not {left, right} & taken)
        taken |= {left, right} if kept[-1] else set()
    return Case(
        {"pairs": pairs},
        np.array(kept, bool),
        "bool",
        {"id_count": [None, 200][random.integers(2)]},
    )


def _segments(way):
    def case(random, dtype):
        x = _with_nan(random, _values(random, _shape(random, 1), dtype))
        count = random.choice([0, 1, 4, 300 if x[:1].size < 99 else 2])
        offsets = np.sort(random.integers(0, len(x) + 1, count + 1))
        if random.random() < 0.6:
            offsets[[0, -1]] = 0, len(x)
        parts = [_wide(x)[start:end] for start, end in pairwise(offsets)]
        mean = dtype if "float" in dtype else "float64"
        result = {"mean": mean, "min": dtype, "max": dtype}.get(way) or _sum_type(dtype)
        wide = float if "float" in result else result
        expected = np.zeros((len(x) if way == "cumsum" else count, *x.shape[1:]), wide)
        lowest, highest = (-np.inf, np.inf) if "float" in dtype else (False, True)
        if "int" in dtype:
            lowest, highest = np.iinfo(dtype).min, np.iinfo(dtype).max
        empty = {"sum": 0, "mean": np.nan, "min": highest, "max": lowest}
        for index, part in enumerate(parts):
            if way == "cumsum":
                expected[offsets[index] : offsets[index + 1]] = part.cumsum(0)
            else:
                expected[index] = getattr(part, way)(0) if len(part) else empty[way]
        # Each type of offsets is a build too.
        offsets = offsets.astype("int64" if "float" in dtype else "int32")
        return Case(
            {"x": x, "offsets": offsets}, expected, result, {}, float(way not in ("min", "max"))
        )

    return case


def _keys(random, shape, dtype):
    """With many ties, and the ends of the type."""
    keys = _values(random, shape, dtype)
    if "float" in dtype:
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]
    else:
        special = [0, 1] if dtype == "bool" else [0, np.iinfo(dtype).min, np.iinfo(dtype).max]
    chosen = random.choice(np.array(special, keys.dtype), shape)
    return np.where(random.random(shape) < 0.2, chosen, keys)


def _sort(name):
    def case(random, dtype):
        keys = _keys(random, _shape(random), dtype)
        options = {"axis": _axis(random, keys.shape), "descending": bool(random.integers(2))}
        ranks = np.unique(keys, return_inverse=True)[1].reshape(keys.shape)
        order = np.argsort(-ranks if options["descending"] else ranks, options["axis"], "stable")

        def ordered(array):
            return np.take_along_axis(array, order, options["axis"])

        if name == "argsort":
            return Case({"x": keys}, order, "int64", options)
        if name == "sort":
            return Case({"x": keys}, ordered(keys), dtype, options)
        arrays = {"keys": keys, "values": _values(random, keys.shape, "int32")}
        return Case(arrays, ordered(keys), dtype, options, second=ordered(arrays["values"]))

    return case


def _unique(random, dtype):
    x, return_counts = _keys(random, _shape(random), dtype), bool(random.integers(2))
    values, counts = np.unique(x, return_counts=True)
    options = {"return_counts": return_counts}
    return Case({"x": x}, values, dtype, options, second=counts if return_counts else None)


# Each function and type is a build, so the types are shared out among the functions.
CASES = {
    "sum": (_reduction("sum"), "float32 int8 float16"),
    "mean": (_moment("mean"), "float32 bfloat16 bool"),
    "var": (_moment("var"), "float32 float64 int8"),
    "std": (_moment("std"), "float32 bfloat16"),
    "min": (_reduction("min"), "float64 bool"),
    "max": (_reduction("max"), "uint16 bfloat16"),
    "argmin": (_reduction("argmin"), "float32 uint8"),
    "argmax": (_reduction("argmax"), "int64 float16"),
    "cumsum": (_scan(np.add), "float32 bool bfloat16"),
    "cumprod": (_scan(np.multiply), "float64 int16"),
    "cummin": (_scan(np.minimum), "uint32"),
    "cummax": (_scan(np.maximum), "float16 bool"),
    "summed_area": (_summed_area, "float32 uint8"),
    "recurrence": (_recurrence, "float32 float64 float16"),
    "softmax": (_softmax, "float32 float64 bfloat16"),
    "log_softmax": (_log_softmax, "float32 float16"),
    "layer_norm": (_norm(centres=True), "float32 float64 float16"),
    "rms_norm": (_norm(centres=False), "float32 bfloat16"),
    "logsumexp": (_logsumexp, "float32 float64"),
    "cross_entropy": (_cross_entropy, "float32 float16"),
    "select": (_select, "float32 int8 uint64"),
    "histogram": (_histogram, "float32 int16 float16"),
    "bincount": (_bincount, "uint8 int32 bool"),
    "exact_sum": (_exact_sum, "float32"),
    "psnr": (_psnr, "uint8 float32 float64"),
    "threshold_bounds": (_threshold_bounds, "float32 uint64"),
    "matching": (_matching, "int32 uint8"),
    "segment_sum": (_segments("sum"), "float32 uint8"),
    "segment_mean": (_segments("mean"), "float32"),
    "segment_min": (_segments("min"), "float32"),
    "segment_max": (_segments("max"), "float32"),
    "segment_cumsum": (_segments("cumsum"), "float32"),
    "sort": (_sort("sort"), "float32 bool"),
    "argsort": (_sort("argsort"), "float32 bfloat16"),
    "sort_pairs": (_sort("sort_pairs"), "float32"),
    "unique": (_unique, "float32 bool"),
}
