"""Let a stranger make a team, within limits."""

import hmac
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from math import ceil
from unicodedata import normalize

from sqlmodel import Session

from arena.errors import InputError
from arena.store import teams
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.rulings.removal import Removal
from arena.submissions.names import check_title, simplified
from arena.text import counted
from arena.uploads.lookalikes import is_blank, look_alike
from arena.uploads.policy import Policy, Refusal, hourly_wait

LONGEST_NAME = 60
WRONG_CODES = 30
WRONG_CODES_IN_ALL = 1000
_HOUR = 3600


def why_closed(session: Session, policy: Policy) -> str | None:
    if not policy.contest.sign_up.open:
        return "Sign-up is closed. The organiser gives each team its token."
    if reason := policy.why_closed(session):
        return f"Sign-up is closed. {reason}"
    eligibility = Eligibility(session)
    count = sum(not eligibility.is_removed(team) for team in teams.all_teams(session))
    if count >= policy.contest.sign_up.max_teams:
        most = counted(policy.contest.sign_up.max_teams, "team")
        return f"The contest is full, with {most}. Ask the organiser for a place."
    return None


class SignUps:
    """The last hour's sign-ups and wrong codes are kept in memory, so no address is stored."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.monotonic) -> None:
        self._database, self._lock = database, threading.Lock()
        self._joined, self._wrong = _LastHour(clock), _LastHour(clock)

    def join(self, policy: Policy, address: str, name: str, code: str) -> tuple[str, str] | Refusal:
        """The new team's short name and token."""
        network = _network(address)
        with self._lock:
            with self._database.reading() as session:  # A refusal never holds up the writers.
                refusal = self._refusal(session, policy, network, code) or _objection(session, name)
            if refusal:
                return refusal
            with self._database.writing() as session:
                if refusal := _objection(session, name):  # A reader may see only pseudonyms.
                    return refusal
                team = teams.create(session, name)
                team.signed_up = True
                joined = team.name, teams.new_token(team)
            self._joined.add(network)
            return joined

    def _refusal(self, session: Session, policy: Policy, network: str, code: str) -> Refusal | None:
        if reason := why_closed(session, policy):
            return Refusal("closed", reason)
        if expected := policy.contest.sign_up.code:
            # Even the right code has to wait, or the answer would give it away.
            waits = self._wrong.wait(WRONG_CODES, network), self._wrong.wait(WRONG_CODES_IN_ALL)
            if any(waits):
                return _too_often("There have been too many wrong codes", max(waits))
            if not hmac.compare_digest(_as_typed(code), _as_typed(expected)):
                self._wrong.add(network)
                what = "The sign-up code is wrong" if code.strip() else "Sign-up needs a code"
                return Refusal("wrong_code", f"{what}. The organiser can tell you the right one.")
        if wait := self._joined.wait(most := policy.contest.sign_up.per_hour, network):
            return _too_often(f"{counted(most, 'team')} an hour may sign up from one address", wait)
        return None


class _LastHour:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._events = clock, deque[tuple[float, str]]()

    def add(self, network: str) -> None:
        self._events.append((self._clock(), network))

    def wait(self, limit: int, network: str | None = None) -> int:
        """The seconds until one more is within the limit, for one network or for all."""
        now = self._clock()
        while self._events and self._events[0][0] <= now - _HOUR:
            self._events.popleft()
        times = [at for at, whose in self._events if network in (None, whose)]
        return hourly_wait(times, limit - 1, now)


def _objection(session: Session, name: str) -> Refusal | None:
    try:
        if len(name := " ".join(name.split())) > LONGEST_NAME or is_blank(name):
            raise InputError(
                f"A team's name has 1 to {LONGEST_NAME} characters, not all of them punctuation."
            )
        check_title(name, "team")
    except InputError as error:
        return Refusal("invalid", str(error))
    taken = (each for team in teams.all_teams(session) for each in (team.name, team.title) if each)
    if Removal.is_placeholder(simplified(name)) or any(look_alike(name, each) for each in taken):
        return Refusal(
            "taken", "Another team has this name, or one that looks like it. Choose another."
        )
    return None


def _network(address: str) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _as_typed(code: str) -> bytes:
    return normalize("NFKC", " ".join(code.split())).casefold().encode(errors="replace")


def _too_often(what: str, seconds: int) -> Refusal:
    minutes = counted(ceil(seconds / 60), "minute")
    return Refusal("too_often", f"{what}. Try again in {minutes}, or ask the organiser.", seconds)
