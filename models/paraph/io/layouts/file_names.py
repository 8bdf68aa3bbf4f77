"""The file names of public corpora, which tell the writer and the forgeries."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from paraph.io.layouts.words import FORGED, GENUINE


class Named(NamedTuple):
    writer: str | None
    forged: bool


def _compiled(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.I) for pattern in patterns]


# A name is a forgery's if `forged` matches, or if `hand` is not the writer.
_UNMISTAKABLE = _compiled(
    r"(?:original|(?P<forged>forgeries|forged))_(?P<writer>\d+)_\d+",  # CEDAR
    r"(?P<writer>U\d+)S(?:0?\d|1\d|20|(?P<forged>\d+))",  # SVC2004: samples 21 to 40 are forged
    r"(?P<writer>[BH]-S-\d+)-(?:G|(?P<forged>F))-\d+",  # BHSig260
    r"c(?P<forged>f)?-(?P<writer>\d+)-\d+",  # GPDS
    r"NFI-(?P<hand>\d{3})\d\d(?P<writer>\d{3})",  # SigComp2009
    r"(?:\d{4}_)?(?P<writer>\d{4})(?:v|(?P<forged>f))\d\d",  # MCYT
    r"(?P<writer>C\d{3})(?:G|(?P<forged>F))\d\d",  # UTSig
    r"SIGN_(?:GEN|(?P<forged>FOR))_(?P<writer>USER\d+)_USER\d+_\d+",  # MOBISIG
    r"(?P<writer>u\d{4})_(?:g|(?P<forged>s))_.+",  # DeepSignDB
)
# Dates and counters look like these, so a scheme counts only where it explains nearly every file.
_SCHEMES = [
    _compiled(r"(?P<hand>\d{3})\d\d(?P<writer>\d{3})"),  # SigComp2009 with no prefix
    _compiled(r"(?P<writer>\d{3})_(?:[12]|(?P<forged>f))_\d+"),  # SUSIG
    _compiled(r"(?P<forged>\d{4}|\d{3}_)?(?P<writer>\d{3})_\d{1,3}"),  # SigComp2011's training set
    _compiled(
        rf"(?P<writer>.+?)[-_ ](?:g|{GENUINE}|(?P<forged>f|{FORGED}))[-_ ]?\d[-_ \d]*",
        rf"(?:{GENUINE}|(?P<forged>{FORGED}))[-_ ](?P<writer>.+?)[-_ ]\d+",
    ),
]
_SIGCOMP_TEST = re.compile(r"\d\d_(?P<forged>\d{4}|\d{3}_)?(?P<writer>\d{3})")
_EXPLAINED = 0.8


def names_in(labels: Mapping[PurePath, bool | None], *, may_hold_several: bool) -> dict[PurePath, Named]:
    """`labels` are the files of what the folders make one writer, each True if its folder says that it is forged."""
    found = {path: name for path in labels if (name := _match(_UNMISTAKABLE, path) or _in_writers_folder(path))}
    found = {path: Named(name.writer and name.writer.upper(), name.forged) for path, name in found.items()}
    for scheme in () if found else _SCHEMES:
        names = {path: name for path in labels if (name := _match(scheme, path))}
        writers = {name.writer for name in names.values()}
        if _agreeing(names, labels) >= _EXPLAINED * len(labels) and len(names) >= 2 * len(writers):
            if len(writers) == 1:
                return {path: Named(None, name.forged) for path, name in names.items()}
            if may_hold_several:
                return names
    return found


def _match(patterns: list[re.Pattern[str]], path: PurePath) -> Named | None:
    for pattern in patterns:
        if match := pattern.fullmatch(path.stem):
            writer, parts = match["writer"], match.groupdict()
            return Named(writer, bool(parts.get("forged")) or parts.get("hand", writer) != writer)
    return None


def _in_writers_folder(path: PurePath) -> Named | None:
    """SigComp2011's test set puts the sample's number first. Only the folder's name shows that it does."""
    name = _match([_SIGCOMP_TEST], path)
    return Named(None, name.forged) if name and name.writer == path.parent.name else None


def _agreeing(names: Mapping[PurePath, Named], labels: Mapping[PurePath, bool | None]) -> int:
    """How many names fit their folder's label, and are genuine or imitate a writer who is there."""
    present = {name.writer for name in names.values() if not name.forged}
    only_forgeries = all(labels.values())
    return sum(
        labels[path] in (None, name.forged) and (name.writer in present or only_forgeries)
        for path, name in names.items()
    )
