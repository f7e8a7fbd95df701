"""Who pays for the CLI's calls, and how near a subscription is to its limits."""

import os
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from poncif.backends.blocks import Json
from poncif.backends.catalog import is_loopback
from poncif.backends.protocol import CallError

EXTRA_USAGE = "PONCIF_EXTRA_USAGE"
EXTRA_USAGE_QUESTION = "Your Claude subscription is past its limit. Go on, as paid extra usage?"

_SUBSCRIPTION_TOKENS = (None, "claude.ai", "CLAUDE_CODE_OAUTH_TOKEN")
_CLOUDS = {
    "bedrock": "Amazon Bedrock",
    "vertex": "Google Vertex AI",
    "foundry": "Microsoft Foundry",
}
_LIMITS = {"five_hour": "five-hour", "seven_day": "weekly", "overage": "extra usage"}
_NEAR = 0.9
_UNSAID_RESET = 3600.0  # seconds


class Account:
    """What the CLI says of its login when it starts."""

    def __init__(self, said: Json) -> None:
        self._plan = said.get("subscriptionType")
        self._provider = said.get("apiProvider") or "firstParty"
        self._token = said.get("tokenSource")
        self._key = None if said.get("apiKeySource") == "none" else said.get("apiKeySource")

    @property
    def logged_out(self) -> bool:
        return self._provider == "firstParty" and self._token == "none" and not self._key

    @property
    def on_subscription(self) -> bool:
        first_party = self._provider == "firstParty"
        return first_party and not self._key and self._token in _SUBSCRIPTION_TOKENS

    @property
    def may_hide_subscription(self) -> bool:
        """The CLI prefers a key, a token or a key helper to a subscription that it also has."""
        return self._provider == "firstParty" and self._token != "none" and not self.on_subscription

    @property
    def refreshes_token(self) -> bool:
        return self.on_subscription and self._token != "CLAUDE_CODE_OAUTH_TOKEN"

    @property
    def payer(self) -> str:
        if self._provider != "firstParty":
            return f"your {_CLOUDS.get(self._provider, self._provider)} account"
        if self.on_subscription:
            return f"your {self._plan or 'Claude'} subscription"
        return f"your API key ({self._key or self._token})"


def is_remote_gateway(variables: Mapping[str, str]) -> bool:
    """Such a server knows the key that was set for it, and must not get the subscription's."""
    url = variables.get("ANTHROPIC_BASE_URL", "").strip()
    try:
        return bool(url) and not is_loopback(url) and urlsplit(url).hostname != "api.anthropic.com"
    except ValueError:
        return True


def agree_to_extra_usage() -> None:
    """For the rest of this process, and for every model that it calls."""
    os.environ[EXTRA_USAGE] = "1"


class Allowance:
    """Follows what the CLI reports of the subscription's limits."""

    def __init__(self) -> None:
        self._paid_until = 0.0

    def note(self, report: Json) -> str:
        """Take a `rate_limit_info`, and return what to warn of, if anything."""
        resets = report.get("resetsAt") or 0
        until = f", until {time.strftime('%a %H:%M', time.localtime(resets))}" if resets else ""
        if report.get("isUsingOverage"):
            self._paid_until = resets if resets > time.time() else time.time() + _UNSAID_RESET
            return f"Your Claude subscription is past its limit{until}: calls are paid extra usage."
        used = report.get("utilization") or 0
        if report.get("status") == "allowed_warning" or _NEAR <= used < 1:
            share = f"{used:.0%}" if used else "most"
            kind = str(report.get("rateLimitType"))
            name = next(
                (name for start, name in _LIMITS.items() if kind.startswith(start)), "usage"
            )
            return f"You have used {share} of your Claude subscription's {name} limit{until}."
        return ""

    def require_agreement(self) -> None:
        if time.time() < self._paid_until and os.environ.get(EXTRA_USAGE) != "1":
            raise CallError(
                "unagreed",
                "Your Claude subscription is past its limit, and more calls would be paid as extra"
                f" usage. Run again when it is renewed, or set {EXTRA_USAGE}=1 to pay.",
            )
