"""The file inside a data URL, a [type, data] pair or base64 text."""

import base64
import binascii
import re
from urllib.parse import unquote_to_bytes

import orjson

from paraph.errors import SignatureError
from paraph.limits import MAX_FILE_BYTES, require_at_most

_LEAD = rb"(?:\xef\xbb\xbf)?\s{0,99}"
_TYPE = rb"(?:image|application|text)\\?/(?!jsignature)"
_PREFIX = re.compile(
    rb"""%s["']?(?:data:(?!image/jsignature)[^,]{0,200}|(?:%s[^,\s]{0,200};)?base64),""" % (_LEAD, _TYPE), re.I
)
_PAIR = re.compile(
    rb'%s(\[\s*+"(?:data:)?%s[^"]{0,200}"\s*+,\s*+"(?:[^"\\]++|\\.)*+"\s*+\])\s*+' % (_LEAD, _TYPE), re.I
)
# How PNG, JPEG, PDF, GIF, WebP, TIFF, BMP, SVG and ISO/IEC 19794-7 begin, in either alphabet.
_STARTS = rb"iVBORw0KGg|\\?/9j\\?/|_9j_|JVBERi0|R0lGOD|UklGR|SUkqA|TU0AK|Qk[0-3].{5}AAAA|PHN2Zy|PD94bWw|U0RJAC"
_BARE = re.compile(rb"""%s["']?(?=%s)""" % (_LEAD, _STARTS))
_MOST_ESCAPES = 250_000


def has_prefix(text: str) -> bool:
    """Whether the text is itself content, and no path."""
    return text.startswith("data:") or bool(_PREFIX.match(text[:400].encode(errors="replace")))


def unwrapped(data: bytes) -> bytes:
    require_at_most(len(data), MAX_FILE_BYTES, "bytes")
    if pair := _PAIR.fullmatch(data):
        try:
            media_type, text = orjson.loads(pair[1])
        except orjson.JSONDecodeError:
            raise SignatureError("invalid_json", "The [type, data] pair is not valid JSON.") from None
        data = text.encode()
        if not _PREFIX.match(data) and media_type.lower().rstrip(",").endswith("base64"):
            data = b"base64," + data
    prefix = _PREFIX.match(data)
    if not (start := prefix or _BARE.match(data)):
        return data
    body = data[start.end() :].rstrip(b"\"'\r\n\t ")
    if b"%" in body:
        require_at_most(body.count(b"%"), _MOST_ESCAPES, "escapes")
        body = unquote_to_bytes(body)
    if prefix and not prefix[0].lower().endswith(b"base64,"):
        return body
    # In a JSON string, the line breaks are escaped.
    body = body.replace(b"\\n", b"").replace(b"\\r", b"")
    try:
        # Form encoding turns + into a space.
        return base64.b64decode(body.lstrip().translate(bytes.maketrans(b" -_", b"++/")) + b"==")
    except binascii.Error:
        raise SignatureError("damaged", "The base64 text is damaged or cut short.") from None
