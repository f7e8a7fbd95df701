"""Where a backend's requests go, and the secrets that go with them."""

import base64
import os
import re
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from poncif.backends.catalog import is_loopback, server_url, web_address
from poncif.backends.protocol import Connection
from poncif.errors import PoncifError

_SHORTEST_SECRET = 8
_SECRET_PARAMETER = re.compile("key|token|secret|pass|auth|sig|code", re.IGNORECASE)
# Local servers take any word as a key; hiding such a word would garble an answer.
_ORDINARY_WORDS = re.compile("[A-Z]?[a-z -]{1,15}")


@dataclass(frozen=True, slots=True)
class Vendor:
    name: str
    host: str
    route: str
    """The path of a model call, after `/v1`."""
    key_variable: str
    key_header: str
    key_prefix: str = ""
    headers: tuple[tuple[str, str], ...] = ()
    token_variable: str = ""
    """A bearer token, as gateways use, for when there is no key."""
    base_holds_version: bool = False
    """Whether a `base_url` with a path is, by the vendor's convention, the API's root."""


class Address:
    def __init__(self, vendor: Vendor, connection: Connection) -> None:
        if not os.environ.get(vendor.key_variable) and os.environ.get(vendor.token_variable):
            token = vendor.token_variable
            vendor = replace(
                vendor, key_variable=token, key_header="Authorization", key_prefix="Bearer "
            )
        self.vendor = vendor
        self._parts = web_address(server_url(connection).strip() or f"https://{vendor.host}")
        self._key = os.environ.get(vendor.key_variable, "").strip()
        self.key_withheld = not connection.send_key
        self.is_vendor = self._parts.hostname == vendor.host
        origin = f"{self._parts.scheme}://{self._parts.netloc.rpartition('@')[2]}"
        self.shown = origin + _route_path(vendor, self._parts.path)
        """The address of a model call, without credentials or query."""
        secrets = [self._key, unquote(self._parts.password or "")]
        query = parse_qsl(self._parts.query)
        secrets += [value for name, value in query if _SECRET_PARAMETER.search(name)]
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def url(self, suffix: str = "") -> str:
        query = self._parts.query
        return self.shown + suffix + (f"?{query}" if query else "")

    def check_key(self) -> None:
        variable = self.vendor.key_variable
        if self.is_vendor and not self._key:
            hint = f"Set it to your {self.vendor.name} key, or give another server's base_url."
            raise PoncifError(f"{variable} is not set.", hint=hint)
        if not self.key_withheld and not (self._key.isascii() and self._key.isprintable()):
            raise PoncifError(
                f"{variable} holds a character that no key has.", hint="Copy it again."
            )

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "User-Agent": "poncif"}
        headers.update(self.vendor.headers)
        if self._key and not self.key_withheld:
            headers[self.vendor.key_header] = self.vendor.key_prefix + self._key
        if self._parts.username:
            login = unquote(f"{self._parts.username}:{self._parts.password or ''}")
            headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        return headers

    def proxy(self) -> str | None:
        """The environment's proxy. aiohttp's own look-up would cost a thread hop on each call."""
        from urllib.request import getproxies, proxy_bypass

        if is_loopback(self.shown) or proxy_bypass(urlsplit(self.shown).netloc):
            return None
        proxies = getproxies()
        proxy = proxies.get(self._parts.scheme) or proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    def scrub(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def scrub_answer(self, text: str) -> str:
        for secret in self._secrets:
            if secret in text and not _ORDINARY_WORDS.fullmatch(secret):
                text = text.replace(secret, "[hidden]")
        return text


def _route_path(vendor: Vendor, path: str) -> str:
    """People give the host, the API's root or the whole route; all three work."""
    path = path.rstrip("/")
    if path.endswith(vendor.route):
        return path
    if path.endswith("/v1") or (path and vendor.base_holds_version):
        return path + vendor.route
    return f"{path}/v1{vendor.route}"
