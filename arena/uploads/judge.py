"""Give each upload its verdict: take it in, build and try it in the sandbox, and store it."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NoReturn

from sqlmodel import Session

from arena.authoring.admission import try_out
from arena.errors import ArenaError, Breakdown, BrokenBot, HostError
from arena.sandbox.sandbox import Host, Sandbox
from arena.store import bots, runs, teams, uploads
from arena.store.database import Database
from arena.store.schema import Team, Upload
from arena.store.uploads import Waiting
from arena.submissions.submission import Submission, bundled, from_upload
from arena.text import printable
from arena.tournament.run_settings import RunSettings
from arena.uploads.policy import Policy

LOCK = "judge"
KEEPER = f"{LOCK}-keeper"
"""Held by the server that keeps a judge running."""
BUSY = "Another server takes the uploads for these results. Stop it, or add --no-uploads."

_LOOK_SECONDS = 0.2
_MOST_TRIES = 3
_LONGEST_WAIT = 600
_MOST_OUTPUT = 16_000
# The cause is for the organiser, as it may name the host's files.
_STALLED = (
    "The server could not check this upload, through no fault of yours. It will try again; if "
    "this lasts, tell the organiser."
)


def judge_uploads(
    database: Database,
    host: Host,
    settings: RunSettings,
    policy: Policy,
    warn: Callable[[str], None],
) -> NoReturn:
    """Work through the queue until interrupted."""
    with runs.exclusively(database, LOCK, BUSY), Sandbox(host) as sandbox:
        judge = Judge(database, sandbox, settings, policy, warn)
        while True:
            if not judge.take_next():
                time.sleep(_LOOK_SECONDS)


class Judge:
    def __init__(
        self,
        database: Database,
        sandbox: Sandbox,
        settings: RunSettings,
        policy: Policy,
        warn: Callable[[str], None],
    ) -> None:
        self._database, self._sandbox, self._warn = database, sandbox, warn
        self._settings, self._policy = settings, policy
        self._served_at: dict[int, float] = {}
        self._retry_at: dict[int, float] = {}
        self._stalls: Counter[int] = Counter()

    def take_next(self) -> bool:
        """Judge one upload. Returns False if none is due."""
        if (chosen := self._choose()) is None:
            return False
        with self._database.writing() as session:
            if not uploads.is_waiting(session, chosen.id):
                return True
            upload = uploads.begin(session, chosen.id)
            team = teams.get(session, upload.team_id)
        try:
            if upload.tries > _MOST_TRIES:
                self._blame(upload, team)
            self._admit(upload, team)
        except BrokenBot as error:
            output = printable(error.output[:_MOST_OUTPUT])
            with self._database.writing() as session:
                uploads.fail(session, upload.id, _as_sentence(str(error)), output)
        except Exception as error:
            self._put_off(upload, team, error)
        self._served_at[team.id] = time.monotonic()
        return True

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
        try:
            try_out(
                self._sandbox,
                bundled("random", self._settings.rules.game),
                self._settings.limits,
                self._settings.rules,
            )
        except BrokenBot as error:
            raise HostError(f"Not even a bundled bot can play: {error}") from None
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
        return upload.tries + upload.stalled + self._stalls[upload.id], self._served_at.get(
            upload.team_id, 0
        )

    def _admit(self, upload: Upload, team: Team) -> None:
        submission = from_upload(upload.filename, upload.data or b"", upload.name)
        claim = bots.Claim(team.name, uploaded=True)
        with self._database.reading() as session:
            submission = bots.as_renamed(session, submission, team.name)
            self._check_right(session, upload, team, submission)
        warnings = try_out(self._sandbox, submission, self._settings.limits, self._settings.rules)
        with self._database.writing() as session:
            self._check_right(session, upload, team, submission)  # The build took time.
            taken = bots.hand_in(session, submission, claim)
            if taken.stored.disqualified:
                warnings.append("This bot is disqualified, so it does not play.")
            uploads.accept(session, upload.id, taken, printable("\n".join(warnings)))

    def _check_right(
        self, session: Session, upload: Upload, team: Team, submission: Submission
    ) -> None:
        if not uploads.is_waiting(session, upload.id):
            raise BrokenBot(uploads.DROPPED)
        bots.check_claim(session, submission, bots.Claim(team.name, uploaded=True))
        self._policy.check_room(session, team, submission.name)
        if uploads.is_overtaken(session, upload, submission.name):
            raise BrokenBot(f"A later upload of {submission.name} has taken this one's place.")


def _as_sentence(message: str) -> str:
    """Complaints about a bot are worded to follow its path."""
    if message.startswith(("it ", "the ")):
        message = message[0].upper() + message[1:]
    return printable(message)
