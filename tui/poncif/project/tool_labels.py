"""With `tools`, what a case expects is a tool's name, or `none`."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from poncif.errors import PoncifError, suggest
from poncif.project.cases import CaseFile, split_labels
from poncif.project.conversations import read_conversation
from poncif.reading.cells import structure_in
from poncif.reading.spelling import label_key
from poncif.records import NO_CALL, Case, ToolCall
from poncif.scoring.calls import EXPECTED_CALLS


@lru_cache(maxsize=1)
def with_tool_labels(file: CaseFile, tools: tuple[str, ...]) -> tuple[CaseFile, tuple[str, ...]]:
    """The cases, with the calls of any closing turns, and the labels.

    There are no such labels when the cases expect other things, as where one tool's arguments
    hold the answer.
    """
    if file.roles.conversation and (label := file.roles.label):
        cases = tuple(_with_recorded_calls(case, label) for case in file.cases)
        spellings = Counter(name for case in cases for name in case.expected)
        file = replace(file, cases=cases, spellings=spellings)
    labels = (*tools, NO_CALL)
    known = set(map(label_key, labels))
    if file.spellings and not known & set(map(label_key, file.spellings)):
        return file, ()
    for case in file.cases:
        for name in case.expected:
            if label_key(name) not in known:
                message = f"Case {case.id} expects '{name}', which is not one of the tools."
                hint = f"{suggest(name, tools)} For no call, write {NO_CALL}."
                raise PoncifError(message, hint=hint, path=file.path, line=case.line)
    return file, labels


def _with_recorded_calls(case: Case, label_column: str) -> Case:
    conversation = read_conversation(case.row[case.conversation])
    # A label of the case's own outranks its closing turn.
    if conversation.reply is None or case.expected != split_labels(conversation.expected):
        return case
    calls = [part for part in conversation.reply.parts if isinstance(part, ToolCall)]
    names = tuple(dict.fromkeys(call.name for call in calls)) or (NO_CALL,)
    meta = {**case.meta, label_column: "|".join(names)}
    if calls:
        recorded = [{"name": c.name, "arguments": structure_in(c.arguments)} for c in calls]
        meta[EXPECTED_CALLS] = recorded
    return replace(case, expected=names, meta=meta, wanted=meta[label_column])
