"""The table of what goes wrong, where values or sets of labels are expected."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from poncif.analysis.mistakes import by_field, by_label, scored
from poncif.analysis.report import Report
from poncif.display.entry import Entry, Selection, cell
from poncif.display.style import BAD, MUTED, line
from poncif.records import Case
from poncif.scoring.fields import flatten
from poncif.scoring.match import shown
from poncif.scoring.result import LABELS, MATCH, Result
from poncif.text import plural

_MOST_WRONG = 200
_NARROWEST = 6


@dataclass(frozen=True, slots=True)
class Grades:
    title: str
    header: Sequence[str]
    rows: Sequence[tuple[Sequence[Text], Selection]]
    numeric: Sequence[int] = ()

    def fitted(self, width: int) -> tuple[Text, list[Entry]]:
        """The header and the lines, with the widest columns of text giving way."""
        table = [[Text(name, MUTED) for name in self.header], *(cells for cells, _ in self.rows)]
        widths = [max(text.cell_len for text in column) for column in zip(*table, strict=True)]
        texts = [at for at in range(len(widths)) if at not in self.numeric]
        while sum(widths) + 2 * (len(widths) - 1) > width:
            if widths[widest := max(texts, key=widths.__getitem__)] <= _NARROWEST:
                break
            widths[widest] -= 1
        header, *lines = (
            Text("  ").join(
                cell(text, widths[at], right=at in self.numeric) for at, text in enumerate(cells)
            )
            for cells in table
        )
        return header, [Entry(text, row[1]) for text, row in zip(lines, self.rows, strict=True)]


def grades_of(report: Report) -> Grades | None:
    if report.scoring.expecting.fields:
        return _fields(report)
    if report.scoring.task == "multilabel":
        return _labels(report)
    return _values(report) if report.scoring.task == "match" else None


def wanted_and_got(case: Case, result: Result | None, *, several: bool) -> tuple[str, str]:
    """For a list of cases. Of an object, the first wrong field, and how many more are."""
    if isinstance(case.wanted, dict):
        scores = result.scores.items() if result else ()
        fields = ((name.partition(".")[2], s) for name, s in scores if name.startswith(f"{MATCH}."))
        if wrong := {name: score for name, score in fields if not score.passed}:
            name, first = next(iter(wrong.items()))
            more = f" (+{len(wrong) - 1})" if len(wrong) > 1 else ""
            return f"{name}: {shown(first.wanted)}", shown(first.got) + more
        return plural(len(flatten(case.wanted)), "field"), "all right"
    if several:
        # The missed and the added come first, so that a narrow column still shows them.
        got = result.labels if result else ()
        missed_first = sorted(case.expected, key=got.__contains__)
        added_first = [label for label in got if label not in case.expected]
        added_first += [label for label in case.expected if label in got]
        wanted = "–" if case.wanted is None else ", ".join(missed_first) or "none"
        return wanted, ", ".join(added_first) or "none"
    score = result.scores.get(MATCH) if result else None
    return "|".join(case.expected) or "–", shown(score.got if score else result and result.text)


def _count(count: int) -> Text:
    return Text(f"{count:,}", BAD) if count else Text("·", MUTED)


def _fields(report: Report) -> Grades:
    rows = []
    for row in by_field(report):
        example = [Text(), Text(), Text()]
        if row.wrong:
            result, score = row.wrong[0]
            example = [
                line(result.case.id, MUTED),
                _got(result, score.got),
                line(shown(score.wanted)),
            ]
        figures = [Text(row.metric.written, "bold"), _count(len(row.wrong))]
        cells = [line(row.name), *figures, Text(f"{row.metric.size:,}", MUTED), *example]
        rows.append((cells, _wrong_on(row.metric.spec.score, f"wrong {row.name}")))
    header = ("field", "right", "wrong", "of", "such as", "got", "wanted")
    return Grades("Fields, worst first", header, rows, (1, 2, 3))


def _got(result: Result, value: object) -> Text:
    return line(shown(value) if result.status == "ok" else f"({result.cause})", BAD)


def _wrong_on(name: str, title: str) -> Selection:
    return Selection(title, lambda r: name in r.scores and r.scores[name].passed is False)


def _values(report: Report) -> Grades:
    def of_case(result: Result) -> Selection:
        return Selection(f"case {result.case.id}", lambda other: other.case.key == result.case.key)

    wrong = [(result, score) for result, score in scored(report, MATCH) if not score.passed]
    rows = [
        (
            [line(r.case.id, MUTED), _got(r, s.got), line(shown(s.wanted)), line(r.case.text)],
            of_case(r),
        )
        for r, s in wrong[:_MOST_WRONG]
    ]
    return Grades("Wrong values", ("case", "got", "wanted", "input"), rows)


def _labels(report: Report) -> Grades:
    def mistaken(label: str) -> Selection:
        def holds(result: Result) -> bool:
            score = result.scores.get(LABELS)
            return bool(score and (label in score.got) != (label in score.wanted))

        return Selection(f"{label} missed or added", holds)

    rows = []
    for row in by_label(report):
        recall, precision, f1 = (
            report.metrics[f"{name}.{row.label}"] for name in ("recall", "precision", "f1")
        )
        rates = [Text(metric.written if metric.size else "–") for metric in (recall, precision)]
        cells = [line(row.label), _count(row.missed), _count(row.added), *rates, Text(f1.written)]
        rows.append(([*cells, Text(f"{recall.size:,}", MUTED)], mistaken(row.label)))
    header = ("label", "missed", "added", "recall", "precision", "F1", "n")
    return Grades("Labels, most missed or added first", header, rows, range(1, 7))
