"""Draws one page of the PDF on standard input. Writes a line of JSON, then RGB rows."""

import json
import math
import resource
import sys

import pypdfium2 as pdfium

from paraph.errors import SignatureError
from paraph.io.options import ReadOptions
from paraph.limits import MAX_PAGES, MAX_PDF_MEMORY, MAX_PIXELS, require_at_most

_PIXELS_A_POINT = 300 / 72
_MOST_DRAWN_PIXELS = 16_000_000


def _draw(data: bytes, options: ReadOptions) -> tuple[dict[str, object], bytes]:
    document = pdfium.PdfDocument(data)
    document.init_forms()
    require_at_most(len(document), MAX_PAGES, "pages")
    page = document[options.page_index(len(document))]
    width, height = page.get_size()
    left, top, right, bottom = options.region(width, height)
    scale = min(_scale(page), math.sqrt(_MOST_DRAWN_PIXELS / ((right - left) * (bottom - top))))
    # Sizes are rounded up, and one pixel too many would resample a scan.
    bitmap = page.render(scale * (1 - 1e-6), crop=(left, height - bottom, width - right, top), rev_byteorder=True)
    return {"pages": len(document), "size": (bitmap.width, bitmap.height), "stride": bitmap.stride}, bytes(
        bitmap.buffer
    )


def _scale(page: pdfium.PdfPage) -> float:
    """A page that is only a picture is drawn pixel for pixel."""
    objects = list(page.get_objects())
    pictures = [picture for picture in objects if isinstance(picture, pdfium.PdfImage)]
    for picture in pictures:
        require_at_most(math.prod(picture.get_px_size()), MAX_PIXELS, "pixels")
    if len(objects) != 1 or not pictures or pdfium.raw.FPDFPage_GetAnnotCount(page):
        return _PIXELS_A_POINT
    left, bottom, right, top = pictures[0].get_bounds()
    return math.sqrt(math.prod(pictures[0].get_px_size()) / max((right - left) * (top - bottom), 1)) or _PIXELS_A_POINT


def main() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_PDF_MEMORY, MAX_PDF_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    reply: dict[str, object]
    pixels = b""
    try:
        reply, pixels = _draw(sys.stdin.buffer.read(), ReadOptions(**json.loads(sys.argv[1])))
    except SignatureError as error:
        reply = {"code": error.code, "message": error.message}
    except (pdfium.PdfiumError, ValueError, ArithmeticError, MemoryError) as error:
        locked = getattr(error, "err_code", None) == pdfium.raw.FPDF_ERR_PASSWORD
        reply = {"code": "damaged", "message": "The PDF file is damaged or cut short."}
        if locked:
            reply = {"code": "unsupported_format", "message": "The PDF needs a password. Send it without one."}
    sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
    sys.stdout.buffer.write(pixels)


if __name__ == "__main__":
    main()
