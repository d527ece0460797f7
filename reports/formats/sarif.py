"""SARIF 2.1.0, with a byte region for each place in a binary file."""

import re
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, TextIO
from urllib.parse import quote

from ...schema.findings import Finding, Location, Report
from .. import Extras, RuleText
from ..plain import UNCHECKED, in_one_line, inert, plugins_notice, standards_notice, unchecked_files
from .json import write_json

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

Json = dict[str, Any]


def write(report: Report, out: TextIO, extras: Extras) -> None:
    write_json(log(report, report.findings, _placed, extras), out)


def log(
    report: Report, findings: Sequence[Finding], placed: Callable[[Finding], Json], extras: Extras, notice: str = ""
) -> Json:
    """`placed` gives the properties of a result that say where it is."""
    rules = {name: number for number, name in enumerate(sorted({finding.rule for finding in findings}))}
    invocation: Json = {"executionSuccessful": not any(each.is_bug for each in report.findings)}
    notices = list(filter(None, [notice, plugins_notice(report.files), standards_notice(report)]))
    notices += [f"{file}: {UNCHECKED}" for file in unchecked_files(report)]
    if notices:
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": message(each)} for each in notices]
    driver = {
        "name": "scenelint",
        "version": version("scenelint"),
        "rules": [_rule(extras.rule_text(x)) for x in rules],
    }
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": rules[finding.rule],
            "level": finding.severity,
            "message": message(in_one_line(finding)),
            "occurrenceCount": finding.count,
            **placed(finding),
        }
        for finding in findings
    ]
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def message(text: str) -> Json:
    """SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    text = inert(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def location(file: str, node: str, region: Json) -> Json:
    physical = {"artifactLocation": {"uri": _uri(file)}}
    if region:
        physical["region"] = region
    result: Json = {"physicalLocation": physical}
    if node:
        result["logicalLocations"] = [{"fullyQualifiedName": node}]
    return result


def _uri(file: str) -> str:
    """No relative path leads to another drive or share of Windows."""
    escaped = quote(file, errors="surrogateescape")
    if re.match("[A-Za-z]:/", file):
        return "file:///" + escaped.replace("%3A", ":", 1)
    return "file:" + escaped if file.startswith("//") else escaped


def _rule(text: RuleText) -> Json:
    explanation = f"{text['summary']}\n\n{text['explanation']}".replace("{", "{{").replace("}", "}}")
    return {
        "id": text["name"],
        "shortDescription": {"text": text["summary"]},
        "fullDescription": {"text": " ".join(explanation.split("\n\n")[1].split())},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": text["severity"]},
        "properties": {"tags": [text["family"]]},
    }


def _placed(finding: Finding) -> Json:
    related = [
        {"id": number, **location(finding.file, each.node, _region(each))}
        for number, each in enumerate(finding.locations[1:], 1)
    ]
    result: Json = {"locations": [location(finding.file, finding.node, _region(finding.locations[0], finding.length))]}
    if related:
        result["relatedLocations"] = related
    result["partialFingerprints"] = {"scenelint/v1": finding.fingerprint}
    return result


def _region(place: Location, length: int | None = None) -> Json:
    """Empty for a whole file, or for an object, whose bytes may be compressed."""
    if place.line is not None:
        return {"startLine": place.line}
    if place.offset or length:
        return {"byteOffset": place.offset, "byteLength": length or 0}
    return {}
