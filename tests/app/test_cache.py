import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from app.cache import WriterCache
from store.writers import Writer

WRITER = Writer("uid", "tenant", "name", b"", 1, 0, [], 0)


def test_it_stays_within_its_size_and_drops_the_least_recently_used():
    cache = WriterCache(megabytes=4)
    for number in range(20):
        cache.get(WRITER, "often", lambda number=number: number)
        cache.get(WRITER, number, lambda: SimpleNamespace(nested={"arrays": [np.zeros(2**20, np.uint8)]}))
    assert 3 * 2**20 < cache.nbytes <= 4 * 2**20
    assert cache.get(WRITER, "often", lambda: "rebuilt") == 0
    assert cache.get(WRITER, 0, lambda: "rebuilt") == "rebuilt"


def test_a_new_revision_sees_nothing_of_the_old():
    cache = WriterCache(megabytes=1)
    cache.get(WRITER, "references", lambda: "old")
    assert cache.get(replace(WRITER, revision=2), "references", lambda: "new") == "new"
    cache.drop(WRITER)
    assert cache.nbytes == 0


def test_threads_that_miss_together_share_one_value():
    cache, together = WriterCache(megabytes=1), threading.Barrier(8)

    def get(_):
        together.wait()
        return cache.get(WRITER, "entry", lambda: np.sort(np.arange(50_000, dtype=np.int32)[::-1]))

    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(get, range(8))
    assert all(other is first for other in others)
