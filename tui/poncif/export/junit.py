"""JUnit XML for CI: for each version, a suite of its targets and a suite of its cases."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus
from poncif.analysis.versions.certainty import caveat
from poncif.display.answers import input_of, score_lines
from poncif.engine.rows import Row
from poncif.engine.sheet import Measured
from poncif.text import visible

_OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(versions: Sequence[Measured]) -> str:
    prompt = versions[0].sheet.project.name
    root = _element("testsuites", name=prompt)
    for sheet, report in versions:
        # A CI reporter follows a test by its name, which therefore stays from version to version.
        name = f"{prompt}.{sheet.version.name}" if len(versions) > 1 else prompt
        if report.targets:
            root.append(_suite(f"{name}.targets", [_target(s, report) for s in report.targets]))
        repeated, gate_fails = sheet.version.samples > 1, not report.targets_met
        cases = [_case(row, repeated=repeated, gate_fails=gate_fails) for row in sheet.rows]
        root.append(_suite(f"{name}.cases", cases))
    _count(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _suite(name: str, tests: list[Element]) -> Element:
    suite = _element("testsuite", name=name)
    for test in tests:
        test.set("classname", visible(name))
    suite.extend(tests)
    _count(suite)
    return suite


def _target(status: TargetStatus, report: Report) -> Element:
    test = _element("testcase", name=status.target.text, time="0")
    measured = f"{status.target.metric} is {status.metric.written if status.metric else '–'}"
    if remark := caveat(status, report):
        measured += f" ({remark})"
    if status.met:
        test.append(_element("system-out", measured))
    else:
        test.append(_element("failure", measured, message=measured, type="target"))
    return test


def _case(row: Row, *, repeated: bool, gate_fails: bool) -> Element:
    """A wrong answer is a failure only when `poncif run` fails too, since it would fail the job."""
    result = row.result
    seconds = result.answer.duration if result else 0
    title = f"{row.case.id} ({row.slot.sample + 1})" if repeated else row.case.id
    test = _element("testcase", name=f"case {title}", time=f"{seconds:.3f}")
    if result is None:
        test.append(_element("skipped", message="not run"))
    elif result.in_prompt and result.status != "error":
        test.append(_element("skipped", message="the prompt quotes this case as an example"))
    elif result.status == "error" or (result.fails and gate_fails):
        tag = "error" if result.status == "error" else "failure"
        kind = "wrong" if result.status == "ok" else result.status
        exchange = f"Input:\n{input_of(row.case)}\n\nAnswer:\n{result.answer.text}"
        test.append(_element(tag, exchange, message=result.fault, type=kind))
    else:
        remarks = [words.plain for words in score_lines(result)]
        if result.status != "ok":
            remarks = [f"✗ {result.fault}"]
        test.append(_element("system-out", "\n".join([result.answer.text, *remarks])))
    return test


def _count(parent: Element) -> None:
    tests = list(parent.iter("testcase"))
    parent.set("tests", str(len(tests)))
    for attribute, tag in _OUTCOMES.items():
        parent.set(attribute, str(sum(1 for _ in parent.iter(tag))))
    parent.set("time", f"{sum(float(test.attrib['time']) for test in tests):.3f}")


def _element(tag: str, text: str = "", **attributes: str) -> Element:
    element = Element(tag, {name: visible(value) for name, value in attributes.items()})
    element.text = visible(text)
    return element
