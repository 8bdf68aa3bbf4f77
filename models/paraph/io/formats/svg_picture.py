"""An SVG that is more than strokes, drawn as an image. Nothing outside the file is opened, not even a font."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, tostring

from paraph.errors import SignatureError
from paraph.io.formats import child, raster
from paraph.io.formats.raster import Document
from paraph.io.formats.svg_paint import SHAPES
from paraph.io.options import ReadOptions

_INSIDE = re.compile(r"#|data:image/(?:png|jpe?g|gif|webp);base64,")


def read(root: Element, options: ReadOptions) -> Document | None:
    if root.tag != "svg":
        return None
    for element in root.iter():
        # The renderer would open any other link as a file. The parser has already made xlink:href plain href.
        if "href" in element.attrib and not _INSIDE.match(element.attrib["href"]):
            if element.tag in ("image", "feImage", "use"):
                message = "The SVG links to another file, which is never opened. Embed the picture as PNG or JPEG."
                raise SignatureError("unsupported_format", message)
            del element.attrib["href"]
    tags = {element.tag for element in root.iter()}
    if "text" in tags and not tags & {*SHAPES, "image"} - {"rect", "line"}:
        raise SignatureError("unsupported_format", "The SVG holds typed text, which is not drawn, and no handwriting.")
    root.set("xmlns", "http://www.w3.org/2000/svg")
    document = raster.read(child.output_of("svg_child", tostring(root, "unicode").encode(), drawn="SVG"), options)
    if document is None:
        raise SignatureError("damaged", "The SVG cannot be drawn. Its size or one of its elements is invalid.")
    return replace(document, format="svg")
