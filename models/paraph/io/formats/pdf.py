"""PDF, drawn in a child process, which also keeps PDFium to one thread."""

import json
from dataclasses import asdict
from functools import lru_cache

from PIL import Image

from paraph.errors import SignatureError
from paraph.io.formats import child
from paraph.io.formats.raster import Document, Page, whole_page
from paraph.io.options import ReadOptions


def read(data: bytes, options: ReadOptions) -> Document | None:
    if b"%PDF-" not in data[:1024]:
        return None

    @lru_cache(maxsize=1)
    def drawn(page: int) -> tuple[int, Page]:
        return _draw(data, ReadOptions(page + 1, options.crop))

    return Document("pdf", drawn(0 if options.page is None else options.page - 1)[0], lambda page: drawn(page)[1])


def _draw(data: bytes, options: ReadOptions) -> tuple[int, Page]:
    output = child.output_of("pdf_child", data, json.dumps(asdict(options)), drawn="PDF page")
    header, _, pixels = output.partition(b"\n")
    reply = json.loads(header)
    if "code" in reply:
        raise SignatureError(reply["code"], reply["message"])
    return reply["pages"], whole_page(Image.frombytes("RGB", reply["size"], pixels, "raw", "RGB", reply["stride"]))
