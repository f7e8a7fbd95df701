"""What the reason that a server gives for ending an answer says of that answer."""

from poncif.records import Stop
from poncif.text import one_line

_NORMAL = frozenset(
    {"", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete"}
    | {"tool_use", "tool_calls", "tool_call", "function_call"}
)
_AT_LIMIT = ("length", "max_tokens")
_FILTERED = frozenset(
    {"content_filter", "content_filtered", "guardrail_intervened", "sensitive"}
    | {"safety", "recitation", "blocklist", "prohibited_content", "spii"}
)
_OTHERS: dict[str, tuple[Stop, str]] = {
    "refusal": ("refused", "the model declined"),
    "model_length": ("cut_off", "reached the model's context limit"),
    "model_context_window_exceeded": ("cut_off", "reached the model's context limit"),
    "pause_turn": ("cut_off", "the model paused its turn"),
    "schema_enforcement_failed": ("cut_off", "the server could not keep the answer to its schema"),
}


def read_stop(reason: str, *, only_thought: bool = False) -> tuple[Stop, str]:
    """How the answer ended, and why in words. A reason that is not known is no normal end."""
    # Gemini adds the cause: "content_filter: RECITATION".
    kind = reason.partition(":")[0].strip().lower()
    if kind in _NORMAL:
        return "end", ""
    if kind in _AT_LIMIT and only_thought:
        return "cut_off", "reached max_tokens while thinking: raise max_tokens, or lower effort"
    if kind in _AT_LIMIT:
        return "cut_off", "reached max_tokens"
    if kind in _FILTERED:
        return "refused", f"stopped by the server's content filter ({one_line(reason, 80)})"
    return _OTHERS.get(kind, ("cut_off", f"the server ended it with '{one_line(reason, 80)}'"))
