"""XML as ARGoS accepts it, with no entity or external reference followed, and with line numbers for messages."""

import math
import re
import reprlib
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from democho.core import limits
from democho.core.errors import InputError, located, nearest_choice
from democho.core.validation import R, build

LINE = " line"  # no real attribute can have this name
# ARGoS allows "--" in a comment, where people keep old fsm-config strings. XML parsers do not.
COMMENT_OR_DECLARATION = re.compile(r"<!--.*?(?:-->|\Z)|<\?xml\s[^<>]*>", re.DOTALL)


def parse_xml(text: str) -> Element:
    if text.count("<") > limits.XML_TAGS:
        raise InputError(f"the file is over the limit of {limits.XML_TAGS:,} XML tags.")

    def numbered(tag: str, attributes: dict[str, str]) -> Element:
        return Element(tag, {**attributes, LINE: str(parser.parser.CurrentLineNumber)})

    parser = DefusedXMLParser(target=TreeBuilder(element_factory=numbered))
    try:
        parser.feed(COMMENT_OR_DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text))
        return parser.close()
    except DefusedXmlException:
        raise InputError("the file declares XML entities, which are not followed. Write the values in place.") from None
    except ParseError as error:
        raise InputError(f"this is not well-formed XML ({error}). Correct it there.") from None


def place(element: Element) -> str:
    return f"line {element.get(LINE)}, <{element.tag}>"


def fault(element: Element, message: str) -> InputError:
    return InputError(f"{place(element)}: {message}")


def record(kind: type[R], element: Element, **fields: Any) -> R:
    """A record whose faults are put down to the element."""
    with located(place(element)):
        return build(kind, fields)


def child(element: Element, path: str) -> Element:
    found = element.find(path)
    if found is None:
        raise fault(element, f"<{path.rpartition('/')[2]}> is missing. Add it.")
    return found


def attribute(element: Element, name: str) -> str:
    if name not in element.attrib:
        misspelt = [key for key in element.attrib if nearest_choice(key, [name])]
        remedy = f"Did you mean it by {misspelt[0]!r}?" if misspelt else "Add it."
        raise fault(element, f"the attribute {name!r} is missing. {remedy}")
    return element.attrib[name].strip()


def numbers(element: Element, name: str, *counts: int) -> tuple[float, ...]:
    """An attribute that holds one of `counts` numbers, between commas."""
    text = attribute(element, name)
    try:
        values = tuple(map(float, text.split(",")))
    except ValueError:
        values = ()
    if len(values) not in counts or not all(map(math.isfinite, values)):
        wanted = "one finite number" if counts == (1,) else f"{counts[0]} finite numbers between commas"
        raise fault(element, f"{name}={reprlib.repr(text)} should be {wanted}, with a point for decimals.")
    return values


def number(element: Element | None, name: str, default: float | None = None) -> float:
    if element is None or (default is not None and name not in element.attrib):
        return default or 0
    return numbers(element, name, 1)[0]


def point(element: Element, name: str) -> tuple[float, ...]:
    """x and y, with or without a z."""
    values = numbers(element, name, 2, 3)
    if any(abs(z) > 0.5 for z in values[2:]):
        raise fault(element, f"{name} should be x,y on the floor, with a point for decimals.")
    return values[:2]
