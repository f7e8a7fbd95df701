"""What the CLI's errors mean for a run, and what the user can do about them."""

import re

from poncif.backends.protocol import CallError
from poncif.text import one_line

CHECKED_VERSION = "2.1.358"
OLDEST_VERSION = "2.1.248"
"""Earlier ones run a case such as `/review this` as a command."""
BUSY_STATUSES = (429, 529)
LOGIN_STATUSES = (401, 403)

_LOG_IN = "Run `claude` and type /login, or set ANTHROPIC_API_KEY."
_SPENT_QUOTA = re.compile(
    r"(hit|reached) your .{0,40}limit|usage limits?\b.{0,20}reached|out of (extra )?usage"
    r"|reached your (specified )?.{0,20}usage limit|credit balance is too low",
    re.IGNORECASE,
)
_SETTING = re.compile(r"\btools\.\d|output_config\.format")


def logged_out() -> CallError:
    return CallError("fatal", f"The Claude Code CLI is not logged in. {_LOG_IN}")


def busy(status: int, retry_after: float | None) -> CallError:
    cause = "is limiting the rate of calls" if status == 429 else "is overloaded"
    return CallError("busy", f"Claude {cause} (HTTP {status}).", retry_after)


def too_old(what: str) -> CallError:
    advice = f"Run `claude update` to get {OLDEST_VERSION} or later."
    return CallError("fatal", f"The Claude Code CLI is too old ({what}). {advice}")


def dropped_part(words: str) -> CallError:
    """The API refused an image or a PDF, and the CLI asked again without it."""
    message = "The API refused an image or a document of this case, so the model never saw it"
    return CallError("rejected", f"{message}: {one_line(words)}", billed=True)


def api_failure(text: str, status: int | None, code: str, quota_spent: bool) -> CallError:
    """`code` is the `error` of the CLI's `assistant` line; `text` is its own explanation."""
    said = one_line(text).rstrip(".") + "." if text.strip() else "The CLI gave no reason."
    limited = status == 429 or code == "rate_limit"
    if code == "billing_error" or (limited and quota_spent) or _SPENT_QUOTA.search(text):
        advice = "Run again when it is renewed; stored answers are kept."
        return CallError("fatal", f"Your Claude quota is spent: {said} {advice}")
    if code == "authentication_failed" or status in LOGIN_STATUSES:
        if "not logged in" in text.lower():
            return logged_out()
        return CallError("fatal", f"Claude refused your login: {said} {_LOG_IN}")
    if code == "model_not_found" or status == 404:
        return CallError("fatal", f"{said} Try claude:sonnet, claude:haiku or claude:opus.")
    if limited or status in BUSY_STATUSES:
        return CallError("busy", said)
    if status == 400 and _SETTING.search(text):
        return CallError("fatal", f"{said} Correct the prompt's tools or schema.")
    if code == "invalid_request" or (status and 400 <= status < 500 and status not in (408, 409)):
        return CallError("rejected", said)
    return CallError("transient", said)


def exit_failure(status: int, last_words: str, started: bool) -> CallError:
    """The process ended unasked; one that never started would fail in the same way again."""
    if "unknown option" in last_words:
        return too_old(last_words)
    how = f"status {status}" if status >= 0 else f"signal {-status}"
    message = f"The Claude Code CLI ended with {how}: {last_words or 'no message'}".rstrip(".")
    if started or status < 0:
        return CallError("transient", f"{message}.")
    return CallError("fatal", f"{message}. Check that `claude` runs in a terminal.")
