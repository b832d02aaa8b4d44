"""Give each upload its verdict: take it in, build and try it in the sandbox, and store it."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NoReturn

from sqlmodel import Session

from arena.admission.admit import admit, check_claim, examine, with_eligibility
from arena.admission.entrants import Entrant, from_submission, unclaimed
from arena.errors import ArenaError, Breakdown, BrokenBot, HostError
from arena.listener import Beat, Tell
from arena.referee.runner import ceiling_seconds
from arena.run_settings import RunSettings
from arena.sandbox.sandbox import Host
from arena.store import bots, teams, uploads
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.schema import Team, Upload
from arena.store.uploads import Waiting
from arena.submissions.submission import bundled, from_upload
from arena.uploads.policy import Policy
from arena.verdict import Verdict

BUSY = "Another server takes the uploads for these results. Stop it, or add --no-uploads."

_LOOK_SECONDS = 0.2
_MOST_TRIES = 3
_LONGEST_WAIT = 600
# The cause is for the organiser, as it may name the host's files.
_STALLED = (
    "The server could not check this upload, through no fault of yours. It will try again; if "
    "this lasts, tell the organiser."
)

Terms = Callable[[Session], tuple[RunSettings, Policy]]
"""Asked for each upload, as the contest may have changed."""


def judge_uploads(database: Database, host: Host, terms: Terms, warn: Tell, beat: Beat) -> NoReturn:
    """Work through the queue until interrupted."""
    with database.exclusively(uploads.JUDGE, BUSY):
        judge = Judge(database, host, terms, warn)
        while True:
            beat(judge.patience)
            if not judge.take_next():
                time.sleep(_LOOK_SECONDS)


class Judge:
    def __init__(self, database: Database, host: Host, terms: Terms, warn: Tell) -> None:
        self._database, self._host, self._terms, self._warn = database, host, terms, warn
        with database.reading() as session:
            self._follow_contest(session)
        self._served_at: dict[int, float] = {}
        self._retry_at: dict[int, float] = {}
        self._stalls: Counter[int] = Counter()

    def _follow_contest(self, session: Session) -> None:
        settings, self._policy = self._terms(session)
        self._settings = settings.for_checks()
        self.patience = _LONGEST_WAIT + ceiling_seconds(settings.limits, settings.rules.seats()[-1])
        """No upload takes so many seconds to judge."""

    def take_next(self) -> bool:
        """Judge one upload. Returns False if none is due."""
        if (chosen := self._choose()) is None:
            return False
        with self._database.writing() as session:
            if not uploads.is_waiting(session, chosen.id):
                return True
            upload = uploads.begin(session, chosen.id)
            team = teams.get(session, upload.team_id)
            self._follow_contest(session)
        try:
            if upload.tries > _MOST_TRIES:
                self._blame(upload, team)
            self._admit(upload, team)
        except BrokenBot as error:
            self._refuse(upload, Verdict.of_error(error))
        except KeyboardInterrupt:
            with self._database.writing() as session:
                uploads.forget_tries(session, upload.id)
            raise
        except Exception as error:
            self._put_off(upload, team, error)
        self._served_at[team.id] = time.monotonic()
        return True

    def _refuse(self, upload: Upload, verdict: Verdict) -> None:
        with self._database.writing() as session:
            uploads.fail(session, upload.id, *verdict.for_a_page())

    def _put_off(self, upload: Upload, team: Team, error: Exception) -> None:
        label = f"Upload {upload.id} of team {team.name}"
        if isinstance(error, Breakdown) or not isinstance(error, ArenaError | OSError):
            self._warn(f"{label} made its check break down: {error!r:.300}")
            if upload.tries <= _MOST_TRIES:
                return  # It counts as a try, like one that kills the judge.
        self._warn(f"{label} has to wait. {error}")
        self._stalls[upload.id] += 1
        wait = min(5 * self._stalls[upload.id] ** 2, _LONGEST_WAIT)
        self._retry_at[upload.id] = time.monotonic() + wait
        with self._database.writing() as session:
            uploads.stall(session, upload.id, _STALLED)

    def _blame(self, upload: Upload, team: Team) -> NoReturn:
        """Its check broke down each time. That is its fault if another bot's goes through."""
        other = unclaimed("random", bundled("random", self._settings.rules.game))
        if not (verdict := examine(self._host, other, self._settings)).ok:
            raise HostError(f"Not even a bundled bot can play: {verdict.message}")
        self._warn(f"Upload {upload.id} of team {team.name}, {upload.filename}, is refused.")
        raise BrokenBot(
            f"it made the check break down {_MOST_TRIES} times, while another bot passed. Run "
            "`arena check` on it, and tell the organiser if that finds nothing."
        )

    def _choose(self) -> Waiting | None:
        """Teams take turns, so that one with many slow builds does not hold up the rest."""
        with self._database.reading() as session:
            waiting = uploads.waiting(session)
        due = [each for each in waiting if self._retry_at.get(each.id, 0) <= time.monotonic()]
        return min(due, key=self._turn, default=None)

    def _turn(self, upload: Waiting) -> tuple[int, float]:
        setbacks = upload.tries + upload.stalled + self._stalls[upload.id]
        return setbacks, self._served_at.get(upload.team_id, 0)

    def _admit(self, upload: Upload, team: Team) -> None:
        submission = from_upload(upload.filename, upload.data or b"", upload.name)
        claim = bots.Claim(team.name, uploaded=True)
        with self._database.reading() as session:
            entrant = from_submission(session, upload.filename, submission, claim)
            self._check_right(session, upload, team, entrant)
        if not (verdict := examine(self._host, entrant, self._settings)).ok:
            return self._refuse(upload, verdict)
        with self._database.writing() as session:
            self._check_right(session, upload, team, entrant)  # The build took time.
            taken = admit(session, entrant)
            verdict = with_eligibility(Eligibility(session), verdict, taken)
            return uploads.accept(session, upload.id, taken, *verdict.for_a_page())

    def _check_right(self, session: Session, upload: Upload, team: Team, entrant: Entrant) -> None:
        if not uploads.is_waiting(session, upload.id):
            raise BrokenBot(uploads.DROPPED)
        check_claim(session, entrant)
        self._policy.check_room(session, team, entrant.bot_id)
        if uploads.is_overtaken(session, upload, entrant.name):
            raise BrokenBot(f"A later upload of {entrant.name} has taken this one's place.")
