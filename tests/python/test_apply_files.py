"""Reading .npy files and images, and writing results."""

import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from warpladder._arrays.places.host import MOST_IN_SIMULATOR
from warpladder._commands.apply import files
from warpladder._commands.apply.text.layout import Layout
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

RGBA = np.random.default_rng(1).integers(0, 256, (40, 50, 4), np.uint8)


def read(path, most_values=MOST_IN_SIMULATOR):
    return files.read(path, Layout(), most_values).values


@pytest.mark.parametrize(("order", "dtype"), [("F", "<f4"), ("C", ">f4"), ("F", ">i2")])
def test_npy_in_any_order_reads_as_a_plain_one(tmp_path, order, dtype):
    np.save(tmp_path / "a.npy", np.array([[1, 2, 3], [4, 5, 6]], dtype, order=order))
    values = read(tmp_path / "a.npy")
    assert np.frombuffer(values.data, values.dtype.name).tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.array([{}]), "never unpickled"),
        (np.array([1j]), "complex128"),
        (np.array(["1"]), "not integers or floats"),
        (np.zeros(11), "11 values, over the limit of 10"),
    ],
)
def test_npy_that_cannot_be_used(tmp_path, values, message):
    np.save(tmp_path / "a.npy", values)
    with pytest.raises(UnusableError, match=message):
        read(tmp_path / "a.npy", 10)


@pytest.mark.parametrize("suffix", [".npy", ".png", ".jpg", ".tif"])
@pytest.mark.parametrize("share", [0, 0.01, 0.7])
def test_a_file_cut_short_gets_one_message(tmp_path, capfd, suffix, share):
    path = tmp_path / f"a{suffix}"
    np.save(path, RGBA) if suffix == ".npy" else cv2.imwrite(str(path), RGBA[..., :3])
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(UnusableError, match="cut short"):
        read(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", [".png", ".TIFF"])
@pytest.mark.parametrize("mode", ["RGBA", "RGB", "LA", "L"])
def test_images_are_red_first_and_without_alpha(tmp_path, suffix, mode):
    image = Image.fromarray(RGBA).convert(mode)
    image.save(tmp_path / f"é{suffix}")
    expected = np.asarray(image.convert(mode.removesuffix("A")))
    assert np.array_equal(read(tmp_path / f"é{suffix}"), expected)


@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_tiff_keeps_its_depth(tmp_path, dtype, planar):
    values = RGBA[..., :3].astype(dtype) * 3
    stored = values if planar == "contig" else np.moveaxis(values, 2, 0)
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="rgb", planarconfig=planar)
    result = read(tmp_path / "a.tif")
    assert result.dtype == dtype
    assert np.array_equal(result, values)


@pytest.mark.parametrize("compression", ["tiff_lzw", "packbits", "tiff_adobe_deflate"])
@pytest.mark.parametrize("mode", ["RGBA", "P", "L"])
def test_compressed_and_palette_tiffs(tmp_path, compression, mode):
    image = Image.fromarray(RGBA[..., :3]).convert(mode)
    image.save(tmp_path / "a.tif", compression=compression)
    assert np.array_equal(read(tmp_path / "a.tif"), image.convert("L" if mode == "L" else "RGB"))


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_sixteen_bit_colour_keeps_every_bit(tmp_path, suffix):
    values = RGBA[..., :3].astype(np.uint16) * 251
    cv2.imwrite(str(tmp_path / f"a{suffix}"), values[..., ::-1])
    assert np.array_equal(read(tmp_path / f"a{suffix}"), values)


@pytest.mark.parametrize(("channels", "orientation"), [(4, 1), (3, 6)])
def test_a_tiff_that_opencv_would_misread_is_refused(tmp_path, channels, orientation):
    if tifffile.COMPRESSION.LZW in tifffile.TIFF.DECOMPRESSORS:
        pytest.skip("imagecodecs is installed, and reads it")
    image = Image.fromarray(RGBA[..., :channels])
    image.save(tmp_path / "a.tif", compression="tiff_lzw", tiffinfo={274: orientation})
    with pytest.raises(UnusableError, match="imagecodecs"):
        read(tmp_path / "a.tif")


def test_a_stack_of_images_is_not_taken_for_its_first(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.zeros((5, 8, 9), np.uint8))
    with pytest.raises(UnusableError, match="holds 5 images"):
        read(tmp_path / "a.tif")


@pytest.mark.parametrize(
    "layout", [{"imagej": True, "truncate": True}, {"volumetric": True, "tile": (16, 16)}]
)
def test_a_stack_in_one_page_is_not_either(tmp_path, layout):
    stack = np.zeros((5, 8, 9), np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", stack, photometric="minisblack", **layout)
    with pytest.raises(UnusableError, match="holds 5 images"):
        read(tmp_path / "a.tif")


def test_an_animation_is_refused(tmp_path):
    first, second = Image.fromarray(RGBA), Image.fromarray(RGBA[::-1])
    first.save(tmp_path / "a.png", save_all=True, append_images=[second])
    with pytest.raises(UnusableError, match="holds 2 frames"):
        read(tmp_path / "a.png")


@pytest.mark.parametrize("compression", ["raw", "tiff_adobe_deflate"])
@pytest.mark.parametrize("orientation", [3, 6])
def test_a_tiff_is_read_as_it_is_stored(tmp_path, compression, orientation):
    image = Image.fromarray(RGBA[..., :3])
    image.save(tmp_path / "a.tif", compression=compression, tiffinfo={274: orientation})
    assert np.array_equal(read(tmp_path / "a.tif"), image)


def retagged(path, **tags):
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in tags.items():
            tiff.pages.first.tags[name].overwrite(value)
    return path


@pytest.mark.parametrize(
    ("compression", "dtype"), [("raw", np.uint8), ("raw", np.uint16), ("tiff_lzw", np.uint8)]
)
def test_white_is_high_in_any_tiff(tmp_path, compression, dtype):
    stored = RGBA[..., 0].astype(dtype)
    Image.fromarray(stored).save(tmp_path / "a.tif", compression=compression)
    assert np.array_equal(read(retagged(tmp_path / "a.tif", PhotometricInterpretation=0)), ~stored)


def test_twelve_bits_are_refused_rather_than_scaled(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.uint8([[0x00, 0x1F, 0xFF]] * 2), metadata=None)
    with pytest.raises(UnusableError, match="save this TIFF"):
        read(retagged(tmp_path / "a.tif", ImageWidth=2, BitsPerSample=12))


def test_a_padded_jpeg_is_read_and_a_damaged_one_is_not(tmp_path):
    path = tmp_path / "a.jpg"
    Image.fromarray(RGBA[..., :3]).save(path)
    whole, right = path.read_bytes(), read(path)
    pixels = whole.index(b"\xff\xda")
    for place in (pixels, len(whole) - 2):
        path.write_bytes(whole[:place] + bytes(16) + whole[place:])
        assert np.array_equal(read(path), right)
    path.write_bytes(whole[: pixels + 100] + whole[pixels + 400 :])
    with pytest.raises(UnusableError, match="damaged"):
        read(path)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_a_name_need_not_be_utf8(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(files, "note", lambda _: None)
    Image.fromarray(RGBA[..., 0]).save(tmp_path / f"a{suffix}", compression="tiff_lzw")
    path = (tmp_path / f"a{suffix}").rename(tmp_path / os.fsdecode(b"caf\xe9"))
    assert np.array_equal(read(path), RGBA[..., 0])


def test_a_huge_image_is_refused_from_its_header(tmp_path):
    Image.new("1", (50_000, 50_000 // 8)).save(tmp_path / "a.png")
    command = [sys.executable, "-m", "warpladder", "apply", "sum", tmp_path / "a.png"]
    hidden = {"PYTHONPATH": str(ROOT / "python"), "CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run(command, env=hidden, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert "over the limit of 8,388,608" in result.stderr


def test_csv_holds_floats_exactly(tmp_path):
    values = np.array([[0.1, 1e-40], [np.inf, 16777216]], np.float32)
    files.write(tmp_path / "a.csv", values)
    assert (tmp_path / "a.csv").read_text().startswith("0.1,1e-40\n")
    assert np.array_equal(read(tmp_path / "a.csv").astype(np.float32), values)


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupted(file, _):
        file.write("half")
        raise KeyboardInterrupt

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(files, "write_csv", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write(tmp_path / "a.csv", np.ones(3))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
