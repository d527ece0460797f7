"""JUnit XML: a failing case for each finding that fails the run, and a passing case for each other file."""

from typing import TextIO

from lxml import etree

from ...schema.findings import Finding, Report
from .. import Extras
from ..plain import UNCHECKED, by_file, inert, place, plugins_notice, standards_notice


def write(report: Report, out: TextIO, extras: Extras) -> None:
    suites = etree.Element("testsuites", name="scenelint")
    suite = etree.SubElement(suites, "testsuite", name="scenelint")
    findings = by_file(report.findings)
    unchecked = {each.file: plugins_notice([each]) or UNCHECKED for each in report.files if each.unchecked}
    for file in (each.file for each in report.files):
        failing = [each for each in findings.get(file, ()) if _fails(each)]
        for finding in failing:
            case = _case(suite, f"{file}: {finding.rule} {finding.fingerprint}")
            tag = "error" if finding.is_bug else "failure"
            etree.SubElement(case, tag, type=finding.rule, message=inert(finding.message)).text = _details(finding)
        if not failing:
            case = _case(suite, file)
            if file in unchecked:
                etree.SubElement(case, "skipped").text = unchecked[file]
        milder = [each for each in findings.get(file, ()) if not _fails(each)]
        if milder:
            etree.SubElement(case, "system-out").text = "\n\n".join(map(_details, milder))
    if notice := standards_notice(report):
        etree.SubElement(_case(suite, "standards"), "skipped").text = notice
    for element in (suites, suite):
        for name, path in (("tests", "*"), ("failures", "*/failure"), ("errors", "*/error")):
            element.set(name, str(len(suite.findall(path))))
    # In ASCII with character references, which reads the same whatever the encoding of the pipe.
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(suites, pretty_print=True).decode())


def _fails(finding: Finding) -> bool:
    return finding.fails or finding.is_bug


def _case(suite: etree._Element, name: str) -> etree._Element:
    return etree.SubElement(suite, "testcase", classname="scenelint", name=inert(name))


def _details(finding: Finding) -> str:
    lines = [f"{finding.severity}[{finding.rule}]: {finding.message}", *(f"at {place(x)}" for x in finding.locations)]
    if unlisted := finding.count - len(finding.locations):
        lines.append(f"and {unlisted:,} more")
    return "\n".join(map(inert, [*lines, f"help: {finding.help}"]))
