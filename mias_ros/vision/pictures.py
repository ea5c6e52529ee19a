"""Photos as phones save them, read upright and at a size that is quick to work on."""

import io
import warnings
from dataclasses import dataclass
from math import hypot
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps

from mias_ros.arrays import Floats
from mias_ros.errors import MiasError

MOST_PIXELS = 120_000_000
WORKING_SIDE_PX = 1500
"""Larger photos are reduced by a whole factor, to no less than this."""
FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP")
FILM_DIAGONAL_MM = hypot(36, 24)
BEHIND_CUT_OUTS = (170, 215, 205, 255)
"""A colour unlike skin, and unlike white, grey and black clothes."""

pi_heif.register_heif_opener()


@dataclass(frozen=True)
class Picture:
    bgr: Floats
    focal_px: float | None = None
    """If the file says."""


def read_picture(source: Path | bytes, reduce: bool = True) -> Picture:
    too_large = MiasError(f"it has more than {MOST_PIXELS // 10**6} megapixels. Save it at a smaller size")
    try:
        with (
            warnings.catch_warnings(),
            io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file,
        ):
            warnings.simplefilter("ignore")
            image = Image.open(file, formats=FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            return _decoded(image, WORKING_SIDE_PX if reduce else max(image.size))
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise MiasError("it is not a picture. Give a JPEG, PNG or HEIC file") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise MiasError(f"it cannot be opened ({error.strerror}). Check the path") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise MiasError(f"it is damaged ({error}). Copy it from the phone again") from error


def _decoded(image: Image.Image, least_side_px: int) -> Picture:
    film_mm = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
    factor = max(max(image.size) // least_side_px, 1)
    image.draft("RGB", (max(image.width // factor, 1), max(image.height // factor, 1)))
    # A copy of the largest picture is half a gigabyte, so none is made without need.
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit grey to 8 bits.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    see_through = image.has_transparency_data
    if image.mode != (mode := "RGBA" if see_through else "RGB"):
        image = image.convert(mode)
    image = image.reduce(max(max(image.size) // least_side_px, 1))
    if see_through:
        image = Image.alpha_composite(Image.new("RGBA", image.size, BEHIND_CUT_OUTS), image)
    focal_px = None
    if isinstance(film_mm, int) and film_mm > 0:
        focal_px = film_mm / FILM_DIAGONAL_MM * hypot(*image.size)
    return Picture(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR), focal_px)
