"""Any file to a clean signature. The content decides the format."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from paraph.errors import SignatureError
from paraph.ink.watermark import is_marked
from paraph.io.cleaning.image import Cleaned, clean_image
from paraph.io.cleaning.pen import Recording, clean_pen
from paraph.io.formats import (
    inkml,
    iso19794,
    jsignature,
    json_shapes,
    json_text,
    native,
    pdf,
    raster,
    signature_pad,
    svg,
    svg_picture,
    table,
    tablet,
    topaz,
    unsupported,
    xml_text,
)
from paraph.io.formats.raster import Document, Page
from paraph.io.formats.wrapping import unwrapped
from paraph.io.inputs import Readable, content_of
from paraph.io.mark import MARK
from paraph.io.options import Crop, ReadOptions, TimeUnit
from paraph.io.samples import Sample
from paraph.limits import MAX_PEN_BYTES, MAX_SIDE, require_at_most
from paraph.types import Pixels

# Each reader returns None for what is not its format.
_IMAGE_READERS = (raster.read, pdf.read)
_JSON_READERS = (native.read, jsignature.read_native, signature_pad.read, json_shapes.read)
_XML_READERS = (inkml.read, svg.read)
_TEXT_READERS = (
    topaz.read,
    jsignature.read_base30,
    tablet.read_svc,
    tablet.read_hwr,
    tablet.read_susig,
    table.read,
    table.read_without_header,
)

_MOST_PAGES_SEARCHED = 4
_Source = TypeVar("_Source")


def read(
    source: Readable,
    *,
    page: int | None = None,
    crop: Crop | None = None,
    y_up: bool | None = None,
    time_unit: TimeUnit | None = None,
) -> Sample:
    """Read one signature, and clean it. The content decides the format.

    Parameters
    ----------
    source : path, bytes, open file, data URL, PIL image, array or pen dict
        An array or tensor holds grey, RGB or RGBA pixels, with the channels first or last.
    page : int, optional
        The page of a PDF or TIFF, from 1.
    crop : (x, y, width, height), optional
        In pixels, in points for a PDF, or in fractions of the page if none is over 1.
    y_up : bool, optional
        For pen data that does not say which way y points.
    time_unit : {"s", "ms", "us", "ns"}, optional
        For pen data. By default the sampling rate tells.

    Raises
    ------
    SignatureError
        If the content is not a usable signature. Its `code` names the cause.

    Examples
    --------
    >>> paraph.read("app/examples/image/genuine/01.png").modality
    'image'
    >>> paraph.read({"strokes": [{"x": [0, 12, 31], "y": [40, 38, 30], "t": [0, 10, 20]}]}).modality
    'pen'
    """
    options, content = ReadOptions(page, crop, y_up, time_unit), content_of(source)
    if isinstance(content, bytes):
        sample = _read_file(unwrapped(content), options)
    else:
        document = raster.from_pil(content, options)
        cleaned = _read_document(document, options)
        sample = Sample(cleaned.signature, document.format, cleaned.warnings, content.info.get("Comment") == MARK)
    return replace(sample, synthetic=sample.synthetic or is_marked(sample.signature))


def _read_file(data: bytes, options: ReadOptions) -> Sample:
    marked, content = MARK.encode() in data, _content(data, options)
    if isinstance(content, Document):
        cleaned = _read_document(content, options)
        return Sample(cleaned.signature, content.format, cleaned.warnings, marked)
    pen, warnings = clean_pen(content, options)
    if options.crop or options.page not in (None, 1):
        warnings.append("page and crop apply only to images, and were ignored.")
    return Sample(pen, content.format, warnings, marked or content.synthetic)


def view_page(data: bytes, page: int | None = None) -> tuple[Pixels, int]:
    """A page as it is, upright and shrunk to fit MAX_SIDE, for choosing a crop; and the number of pages."""
    options = ReadOptions(page)
    document = _content(unwrapped(data), options)
    if not isinstance(document, Document):
        raise SignatureError("unknown_format", "The file is not an image or a PDF.")
    chosen = document.page(options.page_index(document.pages))
    return chosen.view(chosen.box), document.pages


def _content(data: bytes, options: ReadOptions) -> Document | Recording:
    if not data or data.isspace():
        raise SignatureError("blank", "The file is empty.")
    unsupported.refuse_if_known(data)
    if document := next(filter(None, (reader(data, options) for reader in _IMAGE_READERS)), None):
        return document
    require_at_most(len(data), MAX_PEN_BYTES, "bytes")
    if recording := iso19794.read(data):
        return recording
    text = data.decode(json.detect_encoding(data), "replace")
    if json_text.looks_like_json(text):
        problem = 'The JSON is not native ({"strokes": [...]}), and holds no other array of points.'
        return _first(_JSON_READERS, json_text.parse(text), problem)
    if text.lstrip().startswith("<"):
        readers = (*_XML_READERS, partial(svg_picture.read, options=options))
        return _first(readers, xml_text.parse(text), "The XML is not InkML or SVG.")
    problem = "The file is not an image, a PDF or pen data in a known format. A table needs a header naming x and y."
    return _first(_TEXT_READERS, text, problem)


def _first(
    readers: Iterable[Callable[[_Source], Document | Recording | None]], source: _Source, problem: str
) -> Document | Recording:
    for reader in readers:
        if content := reader(source):
            return content
    raise SignatureError("unknown_format", problem)


def _read_document(document: Document, options: ReadOptions) -> Cleaned:
    """With no page chosen, a short document will do if only one of its pages has ink."""
    if options.page is not None or document.pages == 1:
        return _read_page(document.page(options.page_index(document.pages)), options)
    several = SignatureError("ambiguous", f"The file has {document.pages} pages. Choose the signature's with page.")
    if document.pages > _MOST_PAGES_SEARCHED:
        raise several
    inked: list[Cleaned] = []
    for index in range(document.pages):
        try:
            inked.append(_read_page(document.page(index), options))
        except SignatureError as error:
            if error.code != "blank":
                raise several if error.code == "page_of_text" else error from None
        if len(inked) > 1:
            raise several
    if not inked:
        raise SignatureError("blank", f"All {document.pages} pages are blank.")
    return inked[0]


def _read_page(page: Page, options: ReadOptions) -> Cleaned:
    """A large page is read shrunk, and again close up if that left the signature small."""
    left, top, right, bottom = page.box
    picture = page.view(page.box)
    cleaned = clean_image(picture)
    x0, y0, x1, y1 = cleaned.box
    if options.crop and (min(x0, y0) == 0 or x1 == picture.shape[1] or y1 == picture.shape[0]):
        cleaned.warnings.append("Ink touches the edge of the crop, so part of the signature may be cut off.")
    side = max(x1 - x0, y1 - y0)
    if max(right - left, bottom - top) <= MAX_SIDE or side > MAX_SIDE / 3:
        return cleaned
    across, down, pad = (right - left) / picture.shape[1], (bottom - top) / picture.shape[0], side / 8 + 8
    closer = (
        max(left, left + int((x0 - pad) * across)),
        max(top, top + int((y0 - pad) * down)),
        min(right, left + int((x1 + pad) * across)),
        min(bottom, top + int((y1 + pad) * down)),
    )
    return clean_image(page.view(closer))
