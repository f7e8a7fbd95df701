"""What scorers ask their own models about the answers, and the replies that are stored."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from poncif.engine.rows import Row
from poncif.project.requests import RequestBuilder
from poncif.records import Answer, Request
from poncif.scoring.grader import Grader, add_scores
from poncif.scoring.scorer import Scorer
from poncif.store.answers import Answers, Slot, request_key


class Question(NamedTuple):
    """A scorer's request that has no reply yet."""

    row: Row
    scorer: Scorer
    slot: Slot
    request: Request


class Questions:
    def __init__(self, grader: Grader, answers: Answers, builder: RequestBuilder) -> None:
        self._scorers = [scorer for scorer in grader.scorers if scorer.connection]
        self._answers = answers
        self._builder = builder
        self._replies: dict[Slot, Answer] = {}
        self.requests: set[bytes] = set()
        """The keys of all that the scores rest on, or wait for."""

    def load(self, rows: Iterable[Row]) -> list[Question]:
        """Score the rows from the stored replies, and say what is still to ask."""
        if not self._scorers:
            return []
        valid = (row for row in rows if row.result and row.result.status == "ok")
        asked = (self._next(row, scorer) for row in valid for scorer in self._scorers)
        waiting, unanswered = list(filter(None, asked)), []
        while waiting:
            found = self._answers.latest({question.slot.request for question in waiting})
            following = []
            for question in waiting:
                stored = found.get(question.slot)
                if stored is None or stored.answer.stop == "error":
                    unanswered.append(question)
                elif further := self.answer(question, stored.answer):
                    following.append(further)
            waiting = following
        return unanswered

    def answer(self, question: Question, reply: Answer) -> Question | None:
        """Take a reply. Gives the question that follows when the reply settles nothing."""
        if reply.stop == "error":
            return None
        self._replies[question.slot] = reply
        return self._next(question.row, question.scorer)

    def _next(self, row: Row, scorer: Scorer) -> Question | None:
        if (result := row.result) is None or result.status != "ok":
            return None
        replies, case = [], self._builder.as_read(result.case)
        shown = result if case is result.case else replace(result, case=case)
        for request in scorer.requests(shown, self._builder.build(row.case)):
            slot = row.slot._replace(request=request_key(request))
            self.requests.add(slot.request)
            if slot not in self._replies:
                return Question(row, scorer, slot, request)
            replies.append(self._replies[slot])
            if add_scores(result, scorer, replies):
                break
        return None
