"""Settles which columns are sent. poncif picks one input column at most; the rest is the user's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.errors import PoncifError, suggest
from poncif.project.cases import CaseFile, Declared
from poncif.project.columns import (
    INPUT_NAMES,
    column_key,
    find_column,
    holds_labels,
    input_column,
    is_bookkeeping,
    is_input_name,
)
from poncif.project.expected_columns import Wishes, may_hold_answers, names_in_use
from poncif.project.front_matter import PromptFile
from poncif.project.requests import Body, default_inputs
from poncif.project.templates import Template, words_in_tags
from poncif.reading.cells import structure_in
from poncif.turns import RAW_BLOCK, markers

_RAW = re.compile(RAW_BLOCK, re.DOTALL)
_SINGLE_BRACES = re.compile(r"(?<!\{)\{([^{}\n]{1,200})\}(?!\})")


@dataclass(frozen=True, slots=True)
class Sent:
    inputs: tuple[str, ...]
    """As `Recipe.inputs` holds them."""
    columns: frozenset[str]
    """All that reach the model, images included."""
    notices: tuple[str, ...]


class UnchosenInputs(PoncifError):
    """The prompt must say what to send. 0.1.0 sent `columns`, so it may have stored versions."""

    def __init__(self, message: str, columns: Sequence[str], *, hint: str, line: int) -> None:
        super().__init__(message, hint=hint, line=line)
        self.columns = columns


def declared_in(file: PromptFile) -> Declared:
    """What must be known of the prompt to read its cases."""
    images, files = tuple(file.settings.images), tuple(file.settings.files)
    listed = tuple(file.settings.inputs)
    sole: tuple[str, ...] = ()
    if not words_in_tags(file.body) and len(listed) <= 1:
        sole = listed or INPUT_NAMES
    words = {*words_in_tags(file.body), *words_in_tags(file.settings.system)}
    words |= set(map(column_key, listed))
    conversations = _conversation_names(file)
    settings = file.settings
    # Figures by `answer` still want it scored; these are sliced because they say something else.
    sliced = set(map(column_key, settings.slices)) & {"tags", "target", "reference"}
    in_use = names_in_use(file.body + settings.system, words | sliced)
    wishes = Wishes(settings.expected or "", settings.task == "multilabel", in_use)
    reads_files = bool(files) or "files" not in settings.model_fields_set
    return Declared(images, files, conversations, sole, reads_files, wishes, frozenset(words))


def _conversation_names(file: PromptFile) -> tuple[str, ...]:
    """The columns that are a conversation under this prompt, if they hold turns."""
    words, turns = words_in_tags(file.body), markers(file.body)
    if turns and turns[-1].role == "user" and words_in_tags(file.body[turns[-1].end :]):
        return ()
    if any(map(is_input_name, words)) or words_in_tags(file.settings.system) & {
        "messages",
        "input",
    }:
        return ()
    if inputs := file.settings.inputs:
        return tuple(inputs) if len(inputs) == 1 and inputs[0].lower() not in words else ()
    return ("messages", "input")


def choose_inputs(file: PromptFile, cases: CaseFile) -> Sent:
    """Checks the templates against the cases too. Errors carry their line in the prompt file."""
    roles = cases.roles
    system, body = _templates(file, cases)
    used = {*body.template.columns.values(), *system.columns.values()}
    if roles.wrapper in used:
        used |= set(roles.inputs).intersection(roles.wrapped)
    listed = _listed(file, cases)
    notices = _single_braces(file, cases, used, bool(listed or body.template.names))
    chosen: tuple[str, ...] = ()
    if roles.conversation:
        chosen = (roles.conversation,)
    elif _awaits_input(body):
        chosen = listed or _only_input(file, cases, used)
    elif listed:
        notices.append("`inputs` is not used: the prompt's placeholders say what is sent.")
    sent = frozenset({*used, *chosen, *roles.images, *roles.files})
    for column, failure in cases.attachments.failures.items():
        if column in sent or column in roles.hidden:
            raise PoncifError(
                failure.message, hint=failure.hint, path=cases.path, line=failure.line
            )
    if not notices and not listed:
        notices += _unsent(cases, chosen, sent)
    plain = not (listed or body.roles or roles.conversation or roles.files or roles.wrapper)
    if plain and chosen == default_inputs(cases.cases[0]):
        return Sent((), sent, tuple(notices))
    if _awaits_input(body):
        chosen = chosen or (*roles.images, *roles.files)
    return Sent(chosen, sent, tuple(notices))


def _templates(file: PromptFile, cases: CaseFile) -> tuple[Template, Body]:
    """A trial on the first case gives most rendering errors their line in the file."""
    roles, first = cases.roles, cases.cases[0]
    try:
        system = Template(file.settings.system.strip(), roles.visible)
        system.check_names()
        system.render(first.row)
        if system.shown & set(roles.images):
            raise PoncifError("An image cannot go in `system`.", hint="Move it to the prompt.")
    except PoncifError as error:
        error.line = file.document.line_of("system")
        raise
    try:
        body = Body(file.body, roles.visible)
        body.render(first.row, followed=bool(roles.conversation) or _awaits_input(body))
    except PoncifError as error:
        if error.line is None:  # a value is at fault, not the template
            error.path, error.line = cases.path, first.line
            error.message = f"Case {first.id}: {error.message}"
        else:
            error.line += file.body_line - 1
        raise
    return system, body


def _awaits_input(body: Body) -> bool:
    """Whether the case's message comes after the body, and not from its placeholders."""
    if not body.template.names:
        return True
    if not body.roles or body.roles[-1] != "assistant":
        return False
    return not body.turns_vary and not any(map(is_input_name, body.template.columns.values()))


def _listed(file: PromptFile, cases: CaseFile) -> tuple[str, ...]:
    columns = []
    for number, name in enumerate(file.settings.inputs):
        with file.at("inputs", number):
            if column := find_column(name, cases.roles.visible):
                columns.append(column)
            elif holds_labels(name) or find_column(name, cases.roles.hidden):
                message = f"`inputs` would show the model '{name}', which is what is expected."
                raise PoncifError(message, hint="Remove it; if the column is an input, rename it.")
            else:
                message = f"`inputs` names '{name}', which is not a column of the cases."
                raise PoncifError(message, hint=suggest(name, cases.roles.visible))
    return tuple(dict.fromkeys(columns))


def _only_input(file: PromptFile, cases: CaseFile, used: set[str]) -> tuple[str, ...]:
    roles = cases.roles
    left = [name for name in roles.inputs if name not in roles.files]
    named = [name for name in left if is_input_name(name)]
    if main := input_column(left):
        left = [main]
    elif len(named) == 1:
        left = named
    else:
        left = [name for name in left if not is_bookkeeping(name) or name == roles.header.main]
        spare = [name for name in left if name not in used and not is_bookkeeping(name)]
        left = spare if len(spare) == 1 and not may_hold_answers(spare[0]) else left
    if len(left) > 1:
        raise UnchosenInputs(
            f"The prompt has no placeholder, and the cases have several columns: {_some(left)}.",
            left,
            hint=_how_to_choose(left, has_expected=bool(roles.label or roles.expected.fields)),
            line=file.body_line,
        )
    for name in left:
        _refuse_nested(name, cases, file.body_line)
    return tuple(left)


def _how_to_choose(columns: list[str], *, has_expected: bool) -> str:
    """People paste the line as it is, so it leaves out what may be the answer."""
    safe = [name for name in columns if not may_hold_answers(name)] or columns
    hint = (
        f"Add `inputs: [{', '.join(safe)}]` to the front matter, leaving out any that "
        f"gives the answer away; or write placeholders, such as {{{{{safe[0]}}}}}."
    )
    if (answers := [name for name in columns if name not in safe]) and not has_expected:
        hint += f" If '{answers[0]}' holds the right answers, add `expected: {answers[0]}`."
    return hint


def _refuse_nested(column: str, cases: CaseFile, line: int) -> None:
    """An object often holds its own label."""
    for case in cases.cases:
        value = case.inputs[column]
        # JSON in a CSV cell may be the very text to work on, unless it plainly holds the answer.
        spelt = structure_in(value) if isinstance(value, str) else None
        if isinstance(spelt, dict) and any(map(_gives_away, spelt)):
            how = "Give each of its keys a column"
        elif isinstance(value, dict):
            texts = [key for key in value if isinstance(value[key], str) and not _gives_away(key)]
            key = input_column(texts) or max(texts, key=lambda k: len(value[k]), default="NAME")
            place = f"{column}.{key}" if key.isidentifier() else f'{column}["{key}"]'
            how = f"Write what to send as a placeholder, such as {{{{{place}}}}}"
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            how = f"Write what to send in a loop, {{% for item in {column} %}}"
        else:
            continue
        raise UnchosenInputs(
            f"The prompt has no placeholder, and '{column}' holds nested data (case {case.id}).",
            [column],
            hint=f"{how}; or add `inputs: [{column}]` to send all of it, any answer in it too.",
            line=line,
        )


def _gives_away(key: str) -> bool:
    return holds_labels(key) or may_hold_answers(key)


def _single_braces(file: PromptFile, cases: CaseFile, used: set[str], chose: bool) -> list[str]:
    """LangChain's and Python's `{name}`, for a column that no placeholder sends."""
    names = {name for name in cases.roles.inputs if name not in used}
    text = _RAW.sub(lambda raw: "\n" * raw[0].count("\n"), file.body)
    found = next((each for each in _SINGLE_BRACES.finditer(text) if each[1] in names), None)
    if not found:
        return []
    hint = f"A placeholder is written {{{found[0]}}}."
    if chose or input_column(cases.roles.inputs) or cases.roles.conversation:
        return [f"{found[0]} is sent as it is. {hint}"]
    raise UnchosenInputs(
        f"{found[0]} is no placeholder, so it would be sent as it is.",
        [name for name in cases.roles.inputs if not is_bookkeeping(name)] or [found[1]],
        hint=f"{hint} To keep it as text, put it between {{% raw %}} and {{% endraw %}}.",
        line=file.body_line + text.count("\n", 0, found.start()),
    )


def _unsent(cases: CaseFile, chosen: tuple[str, ...], sent: frozenset[str]) -> list[str]:
    roles = cases.roles
    unsent = [name for name in roles.inputs if name not in sent and not is_bookkeeping(name)]
    if roles.conversation or not chosen:
        if main := input_column(unsent) or find_column("messages", unsent):
            if roles.conversation:
                return [f"The conversation in '{chosen[0]}' is sent, and '{main}' is not."]
            return [
                f"The column '{main}' is not sent. To send it, add {{{{{main}}}}} to the prompt."
            ]
        return []
    if not unsent:
        return []
    more = f"To send more, list them: `inputs: [{chosen[0]}, …]`."
    if not roles.label and (answers := next(filter(may_hold_answers, unsent), None)):
        more += f" To score against '{answers}', add `expected: {answers}`."
    return [f"With no placeholder, only '{chosen[0]}' is sent, not: {_some(unsent)}. {more}"]


def _some(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 5 else [*names[:5], "…"])
