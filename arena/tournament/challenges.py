"""Play the unrated games that teams have asked for, in at most half of the ladder's time."""

import time
from collections.abc import Callable, Sequence

from arena.errors import GameError, HostError
from arena.listener import Tell
from arena.records import GameSpec, Slot
from arena.store import bots, challenges, games, runs, teams
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.schema import Challenge, Run
from arena.tournament.accidents import left_out
from arena.workers import dispatch
from arena.workers.dispatch import Workers

_TURN_SECONDS = 2.0
_HOST_FAILED = "The server could not play this game, through no fault of yours."


class ChallengeQueue:
    def __init__(
        self,
        database: Database,
        run: Run,
        workers: Workers,
        is_ready: Callable[[BotVersion], bool],
        clock: Callable[[], float] = time.monotonic,
        *,
        warn: Tell,
    ) -> None:
        self._database, self._run, self._workers = database, run, workers
        self._settings = runs.settings_of(database.plugin(run), run)
        self._is_ready, self._clock, self._warn = is_ready, clock, warn
        self._served_at: dict[int, float] = {}
        self._not_before = clock()

    def take_turn(self) -> None:
        """Play for a moment, unless the ladder has not yet had as long as the last turn took."""
        started = self._clock()
        if started < self._not_before:
            return
        while self._clock() - started < _TURN_SECONDS and (chosen := self._choose()):
            self._play(self._specs(chosen))
            self._served_at |= {each.team_id: self._clock() for each in chosen}
        self._not_before = 2 * self._clock() - started

    def _choose(self) -> list[Challenge]:
        """A game a worker. Teams take turns, so that one with slow bots holds up nobody else."""
        with self._database.reading() as session:
            waiting = challenges.first_of_each_team(session)
        waiting.sort(key=lambda each: self._served_at.get(each.team_id, 0))
        return waiting[: self._workers.at_once]

    def _specs(self, chosen: Sequence[Challenge]) -> list[GameSpec]:
        """A challenge's id is its game's round. One that cannot be played fails here."""
        with self._database.reading() as session:
            versions, eligibility = bots.by_id(session), Eligibility(session)
            asking = {each.id: teams.get(session, each.team_id) for each in chosen}
        specs = []
        for challenge in chosen:
            table = [versions[key] for key in challenge.seats]
            if len(table) not in self._settings.rules.seats():
                self._fail(challenge.id, "The rules have changed, and allow no such table.")
            elif eligibility.objection(asking[challenge.id], table) or not all(
                map(self._is_ready, table)
            ):  # The team reads this, so it must not give away a name behind a pseudonym.
                self._fail(challenge.id, "One of these bots cannot play at present.")
            else:
                players = [each.player for each in table]
                specs.append(self._settings.spec(Slot(challenge.id, 1, 1), players))
        return specs

    def _play(self, specs: Sequence[GameSpec]) -> None:
        unplayed = {spec.slot.round for spec in specs}
        try:
            for batch in dispatch.play(self._workers, specs, self._give_up):
                numbers = [spec.slot.round for spec, _ in batch]
                with self._database.writing() as session:
                    ids = games.record(session, self._run.id, batch)
                    for number, game_id in zip(numbers, ids, strict=True):
                        challenges.played(session, number, game_id)
                unplayed.difference_update(numbers)
        except HostError:
            for number in unplayed:  # Or they would stop the ladder again each time it starts.
                self._fail(number, _HOST_FAILED)
            raise

    def _give_up(self, spec: GameSpec, error: GameError) -> None:
        self._warn(left_out("The queue of challenges", spec, error))
        self._fail(spec.slot.round, _HOST_FAILED)

    def _fail(self, challenge_id: int, message: str) -> None:
        with self._database.writing() as session:
            challenges.fail(session, challenge_id, message)
