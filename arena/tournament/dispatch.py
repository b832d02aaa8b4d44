"""Hand games to workers, and give back their outcomes in schedule order."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol

from arena.errors import HostError
from arena.records import GameSpec, Outcome, Played

Job = tuple[int, GameSpec]
Report = tuple[int, Outcome | HostError | None]
"""A job's number, with its outcome, the reason that it failed, or None if it was never begun."""

TRIES = 3
_BATCH_SECONDS = 0.25
# While one slow game holds up the rest, this much may pile up behind it.
_MOST_GAMES = 2000
_MOST_TEXT = 64 << 20


class Crew(Protocol):
    """Workers, on this machine or on many."""

    def room(self) -> int:
        """How many more jobs they can take now."""

    def send(self, jobs: list[Job]) -> None: ...

    def collect(self, seconds: float) -> list[Report]:
        """Wait at most this long for news. Every job is reported exactly once."""


def play(crew: Crew, specs: Iterable[GameSpec]) -> Iterator[list[Played]]:
    """Batches of outcomes, a few a second. A game that the host fails is played again."""
    fresh = enumerate(specs)
    again: deque[Job] = deque()
    open_games: dict[int, GameSpec] = {}
    finished: dict[int, Outcome] = {}
    failures: Counter[int] = Counter()
    given_up: HostError | None = None
    due, text, delivered_at = 0, 0, time.monotonic()
    exhausted = False
    while open_games or not exhausted:
        room = crew.room()
        jobs = [again.popleft() for _ in range(min(room, len(again)))]
        wanted = min(room - len(jobs), _MOST_GAMES - len(open_games)) if text < _MOST_TEXT else 0
        drawn = list(islice(fresh, wanted))
        exhausted |= len(drawn) < wanted
        open_games.update(drawn)
        crew.send(jobs + drawn)
        for number, result in crew.collect(_BATCH_SECONDS) if open_games or not exhausted else ():
            if isinstance(result, Outcome):
                finished[number] = result
                text += _text_size(result)
                continue
            again.append((number, open_games[number]))
            failures[number] += result is not None
            if failures[number] == TRIES:
                given_up = HostError(
                    f"A game failed {TRIES} times, through no fault of its bots. {result}"
                )
        idle = len(finished) == len(open_games)
        if idle or given_up or time.monotonic() - delivered_at >= _BATCH_SECONDS:
            batch = []
            while due in finished:
                text -= _text_size(finished[due])
                batch.append((open_games.pop(due), finished.pop(due)))
                due += 1
            if batch:
                delivered_at = time.monotonic()
                yield batch
        if given_up:
            raise given_up


def _text_size(outcome: Outcome) -> int:
    logs = sum(len(text) for seat in outcome.seats for _, text in seat.log)
    return logs + sum(len(line) for _, _, line in outcome.transcript)
