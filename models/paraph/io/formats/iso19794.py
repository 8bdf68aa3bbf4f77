"""ISO/IEC 19794-7:2007, the full format. y points up."""

import io
import struct

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import Floats

_MAGIC = b"SDI\0 10\0"
_CHANNELS = ("X", "Y", "Z", "VX", "VY", "AX", "AY", "T", "DT", "F", "S", "TX", "TY", "AZ", "EL", "R")
_NAMES = {"F": "pressure", "AZ": "azimuth", "EL": "altitude"}
_HAS_SCALE, _FIVE_FIELDS, _CONSTANT = 0x80, 0xF8, 0x04
_SIGNED_ZERO = 32768


def read(data: bytes) -> Recording | None:
    if not data.startswith(_MAGIC):
        return None
    try:
        values, scales = _parse(io.BytesIO(data[len(_MAGIC) :]))
    except struct.error:
        raise SignatureError("invalid_pen_data", "The ISO/IEC 19794-7 record is cut short or damaged.") from None
    if "X" not in values or "Y" not in values:
        raise SignatureError("invalid_pen_data", "The ISO/IEC 19794-7 record has no X and Y channels.")
    stretch = scales["X"] / scales["Y"] if "X" in scales and "Y" in scales else 1
    channels = {"x": values["X"] - _SIGNED_ZERO, "y": (values["Y"] - _SIGNED_ZERO) * stretch}
    channels |= {name: values[channel] for channel, name in _NAMES.items() if channel in values}
    clock = "T" if "T" in values else "DT"
    if clock in values:
        channels["t"] = values["T"] if clock == "T" else np.cumsum(values["DT"])
    elif clock in scales:  # a constant DT: its scale is the sampling rate
        channels["t"] = np.arange(len(values["X"]), dtype=np.float64)
    if clock in scales:
        channels["t"] = channels["t"] / scales[clock]
    down = values["S"] > 0 if "S" in values else None
    return Recording("iso19794-7", channels, down=down, y_up=True, time_unit="s" if clock in scales else None)


def _parse(file: io.BytesIO) -> tuple[dict[str, Floats], dict[str, float]]:
    """The samples of each channel that varies, and the scale of each that has one."""

    def take(layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, file.read(struct.calcsize(layout)))

    (mask,) = take(">H")
    varying, scales = [], {}
    for channel in (channel for bit, channel in enumerate(_CHANNELS) if mask & (0x8000 >> bit)):
        (flags,) = take("B")
        fields = take(f">{(flags & _FIVE_FIELDS).bit_count()}H")
        if flags & _HAS_SCALE:
            scales[channel] = (1 + (fields[0] & 0x7FF) / 2048) * 2.0 ** ((fields[0] >> 11) - 16)
        if not flags & _CONSTANT:
            varying.append(channel)
    _, extended, high, low = take(">BBBH")
    count = high << 16 | low
    require_at_most(count, MAX_POINTS, "points")
    body = file.read()
    # Writers give the tip switch S one byte or two, and only the record's length tells which.
    for switch in (">u1", ">u2"):
        layout = np.dtype([(channel, switch if channel == "S" else ">u2") for channel in varying])
        rest = body[count * layout.itemsize :]
        trailer = 2 + int.from_bytes(rest[:2]) if extended else 0
        fits = len(body) == count * layout.itemsize + trailer
        if varying and (fits or (switch == ">u2" and len(body) >= count * layout.itemsize)):
            samples = np.frombuffer(body, layout, count)
            return {channel: samples[channel].astype(np.float64) for channel in varying}, scales
    raise struct.error
