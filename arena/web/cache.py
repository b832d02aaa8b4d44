"""Share one computation among all who ask for the same thing at about the same time."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

_SHORTEST_LIFE = 1.0
_LIFE_PER_COST = 20  # So keeping one value fresh takes at most a twentieth of a core.
_GRACE = 60.0
_PATIENCE = 0.05


@dataclass
class _Entry:
    value: Any = None
    expires: float = -float("inf")
    making: Future[Any] | None = None


class Cache:
    """Values that live for a second, or longer if they were costly to make.

    An expired value is made again once, however many ask. If that takes more than a moment they
    get the old one, unless it expired over a minute ago. Failures are not kept.
    """

    def __init__(
        self, most: int, threads: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._clock = most, clock
        self._makers = ThreadPoolExecutor(threads)
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def close(self) -> None:
        self._makers.shutdown(cancel_futures=True)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs in another thread, and must not call back into this cache."""
        with self._lock:
            entry = self._entry(key)
            value: T = entry.value
            overdue = self._clock() - entry.expires
            if overdue < 0:
                return value
            first = entry.making is None
            making = entry.making = entry.making or self._makers.submit(self._fill, entry, make)
        if overdue > _GRACE or (first and wait([making], _PATIENCE).done):
            value = making.result()
        return value

    def _entry(self, key: Hashable) -> _Entry:
        entry = self._entries.setdefault(key, _Entry())
        self._entries.move_to_end(key)
        if len(self._entries) > self._most:
            self._entries.popitem(last=False)
        return entry

    def _fill(self, entry: _Entry, make: Callable[[], T]) -> T:
        started = time.thread_time()
        try:
            value = make()
        except BaseException:
            with self._lock:
                entry.making = None
            raise
        life = max(_SHORTEST_LIFE, _LIFE_PER_COST * (time.thread_time() - started))
        with self._lock:
            entry.value, entry.expires, entry.making = value, self._clock() + life, None
        return value
