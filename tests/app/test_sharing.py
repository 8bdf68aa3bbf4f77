import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import anyio
import pytest
from starlette.requests import Request

from paraph_server.errors import Refusal
from paraph_server.http import bodies
from paraph_server.operations.reading import Upload
from paraph_server.sharing import Budget, InProgress, Threads
from paraph_store.audit import Caller
from paraph_store.keys import Key
from tests.support.servers import PATIENCE_SECONDS, until

BUSY, CALM, THIRD = (Caller(Key("", "", tenant, [], 0), "") for tenant in ("busy", "calm", "third"))


def run(test):
    """In a thread, since the browser's tests may have left an event loop in this one."""

    async def patiently():
        with anyio.fail_after(PATIENCE_SECONDS):
            return await test()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(anyio.run, patiently).result()


def test_a_tenants_stuck_work_leaves_threads_for_another():
    async def test():
        threads, freed, done = Threads(2), threading.Event(), []
        async with anyio.create_task_group() as group:
            for _ in range(10):
                group.start_soon(threads, BUSY, lambda: done.append(freed.wait(PATIENCE_SECONDS)))
            await anyio.wait_all_tasks_blocked()
            await threads(CALM, freed.set)
        return done

    assert run(test) == [True] * 10


def test_a_tenants_stuck_files_leave_a_turn_at_decoding_for_another():
    freed, started = threading.Event(), []

    def decode(tenant, decoder):
        return Upload(io.BytesIO(b"x"), None, "file", tenant).decode(decoder)

    with ThreadPoolExecutor(5) as pool:
        stuck = pool.map(decode, ["busy"] * 5, [lambda _: started.append(1) or freed.wait(PATIENCE_SECONDS)] * 5)
        until(lambda: len(started) >= 2)
        decode("calm", lambda _: freed.set())
        assert all(stuck)


def test_bodies_wait_for_room_in_their_tenants_part_and_in_the_whole():
    async def test():
        budget, admitted = Budget(100), []

        async def send(caller, size):
            async with budget.hold(caller, size):
                admitted.append((caller, size))

        async with anyio.create_task_group() as group, budget.hold(BUSY, 90):
            for caller, size in ((BUSY, 20), (CALM, 70), (THIRD, 60), (BUSY, 10)):
                group.start_soon(send, caller, size)
            await anyio.wait_all_tasks_blocked()
            assert admitted == [(THIRD, 60), (BUSY, 10)]
        return len(admitted)

    assert run(test) == 4


def test_a_sender_that_stalls_gives_its_room_back(monkeypatch):
    async def test():
        budget, messages = Budget(2**20), [{"type": "http.request", "body": bytes(2**19), "more_body": True}]

        async def receive():
            return messages.pop() if messages else await anyio.sleep_forever()

        request = Request({"type": "http", "headers": [(b"content-length", b"%d" % 2**20)]}, receive)
        with pytest.raises(Refusal) as refused:
            async with AsyncExitStack() as held:
                [chunk async for chunk in bodies.chunks(request, BUSY, budget, held)]
        async with budget.hold(BUSY, 2**20):
            return refused.value.code

    monkeypatch.setattr(bodies, "_SILENCE_SECONDS", 0.01)
    assert run(test) == "body_too_slow"


def test_a_tenant_has_only_so_many_requests_in_progress():
    counted = InProgress(1)
    for _ in range(2):
        with counted.count(BUSY), counted.count(CALM), pytest.raises(Refusal, match="in progress"):
            counted.count(BUSY).__enter__()
