"""The parts of a message as the Messages API spells them, which `claude:` and `cmd:` share."""

import base64
from typing import Any

from poncif.backends.protocol import CallError
from poncif.records import Image, Request

BLANK = "The message is empty. Give this case a text or an image."


def is_blank(request: Request) -> bool:
    return not (request.images or request.text.strip())


def content_blocks(request: Request) -> list[dict[str, Any]]:
    """The API refuses blank text, and the Claude CLI would send "(no content)" in its place."""
    if is_blank(request):
        raise CallError("rejected", BLANK)
    parts = (part for part in request.parts if isinstance(part, Image) or part.strip())
    return [content_block(part) for part in parts]


def content_block(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    source = {"type": "base64", "media_type": part.media_type, "data": encode_image(part)}
    return {"type": "image", "source": source}


def encode_image(image: Image) -> str:
    try:
        return base64.b64encode(image.path.read_bytes()).decode()
    except OSError as error:
        message = f"Cannot read the image {image.source}: {error.strerror}."
        raise CallError("rejected", message) from error
