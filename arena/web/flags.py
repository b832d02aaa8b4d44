"""What a server was told when it started, and what that comes to under the contest as it is now."""

from typing import NamedTuple

from sqlmodel import Session

from arena.contest.settings import ContestSettings, Values
from arena.run_settings import RunSettings
from arena.store import contest
from arena.store.held_game import plugin_of
from arena.tournament.ladder import Setup
from arena.uploads.policy import Policy


class ServerFlags(NamedTuple):
    """The server, its judge and its ladder each ask this afresh, and so follow the contest."""

    overrides: Values
    seed: str
    keep_alive: bool = False
    closed: str | None = None
    """Why it takes no uploads at all."""
    ladder: bool = False
    workers: int | None = None
    cluster: str | None = None

    def _contest(self, session: Session) -> ContestSettings:
        return contest.in_force(session, self.overrides).filled(plugin_of(session))

    def for_uploads(self, session: Session) -> tuple[RunSettings, Policy]:
        now = self._contest(session)
        settings = now.for_run(plugin_of(session), self.seed, self.keep_alive)
        return settings, Policy(now, self.closed, self.ladder)

    def for_ladder(self, session: Session) -> Setup:
        now = self._contest(session)
        settings = now.for_run(plugin_of(session), self.seed, self.keep_alive)
        return Setup(settings, now.seats(settings.rules), now.pace, self.workers, self.cluster)
