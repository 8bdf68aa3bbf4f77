"""Formats that we recognise and cannot read, so that the error can name them."""

import re

from paraph.errors import SignatureError

_EXPORT_PEN = "Export the points as ISO/IEC 19794-7:2007, InkML or CSV, or the picture as PNG."
_EXPORT_PICTURE = "Export the signature as PNG or PDF."
_KNOWN = (
    (rb"FS[^ -~]|RlP[0-9A-Za-z+/]{20}", "Wacom FSS", _EXPORT_PEN),
    (rb"RIFF....UINK", "Wacom Universal Ink Model", _EXPORT_PEN),
    (rb"SDI\x00(?! 10\x00)", "ISO/IEC 19794-7 of an edition other than 2007", _EXPORT_PEN),
    (rb"SCD\x00", "compressed ISO/IEC 19794-7", _EXPORT_PEN),
    (rb"SPD\x00", "ISO/IEC 19794-11", _EXPORT_PEN),
    (rb"PK\x03\x04", "a ZIP archive or an Office document", "Send the signature in it as PNG, PDF or CSV."),
    (rb"\x1f\x8b", "a gzip archive", "Unpack it first."),
    (rb"\xd0\xcf\x11\xe0", "an Office document", _EXPORT_PICTURE),
    (rb"%!PS|\xc5\xd0\xd3\xc6", "PostScript", _EXPORT_PICTURE),
    (rb"8BPS", "a Photoshop document", _EXPORT_PICTURE),
    (rb"\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51", "JPEG 2000", _EXPORT_PICTURE),
    (rb"\xff\x0a|\x00\x00\x00\x0cJXL ", "JPEG XL", _EXPORT_PICTURE),
    (rb"\xd7\xcd\xc6\x9a|\x01\x00\x00\x00.{36} EMF", "a Windows metafile", _EXPORT_PICTURE),
    (rb"(?i:\s*<(?:!doctype html|html))", "a web page", "A download may have failed."),
)


def refuse_if_known(data: bytes) -> None:
    for pattern, name, advice in _KNOWN:
        if re.match(pattern, data[:256], re.DOTALL):
            raise SignatureError("unsupported_format", f"The file is {name}, which Paraph cannot read. {advice}")
