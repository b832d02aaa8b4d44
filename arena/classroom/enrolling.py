"""Bring the stored people up to date with a roster."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from sqlmodel import Session

from arena.classroom.clues import WRITTEN, Clues, Kind, are_alike, handles, public
from arena.classroom.directory import Directory, either
from arena.classroom.matching import Match, match_all
from arena.classroom.roster import Listed, key_of
from arena.classroom.seating import Seating
from arena.errors import InputError
from arena.store import people, teams
from arena.store.schema import Owner, Person, Team
from arena.submissions.names import LONGEST_TITLE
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
    seating, enrolled = Seating(session, found), []
    _take_handles(stored.values(), [line for line, _ in lines])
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
    check_not_renumbered(directory, roster, matches)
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
            notes.append(
                f"{line} is enrolled as a new person, beside {listed(alike, most=3)}. Only the "
                "same ID, address or login would make them one."
            )
        lines.append((line, person.id if person else None))
    return lines, notes


def check_not_renumbered(
    directory: Directory, roster: Sequence[Listed], matches: Sequence[Match]
) -> None:
    """Then an ID would hand one person's bots and grades to another."""
    unsure = [(line, m) for line, m in zip(roster, matches, strict=True) if not m.orders]
    sure = {match.person for match in matches if match.orders}
    moved = {known for line, _ in unsure for known in directory.named(line.clues)} - sure
    for line, match in unsure:
        if match.by == "id" and moved & {match.person, *directory.named(line.clues)}:
            raise InputError(
                f"The sheet has {line}, but that ID is {match.person and match.person.name}'s, "
                "and one of the two now has another. Were its lines numbered anew? Give everybody "
                "the ID that they had. Nothing was changed."
            )


def _is_lasting(line: Listed) -> bool:
    return any(kind != "moodle" for kind, _ in line.clues.handles)


def _take_handles(stored: Iterable[Person], lines: Sequence[Listed]) -> None:
    """What the roster says is somebody's is no longer anybody else's."""
    given = {handle for line in lines for handle in line.clues.handles if handle[0] != "id"}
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
