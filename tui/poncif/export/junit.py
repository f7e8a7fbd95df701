"""JUnit XML for CI: for each version, a suite of its targets and a suite of its cases."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from poncif.analysis.targets import TargetStatus
from poncif.engine.sheet import Row
from poncif.export.subject import Subject, fault_of, input_of, visible
from poncif.export.tables import value_of

_OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(subjects: Sequence[Subject]) -> str:
    root = _element("testsuites", name=subjects[0].prompt)
    for subject in subjects:
        name = f"{subject.prompt}.{subject.name}"
        if targets := subject.report.targets:
            root.append(_suite(f"{name}.targets", [_target(status) for status in targets]))
        cases = [_case(subject.title_of(row), row) for row in subject.sheet.rows]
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


def _target(status: TargetStatus) -> Element:
    test = _element("testcase", name=status.target.text, time="0")
    measured = f"{status.target.metric} is {value_of(status.metric)}"
    if status.value is None:
        measured = f"no answer gives {status.target.metric} a value"
    if status.met:
        test.append(_element("system-out", measured))
    else:
        test.append(_element("failure", measured, message=measured, type="target"))
    return test


def _case(title: str, row: Row) -> Element:
    result = row.result
    seconds = result.answer.duration if result else 0
    test = _element("testcase", name=f"case {title}", time=f"{seconds:.3f}")
    if result is None:
        test.append(_element("skipped", message="not run"))
    elif result.in_prompt:
        test.append(_element("skipped", message="the prompt quotes this case as an example"))
    elif fault := fault_of(result):
        tag = "error" if result.status == "error" else "failure"
        kind = "wrong" if result.status == "ok" else result.status
        exchange = f"Input:\n{input_of(row.case)}\n\nAnswer:\n{result.answer.text}"
        test.append(_element(tag, exchange, message=fault, type=kind))
    else:
        test.append(_element("system-out", result.answer.text))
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
