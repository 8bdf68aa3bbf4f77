import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from paraph import Synthesizer
from paraph_server.cache import WriterCache
from paraph_store.writers import Writer
from tests.support.generators import drawn, signed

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


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_a_sampler_does_not_outgrow_the_size_that_it_was_cached_at(modality):
    cache = WriterCache(megabytes=64)
    checkpoint = Synthesizer.fit(signed(modality, 2), model="prior").checkpoint
    sampler = cache.get(WRITER, "sampler", lambda: Synthesizer(checkpoint))
    cached_at = cache.nbytes
    drawn(sampler, 2, kind="forgery")
    cache.put(WRITER, "sampler", sampler)
    assert cache.nbytes < 1.1 * cached_at


def test_entries_count_at_their_true_size_and_only_one_may_be_larger_than_the_cache():
    cache = WriterCache(megabytes=4)
    for name in ("first", "second"):
        cache.get(WRITER, name, lambda: np.zeros(3 * 2**20, np.uint8))
    assert 3 * 2**20 < cache.nbytes <= 4 * 2**20
    assert cache.get(WRITER, "first", lambda: "rebuilt") == "rebuilt"
    for name in ("huge", "vast"):
        cache.get(WRITER, name, lambda: bytes(10 * 2**20))
    assert 13 * 2**20 < cache.nbytes <= 14 * 2**20
    assert [len(cache.get(WRITER, name, lambda: "")) for name in ("vast", "huge")] == [10 * 2**20, 0]
    cache.drop(WRITER)
    assert cache.nbytes == 0
