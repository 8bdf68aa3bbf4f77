"""Parsing XML within the limits. Entities are never expanded, and nothing outside the file is opened."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from paraph.errors import SignatureError
from paraph.limits import MAX_NESTING, MAX_POINTS, require_at_most


class _LocalNames(TreeBuilder):
    """Drops namespaces, which writers of InkML use and omit freely."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        require_at_most(self.depth, MAX_NESTING, "levels")
        return super().start(_local(tag), {_local(name): value for name, value in attributes.items()})

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def parse(text: str) -> Element:
    require_at_most(text.count("<"), MAX_POINTS, "tags")
    require_at_most(text.count("="), 4 * MAX_POINTS, "attributes")
    parser = XMLParser(target=_LocalNames())
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except DefusedXmlException:
        raise SignatureError("invalid_xml", "The XML declares entities, which are never expanded.") from None
    except ParseError as error:
        raise SignatureError("invalid_xml", f"The XML is invalid: {error}.") from None
    return root
