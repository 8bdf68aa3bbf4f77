"""One writer's fingerprints, searched for the one that a probe repeats."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from paraph.types import Floats, Ints, Pixels
from paraph.verification.fingerprints import outline
from paraph.verification.fingerprints.overlay import curliness, overlap
from paraph.verification.fingerprints.prints import points_of, summaries_of

# The share of a probe's strokes that must coincide, by its curliness: straight ones come closer by chance.
_CURLINESS, _SAME = (0.2, 0.45), (0.92, 0.66)
_INTRICATE = 0.3
_WHOLE_TRIES, _CROP_TRIES = 6, 5
_CROPPED_AT_EACH_END = 100  # crops are indexed for the first fingerprints, which are references, and the latest


class Index:
    """Safe to share between threads. A search aligns the same few candidates however many there are."""

    def __init__(self, fingerprints: Sequence[bytes] = ()) -> None:
        self._lock = threading.Lock()
        self._prints: list[bytes] = []
        self._summaries: Pixels = np.empty((0, outline.SIZE), np.uint8)
        self._crops: Pixels = np.empty((0, len(outline.CROPS), outline.SIZE), np.uint8)
        self._crop_owners: list[int] = []
        self._print_bytes = 0
        self.add(fingerprints)

    def __len__(self) -> int:
        return len(self._prints)

    @property
    def nbytes(self) -> int:
        return self._print_bytes + self._summaries.nbytes + self._crops.nbytes

    def add(self, fingerprints: Sequence[bytes]) -> None:
        with self._lock:
            before, count = len(self._prints), len(self._prints) + len(fingerprints)
            self._prints += fingerprints
            self._print_bytes += sum(map(len, fingerprints))
            self._summaries = _with_room(self._summaries, count, 2 * before)
            self._summaries[before:count] = summaries_of(list(fingerprints))
            end = _CROPPED_AT_EACH_END
            self._crops = _with_room(self._crops, min(count, 2 * end), min(2 * before, 2 * end))
            self._crop_owners += range(len(self._crop_owners), min(count, 2 * end))
            for position in range(before, count):
                if position < end or position >= count - end:
                    slot = position if position < end else end + position % end
                    self._crops[slot] = outline.crop_summaries(points_of(self._prints[position]), outline.CROPS)
                    self._crop_owners[slot] = position

    def find(self, probe: bytes) -> int | None:
        """The position, in order of adding, of a fingerprint of the same act of signing."""
        points = points_of(probe)
        curly = curliness(points)
        same = np.interp(curly, _CURLINESS, _SAME)
        for position, known, shown in self._candidates(probe):
            if self._prints[position] == probe or overlap(points, known, shown, curly >= _INTRICATE) >= same:
                return position
        return None

    def _candidates(self, probe: bytes) -> Iterator[tuple[int, Floats, Floats]]:
        """Positions, with all their points and the part that the probe seems to show."""
        summary = summaries_of([probe])[0]
        with self._lock:
            whole = outline.distances(self._summaries[: len(self._prints)], summary)
            owners = list(self._crop_owners)
            parts = outline.distances(self._crops[: len(owners)].reshape(-1, outline.SIZE), summary)
        for position in _least(whole, _WHOLE_TRIES):
            known = points_of(self._prints[position])
            yield position, known, known
        for row in _least(parts, _CROP_TRIES):
            slot, crop = divmod(row, len(outline.CROPS))
            known = points_of(self._prints[owners[slot]])
            yield owners[slot], known, outline.cropped(known, outline.CROPS[crop])


def _least(values: Ints, count: int) -> list[int]:
    places = np.argpartition(values, count)[:count] if len(values) > count else np.arange(len(values))
    order: list[int] = places[np.argsort(values[places])].tolist()
    return order


def _with_room(rows: Pixels, needed: int, generous: int) -> Pixels:
    if needed <= len(rows):
        return rows
    grown = np.empty((max(needed, generous), *rows.shape[1:]), np.uint8)
    grown[: len(rows)] = rows
    return grown
