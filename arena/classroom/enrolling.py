"""Bring the stored people up to date with a roster, and form and part their teams."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, cast

from sqlmodel import Session

from arena.classroom.clues import WRITTEN, Clues, Kind, are_alike, handles, public
from arena.classroom.directory import Directory, either
from arena.classroom.matching import Match, match_all
from arena.classroom.roster import Listed, key_of
from arena.errors import InputError
from arena.store import hand_ins, people, teams
from arena.store.eligibility import Eligibility
from arena.store.rulings.removal import Removal
from arena.store.schema import Owner, Person, Team
from arena.submissions.names import LONGEST_TITLE, caseless
from arena.text import listed, one_line


class Enrolment(NamedTuple):
    people: list[tuple[Person, Team]]
    notes: list[str]
    """What the organiser may not expect."""


def enrol(session: Session, roster: Sequence[Listed]) -> Enrolment:
    """Somebody who is stored, but not on this roster, stays as they are."""
    if not roster:
        return Enrolment([], [])
    known = people.everyone(session)
    stored = {person.id: person for person, _ in known}
    lines, notes = _identified(Directory(known), roster)
    found = [(line, stored[key] if key else None) for line, key in lines]
    seating, enrolled = _Seating(session, found), []
    _take_handles([person for person, _ in known], found)
    for line, person in found:
        person, team = seating.seat(line, person)
        if team.person_id == person.id and line.name and team.title == public(person.name):
            team.title = public(line.name)
        _update(person, line)
        enrolled.append((person, team))
    notes += seating.settle({team.id for person, team in known if person.team_id == team.id})
    session.flush()
    return Enrolment(enrolled, notes)


def add_unlisted(session: Session, label: str, clues: Clues) -> int:
    """Somebody known only from a download, whose name there may really be an ID or an address."""
    name = one_line(clues.name or clues.team)[:LONGEST_TITLE].strip()
    person = people.add(session, team := teams.create(session, public(name)))
    written = sorted({one_line(text) for kind, text in clues.handles if kind in WRITTEN})
    team.person_id, person.name, person.logins = person.id, name, written
    if clues.source == "platform":
        person.handles = dict(sorted(clues.handles))
    if not (clues.name or clues.handles):  # Nothing but its label can find them again.
        session.add(Owner(entry=label, person_id=person.id))
    return person.id


def _identified(
    directory: Directory, roster: Sequence[Listed]
) -> tuple[list[tuple[Listed, int | None]], list[str]]:
    """The lines to enrol, each with the id of its person unless they are new; and notes."""
    matches = match_all(directory, [line.clues for line in roster], by_id=True)
    claimed = {match.person for match in matches}
    is_anonymous = not any(line.name or _is_lasting(line) for line in roster)
    if is_anonymous and directory.people and not any(claimed):
        raise InputError(
            "The roster has only participant numbers, and none is known here, so it cannot tell "
            "who is who. Give one with names, or keep this assignment in other results."
        )
    _check_not_renumbered(directory, roster, matches)
    lines, notes = [], []
    for line, match in zip(roster, matches, strict=True):
        if person := match.person:
            if person.key and not are_alike(line.name, person.name):
                notes.append(f"{person} is now called {line.name}, and keeps their bots.")
        elif match.doubtful and not _is_lasting(line):
            notes.append(
                f"{line} may be {either(match.doubtful)}, so that line is left out. A column of "
                "IDs or addresses would tell."
            )
            continue
        elif alike := [
            e for e in match.doubtful or directory.named(line.clues) if e not in claimed
        ]:
            notes.append(f"{line} is enrolled as a new person, beside {listed(alike, most=3)}.")
        lines.append((line, person.id if person else None))
    return lines, notes


def _check_not_renumbered(
    directory: Directory, roster: Sequence[Listed], matches: Sequence[Match]
) -> None:
    """Then an ID would hand one person's bots and grades to another."""
    unsure = [(line, m) for line, m in zip(roster, matches, strict=True) if not m.orders]
    sure = {match.person for match in matches if match.orders}
    moved = {known for line, _ in unsure for known in directory.named(line.clues)} - sure
    for line, match in unsure:
        if match.by == "id" and moved & {match.person, *directory.named(line.clues)}:
            raise InputError(
                f"The roster has {line}, but that ID is {match.person and match.person.name}'s, "
                "and one of the two now has another. Were its lines numbered anew? Give everybody "
                "the ID that they had. Nothing was changed."
            )


def _is_lasting(line: Listed) -> bool:
    return any(kind != "moodle" for kind, _ in line.clues.handles)


def _take_handles(stored: Sequence[Person], found: Sequence[tuple[Listed, Person | None]]) -> None:
    """What the roster says is somebody's is no longer anybody else's."""
    given = {handle for line, _ in found for handle in line.clues.handles if handle[0] != "id"}
    for person in (each for each in stored if each.key):
        person.logins = [e for e in person.logins if given.isdisjoint(handles([("login", e)]))]
        person.handles = {
            kind: text
            for kind, text in person.handles.items()
            if kind == "id" or given.isdisjoint(handles([(cast(Kind, kind), text)]))
        }


def _update(person: Person, line: Listed) -> None:
    own = cast(dict[Kind, str], person.handles)
    if not person.key:  # What a download called them was of no certain kind.
        own, person.logins = {kind: own[kind] for kind in own.keys() - WRITTEN}, []
    own = own | dict(line.handles)
    person.name, person.address = line.name or person.name, line.address or person.address
    person.logins, person.handles = [*line.logins] or person.logins, cast(dict[str, str], own)
    person.key = key_of(own, person.address, person.logins)


class _Seating:
    """Puts each person into the team that their line says."""

    def __init__(self, session: Session, found: Sequence[tuple[Listed, Person | None]]) -> None:
        self._session, self._eligibility = session, Eligibility(session)
        self._teams = {team.id: team for team in teams.all_teams(session)}
        self._own = {team.person_id: team for team in self._teams.values() if team.person_id}
        self._left: defaultdict[int, list[str]] = defaultdict(list)
        self._listed: dict[str, Team] = {}
        self._called: defaultdict[str, list[Team]] = defaultdict(list)
        wanted = {person.id: caseless(line.team or "") for line, person in found if person}
        for team in self._teams.values():
            if self._eligibility.is_removed(team):
                continue
            if team.listed_as:
                self._listed[caseless(team.listed_as)] = team
            for name in {caseless(team.name), caseless(team.title or team.name)}:
                # Somebody's own team takes in others only if their own line says so too.
                if not team.person_id or wanted.get(team.person_id) == name:
                    self._called[name].append(team)

    def seat(self, line: Listed, person: Person | None) -> tuple[Person, Team]:
        team = self._team_for(line, person)
        if person is None:
            person = people.add(self._session, team)
        elif person.team_id != team.id:
            self._left[person.team_id].append(line.name or line.key)
            people.move(self._session, person, team)
        if not line.team and team.id not in self._teams:
            team.person_id = person.id
        return person, team

    def settle(self, kept: Container[int]) -> Iterator[str]:
        """A team that has `kept` none of its people stops playing, even if others take its name."""
        for team_id, names in self._left.items():
            team, left = self._teams[team_id], f"{listed(names)} left team"
            if team_id in kept:
                if team.token_hash:
                    yield (
                        f"{left} {team.name}, and may know its token. `arena team revoke "
                        f"{team.name}` ends that."
                    )
                continue
            playing = [bot for bot in teams.bots_of(self._session, team) if not bot.retired]
            for bot in playing:
                hand_ins.set_aside(self._session, team, bot)
            done = [f"{bot.name} is retired" for bot in playing]
            if team.token_hash:
                teams.revoke_token(self._session, team.name)
                done.append("its token has ended")
            if done:
                yield f"{left} {team.name}. None of its people is left, so {listed(done)}."

    def _team_for(self, line: Listed, person: Person | None) -> Team:
        now = self._teams[person.team_id] if person else None
        removal = self._eligibility.removal_of(now)
        if now and removal and (not line.team or _was_called(now, removal, line.team)):
            return now  # The same roster again must not bring it back.
        if line.team:
            return self._named(line.team)
        if now and line.team is None:
            return now
        own = self._own.get(person.id) if person else None
        return own if own and own.person_id else teams.create(self._session, public(line.name))

    def _named(self, name: str) -> Team:
        if not (team := self._listed.get(key := caseless(name))):
            called = self._called.get(key, [])
            called = [each for each in called if caseless(each.name) == key] or called
            if called[1:]:
                names = ", ".join(each.name for each in called)
                raise InputError(f"Several teams are called '{name}'. Give a short name: {names}.")
            team = self._listed[key] = called[0] if called else teams.add(self._session, name)
            team.listed_as, team.person_id = name, None
        if team.signed_up:
            raise InputError(
                f"The roster has a team '{name}', and somebody has signed up under that name. If "
                f"they are the same people, first end their token with `arena team revoke "
                f"{team.name}`. If not, rename one of the two. Nothing was changed."
            )
        return team


def _was_called(team: Team, removal: Removal, name: str) -> bool:
    return removal.was_called(name) or caseless(name) == caseless(team.listed_as or "")
