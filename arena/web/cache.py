"""Share one computation among all who ask for the same thing at about the same time."""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import inf
from typing import Any, TypeVar

T = TypeVar("T")

_SHORTEST_LIFE = 1.0
_LIFE_PER_COST = 20  # So keeping one value fresh takes at most a twentieth of a core.
_GRACE = 60.0
_BUSY_GRACE = 30.0
_PATIENCE = 0.05


@dataclass
class _Entry:
    value: Any = None
    expires: float = -inf
    making: Future[Any] | None = None


class Cache:
    """Values that live for a second, for longer if costly to make, or for good if `lasting`.

    An expired value is made again once, however many ask. If that takes more than a moment they
    get the old one, unless it expired over a minute ago. While values that nobody has yet keep
    the threads busy, an old one serves for half a minute more. Failures are not kept.
    """

    def __init__(
        self,
        most: int,
        threads: int,
        behind: "Cache | None" = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """If this cache serves the makers of another, it is `behind` that, and busy with it."""
        self._most, self._clock = most, clock
        self._makers = ThreadPoolExecutor(threads)
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()
        self._threads, self._under_way, self._behind = threads, 0, behind

    def close(self) -> None:
        self._makers.shutdown(cancel_futures=True)

    def get(self, key: Hashable, make: Callable[[], T], lasting: bool = False) -> T:
        """`make` runs in another thread, and must not call back into this cache."""
        old, making, patience = self._ask(key, make, lasting)
        return making.result() if making and wait([making], patience).done else old

    async def wait_for(self, key: Hashable, make: Callable[[], T]) -> T:
        """`get` for the event loop."""
        old, making, patience = self._ask(key, make, lasting=False)
        if making is None:
            return old
        done, _ = await asyncio.wait([watched := asyncio.wrap_future(making)], timeout=patience)
        watched.add_done_callback(asyncio.Future.exception)  # Or a late failure would be logged.
        return watched.result() if done else old

    def _ask(
        self, key: Hashable, make: Callable[[], T], lasting: bool
    ) -> tuple[T, Future[T] | None, float | None]:
        """The value so far, a new one that is worth waiting for, and for how long."""
        with self._lock:
            entry = self._entry(key)
            overdue = self._clock() - entry.expires
            is_fresh_enough = overdue < (_BUSY_GRACE if self._is_busy() else 0)
            if is_fresh_enough or (entry.making and overdue <= _GRACE):
                return entry.value, None, None
            if not entry.making:
                self._under_way += 1
                entry.making = self._makers.submit(self._fill, entry, make, lasting)
            return entry.value, entry.making, None if overdue > _GRACE else _PATIENCE

    def _is_busy(self) -> bool:
        return self._behind._is_busy() if self._behind else 2 * self._under_way > self._threads

    def _entry(self, key: Hashable) -> _Entry:
        entry = self._entries.setdefault(key, _Entry())
        self._entries.move_to_end(key)
        if len(self._entries) > self._most:
            self._entries.popitem(last=False)
        return entry

    def _fill(self, entry: _Entry, make: Callable[[], T], lasting: bool) -> T:
        started = time.thread_time()
        try:
            value = make()
        except BaseException:
            with self._lock:
                entry.making, self._under_way = None, self._under_way - 1
            raise
        cost = time.thread_time() - started
        life = inf if lasting else max(_SHORTEST_LIFE, _LIFE_PER_COST * cost)
        with self._lock:
            entry.value, entry.expires, entry.making = value, self._clock() + life, None
            self._under_way -= 1
        return value
