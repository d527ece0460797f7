"""Saying, in a user's words, what is wrong with a file that the XSD rejects."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lxml import etree

from ...schema.faults import LoadError, count_in_cause, refusal
from ...schema.wording import counted, listed, nearest
from .complaints import Complaints
from .stream import Stream
from .vocabulary import Element, ValueType, validator, vocabulary

_FINITE = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_INTEGER = re.compile(r"[+-]?[0-9]{1,10}")
_SPECIAL_NUMBERS = ("NaN", "INF", "-INF")
_BOOLEANS = ("true", "false", "1", "0")
_SCHEMA_HINT = "{http://www.w3.org/2001/XMLSchema-instance}"
_XML_SPACE = " \t\r\n"
_LONGEST_QUOTE = 60
_LONGEST_QUOTE_IN_CAUSE = 60


class _Problem(NamedTuple):
    complaint: str
    help: str
    cause: str


def diagnose(data: bytes, lines: Sequence[int] | None) -> None:
    """Raises XMLSyntaxError or LoadError, unless all that is off is what `correct_case` puts right."""
    with Stream(data) as stream:
        texts = _texts_of_open_elements(stream, stream.root)
    with Stream(data, lines) as stream:
        diagnosis = _Diagnosis(stream, iter(texts))
        diagnosis.check(stream.root)
    diagnosis.complaints.raise_any()
    if diagnosis.unexplained:
        raise diagnosis.unexplained


def correct_case(element: Element) -> None:
    """Rewrites the enumerated values that differ from an allowed one only in letter case."""
    for name, kind in _enumerated(str(element.tag)):
        if value := element.get(name):
            element.set(name, " ".join(_words(value, kind)))


@cache
def _enumerated(tag: str) -> list[tuple[str, ValueType]]:
    return [(name, kind) for name, kind in vocabulary()[tag].attributes.items() if _choices(kind)]


def _is_read_in_parts(stream: Stream, element: Element) -> bool:
    if stream.is_open(element) and vocabulary()[str(element.tag)].child_count:
        stream.complete(element)
    return stream.is_open(element)


def _texts_of_open_elements(stream: Stream, element: Element) -> list[list[str]]:
    """The stray text in each element that is read in parts. It is reported before the children that it follows."""
    if not _is_read_in_parts(stream, element):
        return []
    allowed = vocabulary()[str(element.tag)].children
    tails: list[str] = []
    below: list[list[str]] = []
    previous = None
    for child in stream.children(element):
        if previous is not None:
            tails += _stray(previous.tail)
        if child.tag in allowed:
            below += _texts_of_open_elements(stream, child)
        else:
            stream.skip(child)
        previous = child
    return [[*_stray(element.text), *tails, *_stray(None if previous is None else previous.tail)], *below]


def _stray(text: str | None) -> list[str]:
    return [text] if text and text.strip(_XML_SPACE) else []


class _Diagnosis:
    def __init__(self, stream: Stream, texts: Iterator[list[str]]) -> None:
        self._stream, self._texts = stream, texts
        self.complaints = Complaints(stream.line_of)
        self.unexplained: LoadError | None = None  # the XSD's first objection, for want of a complaint

    def check(self, element: Element) -> None:
        if not _is_read_in_parts(self._stream, element):
            self._check_whole(element)
            self._validate(element)
            return
        texts = next(self._texts)
        _check_attributes(element, self.complaints)
        _check_texts(element, texts, self.complaints)
        if not self.complaints:
            childless = element.makeelement(element.tag, dict(element.attrib), element.nsmap)
            childless.text = "".join(texts)
            self._validate(childless, self._stream.line_of(element))
        for child in self._stream.children(element):
            if self.complaints.full:
                return
            if _check_child(element, child, self.complaints):
                self.check(child)
            else:
                self._stream.skip(child)

    def _check_whole(self, element: Element) -> None:
        tag, complaints, children = str(element.tag), self.complaints, element[:]
        _check_attributes(element, complaints)
        _check_texts(element, [element.text, *[child.tail for child in children]], complaints)
        has_invalid_child = False
        for child in children:
            if complaints.full:
                return
            if _check_child(element, child, complaints):
                self._check_whole(child)
            else:
                has_invalid_child = True
        kind = vocabulary()[tag]
        if kind.child_count not in (None, len(children)) and not has_invalid_child:
            message = f"<{tag}> has {counted(len(children), f'<{kind.children[0]}> element')}"
            cause = f"<{tag}> has {count_in_cause(len(children), f'<{kind.children[0]}> element')}"
            complaints.add(element, message, f"give it exactly {kind.child_count}", cause=cause)

    def _validate(self, element: Element, line: int | None = None) -> None:
        if not (self.complaints or self.unexplained or validator().validate(element)):
            first = next(iter(validator().error_log))
            if first.type == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError
            self.unexplained = refusal("invalid-xml", first.message, "correct the element", line or first.line)


def _check_texts(element: Element, texts: Sequence[str | None], complaints: Complaints) -> None:
    for text in texts:
        if text and text.strip():
            message = f"<{element.tag!s}> holds the text {_quoted(text.strip())}"
            cause = f"<{element.tag!s}> holds the text {_quoted_in_cause(text.strip())}"
            complaints.add(element, message, "values go in attributes, and notes in <!-- comments -->", cause=cause)


def _check_child(element: Element, child: Element, complaints: Complaints) -> bool:
    """Whether it may stand there."""
    tag, name = str(element.tag), str(child.tag)
    allowed = vocabulary()[tag].children
    if name in allowed:
        return True
    parents = [parent for parent, other in vocabulary().items() if name in other.children]
    if parents:
        help = f"it belongs in {listed([f'<{parent}>' for parent in parents], 6, 'or')}"
        message = f"<{name}> cannot stand inside <{tag}>"
        cause = f"<{name}> cannot stand inside <{tag}>"
        complaints.add(child, message, help, cause=cause)
    else:
        message = f"unknown element <{name}> inside <{tag}>"
        cause = f"unknown element <{name}> inside <{tag}>"
        complaints.add(child, message, _suggestion(name, allowed), cause=cause)
    return False


def _check_attributes(element: Element, complaints: Complaints) -> None:
    tag, kind = str(element.tag), vocabulary()[str(element.tag)]
    missing = [name for name in kind.required if name not in element.attrib]
    for name, value in element.items():
        if name in kind.attributes:
            _check_value(element, name, value, kind.attributes[name], complaints)
        elif not name.startswith(_SCHEMA_HINT):
            meant = nearest(name, missing) or nearest(name, list(kind.attributes))
            if not meant and len(missing) == 1:
                meant = missing[0]
            help = f'did you mean "{meant}"?' if meant else _suggestion(name, list(kind.attributes))
            message = f'unknown attribute "{name}" on <{tag}>'
            cause = f'unknown attribute "{name}" on <{tag}>'
            complaints.add(element, message, help, cause=cause)
            missing = [other for other in missing if other != meant]
    for name in missing:
        example = 'version="1"' if tag == "Scene" else "it"
        message = f'<{tag}> lacks the attribute "{name}"'
        cause = f'<{tag}> lacks the attribute "{name}"'
        complaints.add(element, message, f"add {example}", cause=cause)


def _choices(kind: ValueType) -> tuple[str, ...]:
    return _BOOLEANS if kind.base == "xs:boolean" else kind.choices


def _words(value: str, kind: ValueType) -> list[str]:
    spelling = {choice.casefold(): choice for choice in _choices(kind)}
    return [spelling.get(word.casefold(), word) for word in (value.split() if kind.is_list else [value.strip()])]


def _check_value(element: Element, name: str, value: str, kind: ValueType, complaints: Complaints) -> None:
    """Also tidies the value in place, for the XSD to judge."""
    if kind.base == "xs:double" and not kind.is_list and _FINITE.fullmatch(value):  # nearly all of a file
        return None
    words, choices = _words(value, kind), _choices(kind)
    if kind.base != "xs:string":
        element.set(name, " ".join(words))
    subject = f"{name}={_quoted(value)} on <{element.tag!s}>"
    key = f"{name}={_quoted_in_cause(value)} on <{element.tag!s}>"
    for word in words:
        if choices and word not in choices:
            message = f"{subject} is not a known value"
            return complaints.add(element, message, _suggestion(word, choices), cause=f"{key} is not a known value")
        if problem := _number_problem(word, kind):
            complaint, help, cause = problem
            return complaints.add(element, f"{subject} {complaint}", help, cause=f"{key} {cause}")
    if kind.is_list and len(words) != int(kind.facets.get("length", len(words))):
        help = f"give {kind.facets['length']}, with spaces between them"
        message = f"{subject} has {counted(len(words), 'number')}"
        cause = f"{key} has {count_in_cause(len(words), 'number')}"
        complaints.add(element, message, help, cause=cause)
    elif "minLength" in kind.facets and not all(words):
        complaints.add(element, f"{subject} is empty", "give it a value", cause=f"{key} is empty")


def _number_problem(word: str, kind: ValueType) -> _Problem | None:
    if kind.base == "xs:double" and not _FINITE.fullmatch(word):
        if word in _SPECIAL_NUMBERS:
            if "pattern" not in kind.facets:
                return None
            return _Problem("is not a finite number", "write a number such as 0.5", cause="is not a finite number")
        if "," in word:
            help = "write a decimal point, and put only spaces between numbers"
            return _Problem("has a comma in a number", help, cause="has a comma in a number")
        return _Problem("is not a number", "write a number such as 1.5 or -2e3", cause="is not a number")
    if kind.base == "xs:int":
        low, high = int(kind.facets.get("minInclusive", -(2**31))), int(kind.facets.get("maxInclusive", 2**31 - 1))
        if not (_INTEGER.fullmatch(word) and low <= int(word) <= high):
            help = f"write one from {low} to {high}"
            return _Problem("is not a whole number in range", help, cause="is not a whole number in range")
    return None


def _suggestion(word: str, choices: Sequence[str]) -> str:
    if meant := nearest(word, choices):
        return f'did you mean "{meant}"?'
    return f"use {listed(choices, 12, 'or')}" if choices else "remove it"


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def _quoted_in_cause(text: str) -> str:
    """Baselines hold this wording, so it must not follow that of messages."""
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE_IN_CAUSE else f'"{text[:_LONGEST_QUOTE_IN_CAUSE]}..."'
