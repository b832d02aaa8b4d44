"""Hand games to workers, and give back their outcomes in schedule order."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol

from arena.errors import Breakdown, GameError, HostError
from arena.game import SEATS
from arena.records import GameSpec, Outcome, Played
from arena.text import listed

Job = tuple[int, GameSpec]
JobResult = tuple[int, Outcome | HostError | None]
"""A job's number, with its outcome, the reason that it failed, or None if it was never begun."""

TRIES = 3
_TRIAL = -1
_BATCH_SECONDS = 0.25
# While one slow game holds up the rest, this much may pile up behind it.
_MOST_GAMES = 2000
_MOST_TEXT = 64 << 20


class Workers(Protocol):
    """Workers, on this machine or on many."""

    culprits: set[str]
    """By content hash, the bots that have made games break down. They are not started again."""

    @property
    def at_once(self) -> int:
        """How many games they play at the same time."""

    def room(self) -> int:
        """How many more jobs they can take now."""

    def send(self, jobs: list[Job]) -> None: ...

    def collect(self, seconds: float) -> list[JobResult]:
        """Wait at most this long for news. Every job is reported exactly once."""


def play(
    workers: Workers,
    specs: Iterable[GameSpec],
    on_accident: Callable[[GameSpec, GameError], None] | None = None,
) -> Iterator[list[Played]]:
    """Batches of outcomes, a few a second. A game that the host fails is played again.

    The games of one deal are in one batch. With `on_accident`, which is not for such games, a game
    whose own code fails is reported there and left out, as are those that waited behind it.
    """
    fresh = enumerate(specs)
    again: deque[Job] = deque()
    open_games: dict[int, GameSpec] = {}
    finished: dict[int, Outcome | None] = {}
    failures: Counter[int] = Counter()
    spared: set[int] = set()
    given_up: HostError | None = None
    due, text, delivered_at = 0, 0, time.monotonic()
    exhausted = had_accident = False
    while open_games or not exhausted:
        room = workers.room()
        jobs = [again.popleft() for _ in range(min(room, len(again)))]
        most = _MOST_GAMES if text < _MOST_TEXT else SEATS[-1]  # A deal must be able to end.
        wanted = max(min(room - len(jobs), most - len(open_games)), 0)
        drawn = list(islice(fresh, wanted))
        exhausted |= len(drawn) < wanted
        open_games.update(drawn)
        workers.send([(number, _without(workers.culprits, spec)) for number, spec in jobs + drawn])
        reports = deque(workers.collect(_BATCH_SECONDS) if open_games or not exhausted else ())
        while reports:
            number, result = reports.popleft()
            if isinstance(result, Outcome):
                finished[number] = result
                text += _text_size(result)
                continue
            if on_accident and isinstance(result, GameError):
                on_accident(open_games[number], result)
                finished[number], had_accident = None, True
                continue
            if had_accident and result is None:
                finished[number] = None
                continue
            again.append((number, open_games[number]))
            failures[number] += result is not None
            if failures[number] < TRIES or given_up:
                continue
            spec = open_games[number]
            known = _without(workers.culprits, spec).barred
            if known and number not in spared:  # They were found out while it was failing.
                spared.add(number)
                failures[number] = 0
            elif isinstance(result, Breakdown) and (found := _culprits(workers, spec, reports)):
                workers.culprits |= found
                failures[number] = 0
            else:
                names = listed(dict.fromkeys(player.label for player in spec.players))
                given_up = HostError(
                    f"A game of {names} failed {TRIES} times, through no fault of its bots. "
                    f"{result}"
                )
        idle = len(finished) == len(open_games)
        if idle or given_up or time.monotonic() - delivered_at >= _BATCH_SECONDS:
            batch = []
            while due in finished:
                together = range(due, due + (len(open_games[due].deal) or 1))
                if any(number not in finished for number in together):
                    break
                for number in together:
                    spec, outcome = open_games.pop(number), finished.pop(number)
                    if outcome is not None:
                        text -= _text_size(outcome)
                        batch.append((spec, outcome))
                due = together.stop
            if batch:
                delivered_at = time.monotonic()
                yield batch
        if given_up:
            raise given_up


def _without(culprits: set[str], spec: GameSpec) -> GameSpec:
    if not culprits:
        return spec
    barred = (seat for seat, player in enumerate(spec.players) if player.hash in culprits)
    return spec._replace(barred=tuple(barred))


def _culprits(workers: Workers, spec: GameSpec, others: deque[JobResult]) -> set[str]:
    """The bots that break this game even with stand-ins for rivals, on a host that is sound.

    News of other games that arrives meanwhile is added to `others`.
    """
    seats = range(len(spec.players))

    def plays(seat: int) -> Outcome | HostError:
        trial = spec._replace(barred=tuple(other for other in seats if other != seat))
        result, sent = None, False
        while result is None:
            if not sent and (sent := workers.room() > 0):
                workers.send([(_TRIAL, trial)])
            for report in workers.collect(_BATCH_SECONDS):
                if report[0] == _TRIAL:
                    result, sent = report[1], False
                else:
                    others.append(report)
        return result

    suspects = [seat for seat in seats if spec.players[seat].hash not in workers.culprits]
    guilty = [s for s in suspects if all(isinstance(plays(s), Breakdown) for _ in range(2))]
    # Only another bot's whole game shows that the host is sound.
    sound = guilty and any(isinstance(plays(s), Outcome) for s in suspects if s not in guilty)
    return {spec.players[seat].hash for seat in guilty if sound}


def _text_size(outcome: Outcome) -> int:
    logs = sum(len(text) for seat in outcome.seats for _, text in seat.log)
    return logs + sum(len(line) for _, _, line in outcome.transcript)
