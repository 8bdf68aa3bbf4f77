"""Draws one page of the PDF on standard input. Writes a line of JSON, then RGB rows."""

import json
import math
import sys

import pypdfium2 as pdfium

from paraph.errors import SignatureError
from paraph.io.formats.child import limit_own_memory
from paraph.io.options import ReadOptions
from paraph.limits import MAX_PAGES, MAX_PIXELS, require_at_most

_PIXELS_A_POINT = 300 / 72
_MOST_DRAWN_PIXELS = 16_000_000


class _WithWidgets(pdfium.PdfDocument):  # type: ignore[misc]
    """PDFium draws widgets only for a form, and some signing tools add a widget without declaring one."""

    def get_formtype(self) -> int:
        return int(super().get_formtype() or pdfium.raw.FORMTYPE_ACRO_FORM)


def _draw(data: bytes, options: ReadOptions) -> tuple[dict[str, object], bytes]:
    document = _WithWidgets(data)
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
    # A fax's pixels are not square, and the finer direction must lose none.
    matrix, (columns, rows) = pictures[0].get_matrix(), pictures[0].get_px_size()
    across, down = max(math.hypot(matrix.a, matrix.b), 1), max(math.hypot(matrix.c, matrix.d), 1)
    return float(max(columns / across, rows / down)) or _PIXELS_A_POINT


def main() -> None:
    limit_own_memory()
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
