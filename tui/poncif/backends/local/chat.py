"""Granite's chat format, between text and tokens."""

from pathlib import Path

from tokenizers import Tokenizer

from poncif.text import encodable

_DEFAULT_SYSTEM = (
    "You are a helpful assistant. Please ensure responses are professional, accurate, and safe."
)
_START_OF_ROLE, _END_OF_ROLE, END_OF_TEXT = (
    "<|start_of_role|>",
    "<|end_of_role|>",
    "<|end_of_text|>",
)


class Chat:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def prompt(self, system: str, turns: list[tuple[str, str]], prefill: str) -> list[str]:
        """`turns` are roles and their texts."""
        tokens = []
        for role, text in [("system", system or _DEFAULT_SYSTEM), *turns]:
            tokens += [*self._turn(role, text), END_OF_TEXT, *self._tokens("\n")]
        return tokens + self._turn("assistant", prefill)

    def text(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids)

    def _turn(self, role: str, text: str) -> list[str]:
        return [_START_OF_ROLE, *self._tokens(role), _END_OF_ROLE, *self._tokens(text)]

    def _tokens(self, text: str) -> list[str]:
        """Chat markers inside `text` stay text."""
        text = encodable(text)
        ids = self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
        return [self._tokenizer.id_to_token(id_) or "" for id_ in ids]
