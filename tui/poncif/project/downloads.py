"""Fetches an image's URL, within limits of size and time."""

import http.client
import string
import time
import urllib.request
from urllib.parse import quote

from poncif import limits
from poncif.backends.web.tls import tls_context
from poncif.errors import PoncifError

_CHUNK_BYTES = 256 * 1024
_SILENCE_SECONDS = 20


def download(url: str) -> bytes:
    try:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError("only http and https addresses are fetched")
        headers = {"User-Agent": "poncif", "Accept": "image/*"}
        request = urllib.request.Request(quote(url, safe=string.punctuation), headers=headers)
        with _opener().open(request, timeout=_SILENCE_SECONDS) as response:
            return _body(response)
    except (OSError, ValueError, http.client.HTTPException) as error:
        hint = "Check the address, or save the image and give its path."
        raise PoncifError(f"Cannot download {url}: {error}.", hint=hint) from None


def _opener() -> urllib.request.OpenerDirector:
    """Without the handlers for files and FTP, to which a server could redirect."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(context=tls_context()),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    return opener


def _body(response: http.client.HTTPResponse) -> bytes:
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    body = bytearray()
    while chunk := response.read1(_CHUNK_BYTES):
        body += chunk
        if len(body) > limits.IMAGE_BYTES:
            raise ValueError(f"it is over {limits.IMAGE_BYTES // limits.MEGABYTE} MB")
        if time.monotonic() > deadline:
            raise TimeoutError(f"it takes over {limits.DOWNLOAD_SECONDS} seconds")
    return bytes(body)
