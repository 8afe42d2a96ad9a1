"""`warpladder apply` against NumPy and scikit-image, on a GPU if there is one, else simulated."""

import math
import sys
from fractions import Fraction

import cv2
import numpy as np
import pytest
from skimage import io, metrics, transform

from applying import answer, array, in_a_fresh_folder, saved  # noqa: F401
from command_line import assert_refused, warpladder

TYPES = [np.uint8, np.int32, np.int64, np.float16, np.float32, np.float64]


def seeded(shape, dtype, seed=1):
    """Whole numbers, so that every order of adding gives the same result."""
    return np.random.default_rng(seed).integers(0, 200, shape).astype(dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.quick_for(r"float64")
def test_reductions_agree_with_numpy(dtype):
    values = seeded((37, 101), dtype)
    path, hits = saved(np.asfortranarray(values)), np.flatnonzero(values >= 197.5)
    assert answer("sum", path) == {"value": values.sum(dtype=np.float64)}
    assert answer("argmin", path) == {"value": values.min(), "index": values.argmin()}
    assert answer("argmax", path) == {"value": values.max(), "index": values.argmax()}
    assert answer("threshold", path, "--at", 197.5) == {"first": hits[0], "last": hits[-1]}


def test_it_says_where_it_ran():
    outcome = warpladder("apply", "sum", saved("\ufeff1,2\r\n3,4\r\n", "a.csv"))
    assert (outcome.status, outcome.out) == (0, "value: 10\n")
    assert "It ran on " in outcome.err


def test_whole_numbers_stay_exact():
    path = saved("9007199254740992\n9007199254740993\n", "a.txt")
    assert answer("sum", path) == {"value": 2**54 + 1}
    assert answer("threshold", path, "--at", 2**53 + 1)["first"] == 1
    assert [answer("threshold", path, "--at", at)["first"] for at in ("-inf", "1e30")] == [0, None]


def test_nan_and_no_match():
    path = saved("1\n5\nNaN\n5\n2\n", "a.txt")
    assert answer("argmin", path) == {"value": "nan", "index": 2}
    assert answer("threshold", path, "--at", 5) == {"first": 1, "last": 3}
    assert answer("threshold", path, "--at", 6) == {"first": None, "last": None}
    assert answer("threshold", saved(np.float32([0.7])), "--at", 0.7)["first"] == 0


@pytest.mark.slow
def test_the_moments_of_a_file_are_those_of_a_population():
    path = saved(np.float32([9998, 10002] * 50))
    assert [answer(name, path)["value"] for name in ("mean", "var", "std")] == [10_000, 4, 2]


def test_the_exact_sum_is_the_true_sum_rounded_once():
    values = np.float32([1e30, 0.1, 3, -1e30, 1e-3])
    true_sum = sum(Fraction(value) for value in values.tolist())
    assert answer("exact_sum", saved(values))["value"] == float(np.float32(true_sum))
    assert "first rounded" in warpladder("apply", "exact_sum", saved("0.1", "a.txt")).err


def test_empty_input():
    path = saved(np.zeros((0, 5), np.float32))
    assert answer("sum", path) == answer("exact_sum", path) == {"value": 0}
    assert answer("threshold", path, "--at", 0)["first"] is None
    assert array("summed_area", path).shape == (0, 5)
    assert array("matching", saved("", "a.csv")).shape == (0, 2)
    assert_refused(warpladder("apply", "argmin", path), "at least one value")


@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [(".png", "u1"), (".jpg", "u1"), (".tif", "u2"), (".tif", "f4"), (".npy", "f8")],
)
@pytest.mark.quick_for(r"png")
def test_psnr_agrees_with_scikit_image(suffix, dtype):
    paths = [f"{seed}{suffix}" for seed in (1, 2)]
    for seed, path in enumerate(paths):
        values = seeded((31, 33, 3), dtype, seed)
        write = np.save if suffix == ".npy" else io.imsave
        options = {} if suffix == ".npy" else {"check_contrast": False}
        write(path, values / 201 if dtype[0] == "f" else values, **options)
    left, right = map(np.load if suffix == ".npy" else io.imread, paths)
    expected = {
        "mse": metrics.mean_squared_error(left, right),
        "psnr_db": metrics.peak_signal_noise_ratio(left, right),
    }
    # Two JPEG decoders may round a few samples differently.
    assert answer("psnr", *paths) == pytest.approx(expected, rel=1e-3 if suffix == ".jpg" else 1e-7)
    assert answer("psnr", paths[0], paths[0]) == {"mse": 0, "psnr_db": "inf"}


def test_sixteen_bit_colour_keeps_its_low_bits():
    for level in (256, 257):
        cv2.imwrite(f"{level}.png", np.full((4, 5, 3), level, np.uint16))
    result = answer("psnr", "256.png", "257.png")
    assert result == {"mse": 1, "psnr_db": pytest.approx(96.3295, abs=5e-5)}


def test_whole_numbers_in_text_need_a_peak():
    paths = saved("0 16", "a.txt"), saved("16 0", "b.txt")
    assert_refused(warpladder("apply", "psnr", *paths), "--peak")
    decibels = pytest.approx(10 * math.log10(255**2 / 256))
    assert answer("psnr", *paths, "--peak", 255) == {"mse": 256, "psnr_db": decibels}


@pytest.mark.parametrize(("shape", "dtype"), [((5, 4), "uint8"), ((4, 5), "uint16")])
def test_mismatched_images_are_refused_with_both_shapes(shape, dtype):
    paths = saved(np.zeros((4, 5), np.uint8)), saved(np.zeros(shape, dtype), "b.npy")
    outcome = warpladder("apply", "psnr", *paths)
    assert_refused(outcome, "a.npy is 4x5 uint8", f"b.npy is {shape[0]}x{shape[1]} {dtype}")


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("shape", [(45, 70), (9, 11, 3)])
@pytest.mark.quick_for(r"float64")
def test_scans_agree_with_numpy_and_scikit_image(shape, dtype):
    values = seeded(shape, dtype)
    path = saved(values)
    assert np.array_equal(array("scan", path), values.cumsum())
    assert np.array_equal(array("row_scan", path), values.cumsum(1))
    assert np.array_equal(array("column_scan", path), values.cumsum(0))
    channels = np.moveaxis(np.atleast_3d(values), 2, 0)
    tables = np.dstack([transform.integral_image(channel) for channel in channels])
    assert np.array_equal(array("summed_area", path), tables.reshape(shape))


@pytest.mark.slow
def test_an_array_goes_to_csv_or_else_to_standard_output(tmp_path):
    path = saved("1,2\n3,4\n", "a.csv")
    assert warpladder("apply", "summed_area", path).out == "1,3\n4,10\n"
    assert answer("scan", path, "--out", "b.CSV")["shape"] == [4]
    assert (tmp_path / "b.CSV").read_text() == "1\n3\n6\n10\n"


def test_matching_keeps_what_a_pass_in_list_order_keeps():
    pairs = (np.random.default_rng(1).integers(-300, 300, (2000, 2)) * 10**16).tolist()
    used, kept = set(), []
    for left, right in pairs:
        if left != right and used.isdisjoint((left, right)):
            used |= {left, right}
            kept.append([left, right])
    text = "from,to\n" + "".join(f"{left},{right}\n" for left, right in pairs)
    assert array("matching", saved(text, "a.csv")).tolist() == kept


def test_an_input_is_never_overwritten(tmp_path):
    path = saved("1,2\n", "a.csv")
    (tmp_path / "link.csv").symlink_to(path)
    for out in (path, "link.csv", tmp_path / path):
        assert_refused(warpladder("apply", "scan", path, "--out", out), "is an input")
    assert (tmp_path / path).read_text() == "1,2\n"


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("1", ["product"], "choose from sum"),
        ("1", ["psnr"], "two files"),
        ("1", ["threshold"], "needs --at"),
        ("1", ["threshold", "--at", "nan"], "takes a number"),
        ("1", ["sum", "--at", "1"], "--at is for threshold"),
        ("1", ["scan", "--out", "b.txt"], ".npy or .csv"),
        ("1", ["scan", "--out", "no/b.csv"], "no folder"),
        ("1", ["scan", "--json"], "needs --out"),
        ("1 2 3", ["matching"], "two columns"),
        ("1 2\n3 4.5", ["matching"], "pair 2 is 3.0, 4.5"),
        (f"{2**62} {2**62}", ["sum"], "overflow"),
        ("1e300", ["exact_sum"], "too large"),
    ],
)
def test_a_request_that_cannot_be_met_gets_one_message(text, arguments, message):
    assert_refused(warpladder("apply", *arguments, saved(text, "a.csv")), message)


def test_it_always_says_what_it_read():
    text, binary = saved("100,200\n300,400\n", "a.csv"), saved(np.ones((2, 3), np.float32))
    assert "a.csv: read 2 rows of 2 columns, as int64" in warpladder("apply", "sum", text).err
    assert "a.npy: read 2x3 float32" in warpladder("apply", "sum", binary).err


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_without_the_extra_an_image_gets_the_pip_command(monkeypatch, name):
    cv2.imwrite(name, np.ones((2, 2), np.uint8))
    for module in ("cv2", "tifffile"):
        monkeypatch.setitem(sys.modules, module, None)
    assert_refused(warpladder("apply", "sum", name), name, 'pip install "warpladder[apply]"')
