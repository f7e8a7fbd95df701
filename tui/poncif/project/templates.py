"""Jinja templates in which any column's name is a placeholder, and stray braces are text."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import minijinja

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project import template_code
from poncif.project.columns import column_key, find_column, holds_labels
from poncif.project.template_code import STRING
from poncif.project.values import as_text
from poncif.turns import RAW_BLOCK

_TAG = re.compile(
    rf"(?P<raw>{RAW_BLOCK})"
    r"|(?P<brace>\{)(?=\{\{[^{}]*\}\}|\{%)"
    r"|\{\{(?P<left>-?\s*+)(?P<name>[^{}|\n]{1,200}?)(?P<rest>\s{0,40}+(?:\|[^{}]*?)?-?)\}\}"
    r"|(?P<block>\{%(?:(?!\{%).)*?%\})",
    re.DOTALL,
)
_RAW_OR_CODE = re.compile(rf"{RAW_BLOCK}|\{{[{{%](?P<code>(?>{STRING}|(?![}}%]\}}).)*+)", re.DOTALL)
_FORMAT_CALL = re.compile(r"\.\s*format\s*\(")
_WORDS = re.compile(r"[^\W\d]\w*(?:[ '’-]\w+)+")
_KEYWORD = re.compile(r"\b(?:if|and|or|not|in|is)\b")
_RESERVED = {"true", "false", "none", "True", "False", "None", "self", "loop", "not"}
_FUNCTIONS = {"range", "dict", "namespace", "cycler", "joiner"}
_HAS_FALLBACK = r"\b{}\s*(?:\|\s*(?:default|d)\b|is\s+(?:not\s+)?(?:un)?defined)"
_NEVER_TYPED = "\0\ufffe"
_RAW_HINT = "To send {{ or {% as text, put it between {% raw %} and {% endraw %}."


class UnknownPlaceholder(PoncifError):
    def __init__(self, name: str, columns: Collection[str], line: int) -> None:
        message = f"The placeholder {{{{{name}}}}} is not a column of the cases."
        super().__init__(message, hint=suggest(name, columns), line=line)
        self.name = name


class Dialect(NamedTuple):
    """How the code in tags is fitted to cells, which in a CSV are all text."""

    rewritten: Callable[[str], str]
    filters: Mapping[str, Callable[..., Any]]

    def fitted(self, tag: re.Match[str]) -> str:
        return tag[0][:2] + self.rewritten(tag["code"]) if tag["code"] else tag[0]


_DIALECT = Dialect(template_code.rewritten, template_code.FILTERS)


class Template:
    """Errors carry a line of `source`."""

    def __init__(
        self, source: str, columns: Collection[str] = (), dialect: Dialect = _DIALECT
    ) -> None:
        self._source = source
        self._columns = columns
        self._aliases: dict[str, str] = {}
        self.shown: set[str] = set()
        """The columns that are printed somewhere, not only tested."""
        self._code = _TAG.sub(self._rewritten, source)
        _check_tags(self._code)
        self._environment = _environment(dialect)
        try:
            self._environment.add_template("prompt", _RAW_OR_CODE.sub(dialect.fitted, self._code))
            variables = self._environment.undeclared_variables_in_template("prompt")
        except minijinja.TemplateError as error:
            raise _explained(error) from None
        self.names = {
            variable: self._aliases.get(variable, variable)
            for variable in sorted(variables)
            if variable not in _FUNCTIONS or variable in columns
        }
        """Variable → the name as typed."""
        found = ((variable, find_column(name, columns)) for variable, name in self.names.items())
        self.columns = {variable: column for variable, column in found if column}
        """Variable → the column that it stands for."""

    def check_names(self) -> None:
        """Refuse a name that is no column, unless the template gives it a default."""
        for variable, name in self.names.items():
            if variable in self.columns:
                continue
            if holds_labels(name):
                message = f"{{{{{name}}}}} would show the model the expected label."
                raise PoncifError(
                    message,
                    hint="Remove it; if the column is an input, rename it.",
                    line=self._line_of(name),
                )
            if not re.search(_HAS_FALLBACK.format(variable), self._code):
                raise UnknownPlaceholder(name, self._columns, self._line_of(name))

    def render(self, values: Mapping[str, Any]) -> str:
        context = {variable: values[column] for variable, column in self.columns.items()}
        try:
            return self._environment.render_template("prompt", **context)
        except minijinja.TemplateError as error:
            raise _explained(error) from None
        except (TypeError, ValueError, OverflowError) as error:  # from a filter written in Python
            raise PoncifError(f"Template error: {error}.") from None

    def _rewritten(self, tag: re.Match[str]) -> str:
        if tag["brace"]:
            return '{{ "{" }}'
        if tag["block"] or tag["raw"]:
            return tag[0]
        name = tag["name"].strip()
        if column := find_column(name, self._columns):
            self.shown.add(column)
        if name.isidentifier() and name not in _RESERVED:
            return tag[0]
        if not column and (not _WORDS.fullmatch(name) or _KEYWORD.search(name)):
            return tag[0]
        alias = f"_column_{len(self._aliases)}"
        self._aliases[alias] = name
        return f"{{{{{tag['left']}{alias}{tag['rest']}}}}}"

    def _line_of(self, name: str) -> int:
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        tags = (tag for tag in _TAG.finditer(self._source) if not tag["raw"])
        start = next((tag.start() for tag in tags if word.search(tag[0])), 0)
        return self._source.count("\n", 0, start) + 1


def words_in_tags(source: str) -> set[str]:
    """The `column_key` of each word in a tag: the columns in use, before the cases are read."""
    codes = (re.sub(STRING, "", tag["code"] or "") for tag in _RAW_OR_CODE.finditer(source))
    return {column_key(word) for code in codes for word in re.findall(r"(?<![.\w])\w+", code)}


def _check_tags(source: str) -> None:
    """Refuse what the engine's fuel does not bound, and what could take the process down."""
    for tag in _RAW_OR_CODE.finditer(source):
        code = re.sub(STRING, '""', tag["code"] or "")
        if len(code) > limits.TAG_CHARACTERS:
            message = f"This tag is not closed within {limits.TAG_CHARACTERS:,} characters."
            hint = _RAW_HINT
        elif _FORMAT_CALL.search(code):
            message, hint = "A template cannot call .format().", "Write '%s' | format(…)."
        else:
            continue
        raise PoncifError(message, hint=hint, line=source.count("\n", 0, tag.start()) + 1)


def _json(value: Any, indent: int | None = None) -> str:
    """Jinja's own filter is made for HTML, and would send `l'été` as escapes."""
    return json.dumps(value, ensure_ascii=False, indent=indent and min(int(indent), 8), default=str)


def _printed(value: Any) -> Any:
    return as_text(value) if isinstance(value, (bool, dict, list)) else NotImplemented


def _environment(dialect: Dialect) -> minijinja.Environment:
    """With no loader and no globals of ours, a template can reach only the case."""
    environment = minijinja.Environment(
        filters={**dialect.filters, "tojson": _json},
        undefined_behavior="strict",
        fuel=limits.TEMPLATE_FUEL,
        auto_escape_callback=lambda _: False,
        keep_trailing_newline=True,
        comment_start_string=_NEVER_TYPED,
        comment_end_string=_NEVER_TYPED[::-1],
    )
    environment.finalizer = _printed
    return environment


def _explained(error: minijinja.TemplateError) -> PoncifError:
    line = error.line or 1
    if error.kind == "OutOfFuel":
        message = "The template expands past its limit."
        return PoncifError(message, hint="Look for a runaway loop.", line=line)
    if error.kind == "TemplateNotFound":
        return PoncifError("A template cannot read files.", hint="Paste the text in.", line=line)
    hint = _RAW_HINT if error.kind == "SyntaxError" else ""
    return PoncifError(f"Template error: {error.detail or error.kind}.", hint=hint, line=line)
