"""The layouts that need no explaining: each folder is a writer, unless its name or its files' names say more."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from paraph.errors import SignatureError
from paraph.io.layouts.file_names import Named, names_in
from paraph.io.layouts.words import Folder, folder_meaning, is_kind_of_forgery, is_named_forged

ADVICE = "Describe the layout with a pattern or a CSV file (--layout)."


class Label(NamedTuple):
    writer: str
    forged: bool


class _Owner(NamedTuple):
    folders: tuple[str, ...]
    named: str | None


@dataclass(frozen=True)
class _Place:
    """What a file's folders say. The first `certain` of `owners` lie above any folder of forgeries."""

    owners: tuple[str, ...]
    certain: int
    forged: bool | None
    undecided: bool


def inferred(root: Path, files: Sequence[PurePath]) -> dict[PurePath, Label]:
    """`files` are relative to `root`. Those that belong to no writer are left out."""
    places = _places(root, files)
    names = _names(places)
    _require_no_unknown_label(
        root, [path for path in files if places[path].forged is None and path not in names], files
    )
    files = [path for path in files if path in names or not places[path].undecided]
    forged = {path: _is_forged(path, places[path], names.get(path)) for path in files}
    owners = _without_loose(
        {path: _Owner(places[path].owners, names[path].writer if path in names else None) for path in files}, places
    )
    writers = {owner for path, owner in owners.items() if not forged[path]}
    orphans = {owner: places[path].certain for path, owner in owners.items() if owner not in writers}
    imitated = {owner: _imitated(owner, certain, writers) for owner, certain in orphans.items()}
    owners = {path: imitated.get(owner, owner) for path, owner in owners.items()}
    ids = _ids(list(dict.fromkeys(owners.values())), root) if owners else {}
    return {path: Label(ids[owner], forged[path]) for path, owner in owners.items()}


def forgeries_among(root: Path, files: Sequence[PurePath]) -> dict[PurePath, bool | None]:
    """Which files are forged, whoever their writers are. None is for those that are neither forged nor genuine."""
    places = _places(root, files)
    names = _names(places)
    return {
        path: None if place.undecided and path not in names else _is_forged(path, place, names.get(path))
        for path, place in places.items()
    }


def own_name(root: Path) -> str:
    """The files in writer-1/genuine are writer-1's."""
    folder = root.resolve()
    meaning = folder_meaning(folder.name)
    return (folder.name if meaning.forged is None else meaning.owner or folder.parent.name) or "writer"


def _meanings(root: Path, files: Sequence[PurePath]) -> dict[PurePath, Folder]:
    """Each folder's, by its name and its neighbours'."""
    meanings = {folder: folder_meaning(folder.name) for folder in {folder for path in files for folder in path.parents}}
    all_forged = folder_meaning(root.resolve().name) == Folder(forged=True)
    meanings[PurePath()] = Folder(forged=True) if all_forged else Folder()
    genuine = [folder for folder, meaning in meanings.items() if meaning.forged is False]
    # "signature_forgery" is only a dataset's title if it holds a folder of genuine signatures.
    titles = {above for folder in genuine for above in folder.parents if not above.name.isalpha()}
    meanings |= {title: Folder(title.name or None) for title in titles if meanings[title].forged}
    beside_genuine = {folder.parent for folder in genuine}
    kinds = [folder for folder in meanings if folder.parent in beside_genuine and is_kind_of_forgery(folder.name)]
    return meanings | dict.fromkeys(kinds, Folder(forged=True))


def _places(root: Path, files: Sequence[PurePath]) -> dict[PurePath, _Place]:
    meanings = _meanings(root, files)

    def place(folder: PurePath) -> _Place:
        chain = [meanings[each] for each in (*reversed(folder.parents), folder)]
        labels = [each.forged for each in chain if each.forged is not None]
        first_forged = next((depth for depth, each in enumerate(chain) if each.forged), len(chain))
        return _Place(
            owners=tuple(each.owner for each in chain if each.owner),
            certain=sum(bool(each.owner) for each in chain[: first_forged + 1]),
            forged=any(labels) if labels else None,
            undecided=not labels and any(each.undecided for each in chain),
        )

    by_folder = {folder: place(folder) for folder in meanings}
    return {path: by_folder[path.parent] for path in files}


def _names(places: dict[PurePath, _Place]) -> dict[PurePath, Named]:
    groups: dict[tuple[str, ...], dict[PurePath, bool | None]] = defaultdict(dict)
    for path, place in places.items():
        groups[place.owners][path] = place.forged
    names: dict[PurePath, Named] = {}
    for labels in groups.values():
        # One plain folder among others is one writer's, whatever numbers its files carry.
        may_hold_several = len(groups.keys() - {()}) < 2 or any(label is not None for label in labels.values())
        names |= names_in(labels, may_hold_several=may_hold_several)
    return names


def _is_forged(path: PurePath, place: _Place, name: Named | None) -> bool:
    if place.forged is not None:
        return place.forged
    return name.forged if name else is_named_forged(path.stem)


def _require_no_unknown_label(root: Path, unlabelled: Sequence[PurePath], files: Sequence[PurePath]) -> None:
    """A folder beside genuine/ most likely holds forgeries, which must not become a new writer's references."""
    folders = {folder for path in files for folder in path.parents}
    genuine = {
        folder.parent: folder for folder in sorted(folders) if folder_meaning(folder.name) == Folder(forged=False)
    }
    for folder in sorted({folder for path in unlabelled for folder in path.parents[:-1]}):
        if folder.parent in genuine and folder_meaning(folder.name).owner:
            beside = genuine[folder.parent].name
            problem = f"{root / folder} lies beside {beside}, and its name does not say whether it holds forgeries."
            raise SignatureError("ambiguous_layout", f"{problem} {ADVICE}")


def _without_loose(owners: dict[PurePath, _Owner], places: dict[PurePath, _Place]) -> dict[PurePath, _Owner]:
    """Drop the files that lie beside writers and name none, unless a label folder gives them to the only one."""
    named: dict[tuple[str, ...], list[_Owner]] = defaultdict(list)
    for owner in set(owners.values()):
        named[owner.folders] += [owner] if owner.named else []
    # Folders below one of forgeries may only sort them, and so make nothing above them loose.
    above = {owner.folders[:depth] for path, owner in owners.items() for depth in range(places[path].certain)}
    kept = {}
    for path, owner in owners.items():
        labelled, beside = places[path].forged is not None, named[owner.folders]
        if owner.named or not (beside or (owner.folders in above and not labelled)):
            kept[path] = owner
        elif labelled and len(beside) == 1:
            kept[path] = beside[0]
    return kept


def _imitated(forger: _Owner, certain: int, writers: Collection[_Owner]) -> _Owner:
    """Below a folder of forgeries, other folders may sort them by kind or by forger, as in Forgery/Freehand/7."""
    fixed, free = forger.folders[:certain], forger.folders[certain:]
    spans = {free[start:stop] for start in range(len(free) + 1) for stop in range(start, len(free) + 1)}
    found = [owner for span in spans if (owner := _Owner(fixed + span, forger.named)) in writers]
    longest = [owner for owner in found if len(owner.folders) == max(len(each.folders) for each in found)]
    if len(longest) > 1:
        problem = f"The forgeries in {'/'.join(forger.folders)} could imitate more than one writer."
        raise SignatureError("ambiguous_layout", f"{problem} {ADVICE}")
    return longest[0] if longest else forger


def _ids(owners: list[_Owner], root: Path) -> dict[_Owner, str]:
    """An id is what tells a writer's path from the others'."""
    sharing = Counter(owner.folders for owner in owners)
    paths = [
        (*folders, named) if named and (not folders or sharing[folders] > 1) else folders or (own_name(root),)
        for folders, named in owners
    ]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    common = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    names = ["-".join(path[common:]) for path in paths]
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise SignatureError(
            "ambiguous_writers", f"Two writers in {root} would both be called {name!r}. Rename one folder."
        )
    return dict(zip(owners, names, strict=True))
