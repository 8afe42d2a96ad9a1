"""PNG, JPEG and TIFF at their full depth, which Pillow would cut to 8 bits for colour."""

import io
import logging
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from warpladder._commands.apply.numbers import Array
from warpladder._system.errors import UnusableError

if TYPE_CHECKING:
    from tifffile import TiffPage

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", *_TIFF)
_NO_READER = 'images need an extra: pip install "warpladder[apply]"'
_DAMAGED = "the image is damaged, cut short, or of a kind that cannot be read"


def _require_one(count: int, what: str, pixels: int, most_values: int) -> None:
    """From the header, so that a huge image is never unpacked."""
    if count > 1:
        raise UnusableError(f"it holds {count} {what}; save the one you want by itself")
    if pixels > most_values:
        raise UnusableError(f"the image is over the limit of {most_values:,} values")


def _with_opencv(data: bytes) -> Array:
    """Any channels are red, green, blue and perhaps alpha."""
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if (image := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)) is None:
        raise UnusableError(_DAMAGED)
    return image if image.ndim == 2 else image[..., [2, 1, 0, 3][: image.shape[2]]]


def _compressed_tiff(data: bytes, page: "TiffPage") -> Array:
    """OpenCV turns a rotated one, drops bands, and multiplies 8-bit colours by their alpha."""
    is_deep_plain = page.bitspersample in (16, 32, 64) and page.dtype != np.float16
    is_deep_plain &= page.photometric != 0 and page.shape[2:] != (2,) and page.axes[0] == "Y"
    is_upright = page.tags.valueof("Orientation", 1) == 1
    if (page.bitspersample <= 8 or is_deep_plain) and is_upright and all(page.extrasamples):
        image = _with_opencv(data)
        if image.ndim == 2 or page.bitspersample > 8 or np.all(image[..., 3:] == 255):
            return image if image.ndim == 2 else image[..., :3]
    raise UnusableError("save this TIFF as uncompressed grey or RGB, or `pip install imagecodecs`")


def _read_tiff(data: bytes, most_values: int) -> Array:
    """tifffile is exact, but leaves palettes to its caller and LZW to a large optional package."""
    import tifffile

    logging.getLogger("tifffile").disabled = True  # it raises whatever matters
    kinds = tifffile.PHOTOMETRIC
    with tifffile.TiffFile(io.BytesIO(data)) as tiff:
        page = tiff.pages.first
        pages = sum(not other.aspage().is_reduced for other in tiff.pages)
        # ImageJ's large stacks, and volumes, have one page.
        images = max(pages, page.imagedepth, tiff.series[0].size // page.size)
        _require_one(images, "images", page.imagelength * page.imagewidth, most_values)
        if not (
            page.photometric in (kinds.MINISWHITE, kinds.MINISBLACK, kinds.RGB)
            and page.bitspersample in (8, 16, 32, 64)
            and page.compression in tifffile.TIFF.DECOMPRESSORS
            and page.predictor in tifffile.TIFF.UNPREDICTORS
        ):
            return _compressed_tiff(data, page)
        image = np.moveaxis(page.asarray(), 0, -1) if page.axes.startswith("S") else page.asarray()
    alpha = sum(kind != tifffile.EXTRASAMPLE.UNSPECIFIED for kind in page.extrasamples)
    image = np.atleast_3d(image)[..., : page.samplesperpixel - alpha]
    image = image[..., 0] if image.shape[2] == 1 else image
    return ~image if page.photometric == kinds.MINISWHITE and image.dtype.kind == "u" else image


def _read(data: bytes, most_values: int) -> Array:
    from PIL import Image

    if data.startswith(_TIFF):
        return _read_tiff(data, most_values)
    Image.MAX_IMAGE_PIXELS = None  # ours is the limit
    header = Image.open(io.BytesIO(data))
    # A camera's JPEG, which Pillow calls MPO, often carries a preview or a depth map.
    is_jpeg = header.format in ("JPEG", "MPO")
    frames = 1 if is_jpeg else getattr(header, "n_frames", 1)
    _require_one(frames, "frames", header.width * header.height, most_values)
    if is_jpeg:
        # At the file's closing bytes libjpeg paints what is missing grey. Without them it runs out
        # of data, which Pillow reports. A progressive file has no other end, and must keep them.
        can_drop_end = data.endswith(b"\xff\xd9") and not header.info.get("progressive")
        jpeg = Image.open(io.BytesIO(data[:-2] + bytes(8) if can_drop_end else data))
        return np.asarray(jpeg.convert("L" if jpeg.mode == "L" else "RGB"))
    is_grey_with_alpha = any(tile[3] in ("LA", "LA;16B") for tile in header.tile)
    header.verify()
    image = _with_opencv(data)
    return image if image.ndim == 2 else image[..., 0 if is_grey_with_alpha else slice(3)]


def read_image(path: Path, most_values: int) -> Array:
    """Rows x columns, or rows x columns x (red, green, blue). Alpha is left out."""
    data = path.read_bytes()
    try:
        return _read(data, most_values)
    except ImportError as error:
        raise UnusableError(f"{_NO_READER} ({error})") from error
    except (UnusableError, MemoryError):
        raise
    except Exception as error:  # each library passes on whatever its codecs raise
        raise UnusableError(_DAMAGED) from error
