"""What the words in a folder's or a file's name say about its signatures."""

import re
from typing import NamedTuple

FORGED = "forg|forge|forged|forgery|forgeries|fake|fakes|skilled|simulated|imitations?|impost[eo]rs?|counterfeit"
GENUINE = "genuine|genuines|real|org|original|originals|ref|refs|reference|references|authentic"

_FORGED_FILE = re.compile(rf"(?<![a-z])(?:{FORGED})(?![a-z])", re.I)
_FILLER = "full|offline|online|validation|signatures?|sigs?|samples|images|simple|random|unskilled"
_BESIDE_A_LABEL = rf"(?:(?:{_FILLER}|skilled(?=[-_ ]?forg))[-_ ]?)*"
_LABEL = rf"{_BESIDE_A_LABEL}(?:(?P<forged>{FORGED})|{GENUINE})(?:[-_ ]?(?:{_FILLER}))*"
# "forgery", "Offline Genuine" and "full_forg"; "017_forg" beside "017"; "forg_017".
_LABEL_FOLDERS = [
    re.compile(pattern, re.I)
    for pattern in (_LABEL, rf"(?P<owner>.+?)(?:[-_ ]+|(?<=\d)){_LABEL}", rf"{_LABEL}[-_ ]+(?P<owner>.*\d)")
]
_COUNT = re.compile(r" ?\(\d+\)$")  # SigComp's "Reference(646)"
_KIND_OF_FORGERY = re.compile(r"simple|random|unskilled|traced|opposite[-_ ]?hand", re.I)
_SESSION = re.compile(r"session[-_ ]?\d+", re.I)
_UNDECIDED = re.compile(r"questioned|disguised?", re.I)


class Folder(NamedTuple):
    """`owner` is the part of the name that may be a writer's. `undecided` files are neither genuine nor forged."""

    owner: str | None = None
    forged: bool | None = None
    undecided: bool = False


def folder_meaning(name: str) -> Folder:
    bare = _COUNT.sub("", name)
    for pattern in _LABEL_FOLDERS:
        if label := pattern.fullmatch(bare):
            return Folder(label.groupdict().get("owner"), bool(label["forged"]))
    if _UNDECIDED.fullmatch(bare):
        return Folder(undecided=True)
    return Folder() if _SESSION.fullmatch(bare) else Folder(name)


def is_kind_of_forgery(name: str) -> bool:
    """These words are too common to mean that, unless their folder lies beside one of genuine signatures."""
    return bool(_KIND_OF_FORGERY.fullmatch(name))


def is_named_forged(stem: str) -> bool:
    return bool(_FORGED_FILE.search(stem))
