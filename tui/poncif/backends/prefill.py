"""Models continue badly after a space, so a prefill is sent without its closing whitespace."""


def sent_prefill(prefill: str | None) -> str:
    return (prefill or "").rstrip()


def after_prefill(prefill: str | None, text: str) -> str:
    """The whole answer: the prefill as written, then `text` without that whitespace repeated."""
    prefill = prefill or ""
    return prefill + text.removeprefix(prefill[len(sent_prefill(prefill)) :])
