"""`apply` for softmax, the norms, recurrences, select and the histogram, against NumPy."""

import cv2
import numpy as np
import pytest

import warpladder as wl
from applying import answer, array, in_a_fresh_folder, saved  # noqa: F401
from command_line import assert_refused, warpladder


def normal(shape, dtype=np.float32, seed=1):
    return np.random.default_rng(seed).normal(0, 3, shape).astype(dtype)


@pytest.mark.parametrize(
    ("shape", "axis"), [((9,), None), ((5, 70), None), ((3, 4, 5), 1), ((0, 3), 0)]
)
def test_softmax_along_any_axis(shape, axis):
    values = normal(shape)
    powers = np.exp(values.astype(np.float64))
    expected = powers / powers.sum(-1 if axis is None else axis, keepdims=True)
    got = array("softmax", saved(values), *([] if axis is None else ["--axis", axis]))
    assert (got.shape, got.dtype) == (shape, np.float32)
    np.testing.assert_allclose(got, expected, rtol=1e-5)


@pytest.mark.parametrize("problem", ["softmax", "layer_norm", "rms_norm"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_it_gives_the_very_bits_of_the_function_on_arrays(problem, dtype):
    values = normal((3, 50), dtype) / 1000
    got = array(problem, saved(values))
    assert got.dtype == dtype
    np.testing.assert_array_equal(got, getattr(wl, problem)(values))


@pytest.mark.slow
def test_logsumexp_and_the_mean_loss_of_each_line():
    scores = saved(np.float32([[0, 120], [5, 5], [7, 7]]))
    np.testing.assert_allclose(array("logsumexp", scores), [120, 5.693147, 7.693147], 1e-6)
    loss = answer("cross_entropy", scores, saved("0\n-100\n1\n", "classes.csv"))
    assert loss == {"value": pytest.approx((120 + np.log(2)) / 2)}


@pytest.mark.parametrize(
    ("classes", "message"), [([0, 3], "from 0 to 2"), ([0.5, 1], "not 0.5"), ([0], "one class")]
)
def test_classes_that_do_not_fit_the_scores_are_refused(classes, message):
    paths = saved(normal((2, 3))), saved(np.array(classes), "classes.npy")
    assert_refused(warpladder("apply", "cross_entropy", *paths), message)


def test_one_column_of_text_is_one_line():
    outcome = warpladder("apply", "softmax", saved("logit\n10000\n10000\n-inf\n", "a.csv"))
    assert outcome.out.split() == ["0.5", "0.5", "0.0"]
    assert "taken as one line" in outcome.err


def test_the_norms_take_a_weight_a_bias_and_epsilon():
    values, weight, bias = 1e4 + normal((4, 33)), normal(33, seed=2), normal(33, seed=3)
    paths = [saved(values), saved(weight, "w.npy"), saved(",".join(map(str, bias)), "b.csv")]
    exact = values.astype(np.float64)
    standard = (exact - exact.mean(1, keepdims=True)) / np.sqrt(exact.var(1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(array("layer_norm", paths[0]), standard, atol=1e-5)
    np.testing.assert_allclose(array("layer_norm", *paths), standard * weight + bias, atol=1e-5)
    expected = exact / np.sqrt(np.mean(exact**2, 1, keepdims=True) + 1e8) * weight
    np.testing.assert_allclose(
        array("rms_norm", *paths[:2], "--epsilon", "1e8"), expected, rtol=1e-5
    )


@pytest.mark.slow
def test_a_recurrence_takes_a_factor_for_each_step_or_one_for_all():
    a, b = saved("1,2,0\n3,1,1\n", "a.csv"), saved("1,1,5\n2,2,2\n", "b.csv")
    assert array("recurrence", a, b).tolist() == [[1, 3, 5], [2, 4, 6]]
    assert array("recurrence", a, b, "--axis", 0).tolist() == [[1, 1, 5], [5, 3, 7]]
    fading = array("recurrence", saved(np.float32([8, 0, 0])), "--factor", -0.5)
    assert (fading.tolist(), fading.dtype) == ([8, -4, 2], np.float32)


def test_a_recurrence_takes_two_columns_in_the_order_that_they_are_named():
    path = saved("year,deposit,rate\n1,100,1\n2,50,1.5\n3,-20,1\n", "bank.csv")
    columns = ["--column", "rate", "--column", "deposit"]
    assert array("recurrence", path, *columns).tolist() == [100, 200, 180]
    assert_refused(warpladder("apply", "recurrence", path, path, *columns), "name the file once")


@pytest.mark.parametrize("dtype", [np.int16, np.float16, np.float32, np.float64])
def test_select_keeps_the_order_and_the_type(dtype):
    values = normal((90, 101), dtype)
    kept = array("select", saved(values), "--at", "0.75")
    assert kept.dtype == dtype
    np.testing.assert_array_equal(kept, values[values >= 0.75])
    assert array("select", "a.npy", "--at", "1e30").size == 0


@pytest.mark.parametrize("dtype", [np.int32, np.float32, np.float64])
@pytest.mark.parametrize(("bins", "ends"), [(None, None), (60, (-3.0, 3.0)), (9000, (-0.1, 7.3))])
def test_a_histogram_is_numpys_even_on_the_edges(dtype, bins, ends):
    values = np.round(normal(5000), 1).astype(dtype)
    flags = ["--bins", bins, "--range", *ends] if bins else []
    counts, edges = np.histogram(values, bins or 10, ends)
    got = answer("histogram", saved(values), *flags)
    assert got["counts"] == counts.tolist()
    assert got["edges"] == edges.tolist()


def test_an_image_gets_a_bin_for_each_value_and_needs_an_axis():
    pixels = np.random.default_rng(1).integers(0, 256, (20, 30, 3), np.uint8)
    cv2.imwrite("a.png", pixels)
    np.testing.assert_array_equal(
        array("histogram", "a.png"), np.bincount(pixels.ravel(), minlength=256)
    )
    assert_refused(warpladder("apply", "softmax", "a.png", "--out", "o.npy"), "say which --axis")


def test_a_histogram_says_what_it_leaves_out():
    outcome = warpladder(
        "apply", "histogram", saved("1\n2\nnan\n9\n", "a.csv"), "--bins", "2", "--range", "0", "4"
    )
    assert outcome.out.split() == ["1", "1"]
    assert "2 even steps from 0.0 to 4.0; 2 of the values lie in none" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("softmax m.npy --axis 2", "no axis 2"),
        ("softmax cube.npy", "give --out FILE.npy"),
        ("layer_norm m.npy m.npy", "needs 3 values"),
        ("layer_norm m.npy m.npy m.npy m.npy", "perhaps a weight and a bias"),
        ("rms_norm m.npy --epsilon -1", "--epsilon takes"),
        ("recurrence m.npy", "two columns, a and b"),
        ("recurrence m.npy m.npy --factor 2", "in place of the file"),
        ("recurrence m.npy huge.npy", "the shape of b"),
        ("select m.npy", "select needs --at"),
        ("histogram m.npy --bins 0", "--bins takes"),
        ("histogram m.npy --range 2 1", "the lower first"),
        ("histogram m.npy --range 0 1e39", "not finite in the type"),
        ("histogram m.npy --range 1 1.0000001", "float32 cannot hold"),
        ("histogram nan.npy", "give --range"),
        ("sum m.npy --bins 3", "--bins is for histogram"),
    ],
)
def test_what_cannot_be_used_is_refused(arguments, cause):
    saved(normal((2, 3)), "m.npy")
    saved(normal((2, 2, 2)), "cube.npy")
    saved(np.array([1, 1e300]), "huge.npy")
    saved(np.array([1, np.nan]), "nan.npy")
    assert_refused(warpladder("apply", *arguments.split()), cause)
