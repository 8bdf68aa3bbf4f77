"""So many times a minute."""

import time

from cachetools import TTLCache

from paraph_server.errors import Refusal

_MOST_BUCKETS = 100_000


class Throttle:
    """A token bucket for each key or address, holding a minute's worth. For use on the event loop only."""

    def __init__(self, per_minute: int, rule: str) -> None:
        self._seconds_each, self._rule = 60 / per_minute, rule.format(per_minute)
        self._full_at: TTLCache[str, float] = TTLCache(_MOST_BUCKETS, ttl=60)

    def wait(self, who: str) -> float:
        """Seconds until the next is admitted."""
        wait = self._full_at.get(who, 0) + self._seconds_each - time.monotonic() - 60
        return wait if who in self._full_at and wait > 1e-6 else 0

    def admit(self, who: str) -> None:
        if wait := self.wait(who):
            raise Refusal(429, "too_many_requests", self._rule, retry_after=wait)
        self._full_at[who] = max(self._full_at.get(who, 0), time.monotonic()) + self._seconds_each
