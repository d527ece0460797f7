"""Saying, in a user's words, what is wrong with a tree that the XSD rejects."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...schema.faults import Fault, LoadError, Place, count_in_cause
from ...schema.wording import counted, listed, nearest
from .vocabulary import Element, ValueType, vocabulary

_FINITE = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_INTEGER = re.compile(r"[+-]?[0-9]{1,10}")
_SPECIAL_NUMBERS = ("NaN", "INF", "-INF")
_BOOLEANS = ("true", "false", "1", "0")
_SCHEMA_HINT = "{http://www.w3.org/2001/XMLSchema-instance}"
_MOST_COMPLAINTS = 100
_LONGEST_QUOTE = 60
_LONGEST_QUOTE_IN_CAUSE = 60


class _Problem(NamedTuple):
    complaint: str
    help: str
    cause: str


class Complaints:
    """Collects `invalid-xml` faults. The same cause and help on many lines are one fault."""

    def __init__(self, line_of: Callable[[Element], int]) -> None:
        self._line_of = line_of
        self._places: dict[tuple[str, str], list[Place]] = {}  # by cause and help
        self._messages: dict[str, str] = {}  # the first of each cause

    @property
    def full(self) -> bool:
        return len(self._places) >= _MOST_COMPLAINTS

    def add(self, element: Element, message: str, help: str, *, cause: str) -> None:
        names = [name for part in (element, *element.iterancestors()) if (name := part.get("name"))]
        place = Place(position=self._line_of(element), label="/".join(reversed(names)))
        self._places.setdefault((cause, help), []).append(place)
        self._messages.setdefault(cause, message)

    def raise_any(self) -> None:
        faults = [
            Fault(rule="invalid-xml", cause=cause, message=self._messages[cause], help=help, places=tuple(places))
            for (cause, help), places in self._places.items()
        ]
        if faults:
            raise LoadError(*faults)


def diagnose(element: Element, complaints: Complaints) -> None:
    """Also rewrites, in place, the enumerated values that differ from an allowed one only in letter case."""
    tag, kind = str(element.tag), vocabulary()[str(element.tag)]
    _check_attributes(element, complaints)
    for text in (element.text, *(child.tail for child in element)):
        if text and text.strip():
            message = f"<{tag}> holds the text {_quoted(text.strip())}"
            cause = f"<{tag}> holds the text {_quoted_in_cause(text.strip())}"
            complaints.add(element, message, "values go in attributes, and notes in <!-- comments -->", cause=cause)
    has_invalid_child = False
    for child in element:
        name = str(child.tag)
        if complaints.full:
            return
        if name in kind.children:
            diagnose(child, complaints)
            continue
        has_invalid_child = True
        parents = [parent for parent, other in vocabulary().items() if name in other.children]
        if parents:
            help = f"it belongs in {listed([f'<{parent}>' for parent in parents], 6, 'or')}"
            message = f"<{name}> cannot stand inside <{tag}>"
            cause = f"<{name}> cannot stand inside <{tag}>"
            complaints.add(child, message, help, cause=cause)
        else:
            message = f"unknown element <{name}> inside <{tag}>"
            cause = f"unknown element <{name}> inside <{tag}>"
            complaints.add(child, message, _suggestion(name, kind.children), cause=cause)
    if kind.child_count not in (None, len(element)) and not has_invalid_child:
        message = f"<{tag}> has {counted(len(element), f'<{kind.children[0]}> element')}"
        cause = f"<{tag}> has {count_in_cause(len(element), f'<{kind.children[0]}> element')}"
        complaints.add(element, message, f"give it exactly {kind.child_count}", cause=cause)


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


def _check_value(element: Element, name: str, value: str, kind: ValueType, complaints: Complaints) -> None:
    words = value.split() if kind.is_list else [value.strip()]
    choices = _BOOLEANS if kind.base == "xs:boolean" else kind.choices
    if choices:
        spelling = {choice.casefold(): choice for choice in choices}
        words = [spelling.get(word.casefold(), word) for word in words]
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
