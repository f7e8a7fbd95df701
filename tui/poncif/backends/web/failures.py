"""Turns a server's error into what the engine should do and what the user should read."""

import json
import math
import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

from poncif.backends.protocol import CallError, Failure
from poncif.backends.web.address import Address
from poncif.text import one_line

# An error inside a stream or a batch has no status of its own, only a type or a code.
_STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "model_not_found": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "overloaded_error": 529,
}
_SPENT = re.compile(
    r"insufficient_quota|billing_(error|hard_limit|not_active)|credit balance is too low"
    r"|reached your specified .*usage limits|spend(ing)?[ _]limit"
    r"|budget_exceeded|openrouter_(\w+_budget|key_limit)|PerDay",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context|too long|request too large", re.IGNORECASE)
_UNKNOWN_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|not a valid model", re.I)
_SETTING = re.compile(
    r"temperature|top_[pk]|effort|prefill|max_(completion_)?tokens|response_format|output_config"
    r"|tool_choice|\btools[.\[]|not support tools|invalid schema|unsupported parameter"
    r"|(unknown|unrecognized) (parameter|request argument)|extra inputs are not permitted",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"API key (not valid|expired)|valid API key", re.IGNORECASE)  # Gemini's 400
_NO_IMAGES = re.compile(
    r"image input is not supported|image_url is only supported|not a multimodal model"
    r"|not support (image|vision|multimodal)",
    re.IGNORECASE,
)
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt", "refusal", "moderated")
# Gemini's `RetryInfo`, also as a gateway quotes it; then the sentence that it, OpenAI and Groq add.
_WAIT = re.compile(r"(?:retryDelay[\\\"': ]+|(?:retry|try again) in )(\d{1,6}(?:\.\d+)?)(m?s)\b")


class ServerError(CallError):
    """The server answered, with an error."""

    def __init__(
        self, address: Address, status: int | None, body: Any, retry_after: float | None = None
    ) -> None:
        """`status` is None for an error that arrives inside a successful response."""
        said, codes = _read(body)
        self.status = status or _status_from(codes)
        self.said = one_line(address.scrub(said))
        self.filtered = any(code in _FILTERED for code in codes)
        if retry_after is None:
            retry_after = _wait_in(body)
        kind, advice = _judge(self.status, " ".join([*codes, self.said]), address)
        if self.status == 402 and retry_after is not None:
            kind, advice = "busy", ""  # OpenRouter, while calls in flight hold the credit
        source = f"HTTP {status}" if status else "An error"
        sentence = f"{source} from {address.shown}: {self.said or 'no reason given'}"
        super().__init__(kind, f"{sentence.rstrip('.')}. {advice}".rstrip(), retry_after)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks us to wait."""
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            seconds = float(headers.get(name, "")) * scale
        except ValueError:
            continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    try:
        date = parsedate_to_datetime(headers.get("retry-after", ""))
    except (ValueError, OverflowError):
        return None
    return max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time(), 0.0)


def _read(body: Any) -> tuple[str, list[str]]:
    """The message and the codes, in any of the shapes that compatible servers use."""
    if isinstance(body, bytes):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            return re.sub(r"<[^<>]*>", " ", body.decode(errors="replace")), []
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if not isinstance(body, dict):
        return str(body), []
    codes = [str(body[key]) for key in ("code", "type") if body.get(key)]
    message = str(body.get("message") or body.get("detail") or " ".join(codes))
    match body.get("details"):
        case {"error_code": str(code)}:  # Anthropic
            codes.append(code)
        case list(details):  # Gemini, whose quotas are by the minute or by the day
            codes += re.findall(r"'quotaId': '([\w-]+)'", str(details))
    if isinstance(metadata := body.get("metadata"), dict):  # OpenRouter
        codes += [str(metadata[key]) for key in ("error_type", "limit_source") if key in metadata]
        if causes := metadata.get("reasons") or metadata.get("patterns"):
            codes.append("moderated")
            message += f" ({', '.join(map(str, causes)) if isinstance(causes, list) else causes})"
        elif raw := metadata.get("raw"):
            message += f": {raw}"
    return message, codes


def _wait_in(body: Any) -> float | None:
    """The seconds that the error's own text asks us to wait."""
    waits = [
        float(number) / 1000 if unit == "ms" else float(number)
        for number, unit in _WAIT.findall(str(body))
    ]
    return max(waits, default=None)


def _status_from(codes: list[str]) -> int:
    for code in codes:
        if re.fullmatch(r"[45]\d\d", code):
            return int(code)
        if code in _STATUS_OF:
            return _STATUS_OF[code]
    return 500


def _judge(status: int, words: str, address: Address) -> tuple[Failure, str]:
    if status == 402 or _SPENT.search(words):
        return "fatal", "The account's quota is spent: add credit, or run again when it is renewed."
    if status in (401, 403) or _BAD_KEY.search(words):
        return "fatal", _key_advice(address)
    if status == 407:
        return "fatal", "Check the proxy's login in HTTPS_PROXY or HTTP_PROXY."
    if status < 400:
        return "fatal", "Redirects are not followed: set base_url to the final address."
    if status == 429 and "request too large" in words.lower():
        return "rejected", "This case alone is over the account's rate limit."
    if status in (429, 503, 529):
        return "busy", ""
    if _NO_IMAGES.search(words):
        return "fatal", "Choose a model that takes images."
    if status in (404, 405, 410, 501) or _UNKNOWN_MODEL.search(words):
        return "fatal", "Check the model's name" + ("." if address.is_vendor else " and base_url.")
    if status >= 500 or status in (408, 409):
        return "transient", ""
    if _SETTING.search(words) and not _TOO_LONG.search(words):
        return "fatal", "Change or remove that setting in the prompt file."
    return "rejected", ""


def _key_advice(address: Address) -> str:
    variable = address.vendor.key_variable
    if not address.has_key:
        return f"Set {variable} to this server's key."
    if address.key_withheld:
        return f"{variable} was not sent: allow the prompt file's base_url with --allow."
    return f"Check {variable} and what it may use."
