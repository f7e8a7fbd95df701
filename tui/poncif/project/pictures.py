"""Decodes a picture and encodes it anew, so that nothing but its pixels is sent."""

import io
import warnings

from PIL import Image, ImageOps

from poncif import limits
from poncif.errors import PoncifError

_LONGEST_SIDE = 1568
_MOST_BYTES = 3_500_000  # under 5 MB once in base64
# Pillow knows more formats, some of which it reads by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_LOSSY = ("JPEG", "MPO", "WEBP", "AVIF")


def convert(data: bytes) -> tuple[str, bytes]:
    """The suffix and the bytes of an upright PNG or JPEG that every API accepts."""
    try:
        picture, lossy = _decoded(data)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        hint = "Use a whole JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF file."
        raise PoncifError("This is not an image that can be read.", hint=hint) from None
    if not lossy and len(png := _encoded(picture, "PNG")) <= _MOST_BYTES:
        return ".png", png
    return ".jpg", _encoded(picture, "JPEG")


def _decoded(data: bytes) -> tuple[Image.Image, bool]:
    Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS
    warnings.filterwarnings("ignore", module=r"PIL\.")
    with Image.open(io.BytesIO(data), formats=_FORMATS) as original:
        if original.width * original.height > limits.IMAGE_PIXELS:
            raise _too_large()
        lossy = original.format in _LOSSY
        original.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
        picture = _opaque(ImageOps.exif_transpose(original))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    picture.info = {}
    return picture, lossy


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits a pixel, which `convert` would clip to white
        picture = picture.convert("I").point(lambda value: value * (1 / 256))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    page = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(page, picture.convert("RGBA")).convert("RGB")


def _encoded(picture: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, quality=88)
    return buffer.getvalue()


def _too_large() -> PoncifError:
    message = f"This image has over {limits.IMAGE_PIXELS // 1_000_000} million pixels."
    return PoncifError(message, hint="Scale it down.")
