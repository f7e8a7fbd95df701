"""Decodes a picture and encodes it anew, so that nothing but its pixels is sent."""

import io
import threading
import warnings
from contextlib import nullcontext

from PIL import Image, ImageOps

from poncif import limits
from poncif.errors import PoncifError

_MOST_BYTES = 3_500_000  # under 5 MB once in base64
_QUALITIES = (88, 70, 50, 30)
# Pillow knows more formats, some of which it reads by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_JPEG = ("JPEG", "MPO")
_LOSSY = (*_JPEG, "WEBP", "AVIF")
_LARGE_PIXELS = 5_000_000
_ONE_LARGE_AT_A_TIME = threading.Lock()


def convert(data: bytes, side: int) -> tuple[str, bytes]:
    """The suffix and bytes of an upright PNG or JPEG, at most `side` pixels wide and high."""
    try:
        picture, lossy = _decoded(data, side)
    except Image.DecompressionBombError:
        raise _too_large(limits.JPEG_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        hint = "Use a whole JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF file."
        raise PoncifError("This is not an image that can be read.", hint=hint) from None
    if not lossy and len(png := _encoded(picture, "PNG")) <= _MOST_BYTES:
        return ".png", png
    for quality in _QUALITIES:
        if len(jpeg := _encoded(picture, "JPEG", quality=quality)) <= _MOST_BYTES:
            break
    return ".jpg", jpeg


def _decoded(data: bytes, side: int) -> tuple[Image.Image, bool]:
    Image.MAX_IMAGE_PIXELS = limits.JPEG_PIXELS
    warnings.filterwarnings("ignore", module=r"PIL\.")
    with Image.open(io.BytesIO(data), formats=_FORMATS) as original:
        # Only a baseline JPEG can be decoded at a reduced size without being held whole.
        reducible = original.format in _JPEG and not original.info.get("progressive")
        most = limits.JPEG_PIXELS if reducible else limits.IMAGE_PIXELS
        if (pixels := original.width * original.height) > most:
            raise _too_large(most)
        scale = min(side / max(original.size), 1)
        size = (max(round(original.width * scale), 1), max(round(original.height * scale), 1))
        original.draft(None, size)
        held = original.width * original.height if reducible else pixels
        with _ONE_LARGE_AT_A_TIME if held > _LARGE_PIXELS else nullcontext():
            picture = _reduced(original, side)
            ImageOps.exif_transpose(picture, in_place=True)
            picture = _on_white(picture)
            lossy = original.format in _LOSSY
            original.close()  # frees its pixels before the next large one is decoded
    picture.info = {}
    return picture, lossy


def _reduced(picture: Image.Image, side: int) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits a pixel, which `convert` would clip to white
        picture = picture.convert("I").point(lambda value: value * (1 / 256)).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    picture.thumbnail((side, side), Image.Resampling.HAMMING)
    return picture


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode == "RGB":
        return picture.copy()
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _encoded(picture: Image.Image, kind: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def _too_large(most: int) -> PoncifError:
    message = f"This image has over {most // 1_000_000} million pixels."
    return PoncifError(message, hint="Scale it down.")
