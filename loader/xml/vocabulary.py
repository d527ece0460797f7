"""What the XSD allows, in a form that error messages can be worked out from."""

from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from lxml import etree

from ... import schema

Element = etree._Element
_XS = "{http://www.w3.org/2001/XMLSchema}"


@dataclass(frozen=True)
class ValueType:
    base: str  # a built-in type, such as xs:double
    is_list: bool = False
    facets: dict[str, str] = field(default_factory=dict)
    choices: tuple[str, ...] = ()


@dataclass
class ElementType:
    attributes: dict[str, ValueType] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    child_count: int | None = None


@cache
def xsd() -> Element:
    return etree.fromstring(files(schema).joinpath("scene.xsd").read_bytes())


@cache
def validator() -> etree.XMLSchema:
    return etree.XMLSchema(xsd())


@cache
def vocabulary() -> dict[str, ElementType]:
    return {element.attrib["name"]: _collect(element, ElementType()) for element in xsd().iterchildren(_XS + "element")}


def _named(kind: str, name: str) -> Element:
    return next(element for element in xsd().iterchildren(kind) if element.get("name") == name)


def _collect(declaration: Element, found: ElementType) -> ElementType:
    for part in declaration.iterdescendants(_XS + "element", _XS + "attribute", _XS + "group", _XS + "attributeGroup"):
        if part.tag == _XS + "attribute":
            found.attributes[part.attrib["name"]] = _value_type(part.attrib["type"])
            if part.get("use") == "required":
                found.required.append(part.attrib["name"])
        elif part.tag == _XS + "element":
            found.children.append(part.attrib["ref"])
            if count := part.get("minOccurs"):
                found.child_count = int(count)
        else:
            _collect(_named(str(part.tag), part.attrib["ref"]), found)
    return found


@cache
def _value_type(name: str) -> ValueType:
    if name.startswith("xs:"):
        return ValueType(name)
    definition = _named(_XS + "simpleType", name)[0]
    if definition.tag == _XS + "list":
        return replace(_value_type(definition.attrib["itemType"]), is_list=True)
    facets = [(str(facet.tag).removeprefix(_XS), facet.attrib["value"]) for facet in definition]
    choices = tuple(value for facet, value in facets if facet == "enumeration")
    return replace(_value_type(definition.attrib["base"]), facets=dict(facets), choices=choices)
