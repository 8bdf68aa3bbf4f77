"""PDF, drawn in a child process: PDFium is not thread-safe, and a small file can ask it for any time and memory."""

import json
import subprocess
import sys
import threading
from dataclasses import asdict
from functools import lru_cache

from PIL import Image

from paraph.errors import SignatureError
from paraph.io.formats.raster import Document, Page, whole_page
from paraph.io.options import ReadOptions
from paraph.limits import MAX_PDF_SECONDS

_AT_ONCE = threading.BoundedSemaphore(2)


def read(data: bytes, options: ReadOptions) -> Document | None:
    if b"%PDF-" not in data[:1024]:
        return None

    @lru_cache(maxsize=1)
    def drawn(page: int) -> tuple[int, Page]:
        return _draw(data, ReadOptions(page + 1, options.crop))

    return Document("pdf", drawn(0 if options.page is None else options.page - 1)[0], lambda page: drawn(page)[1])


def _draw(data: bytes, options: ReadOptions) -> tuple[int, Page]:
    command = [sys.executable, "-P", "-m", "paraph.io.formats.pdf_child", json.dumps(asdict(options))]
    try:
        with _AT_ONCE:
            child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_PDF_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        child = None
    if child is None or child.returncode < 0:
        message = "The PDF page needs too much time or memory to draw. Send the signature as an image."
        raise SignatureError("too_complex", message)
    child.check_returncode()
    header, _, pixels = child.stdout.partition(b"\n")
    reply = json.loads(header)
    if "code" in reply:
        raise SignatureError(reply["code"], reply["message"])
    return reply["pages"], whole_page(Image.frombytes("RGB", reply["size"], pixels, "raw", "RGB", reply["stride"]))
