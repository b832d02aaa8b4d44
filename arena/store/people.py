"""The people behind the teams. Their IDs and addresses are for the organiser alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.errors import InputError
from arena.store import teams
from arena.store.eligibility import Eligibility
from arena.store.schema import Person, Team
from arena.submissions.names import folded, spellings

_LIKE_AN_ID = re.compile(r"@|\d{4}|^\W*\d*$")


class Listed(NamedTuple):
    """A line of a roster."""

    key: str
    name: str
    address: str = ""
    team: str = ""
    logins: tuple[str, ...] = ()
    """Whatever else a platform may call them."""
    was_late: bool = False


def everyone(session: Session) -> list[tuple[Person, Team]]:
    query = select(Person, Team).join(Team).order_by(col(Person.id))
    return [(person, team) for person, team in session.exec(query)]


def by_team(session: Session) -> dict[int, tuple[Team, list[Person]]]:
    found: dict[int, tuple[Team, list[Person]]] = {}
    for person, team in everyone(session):
        found.setdefault(team.id, (team, []))[1].append(person)
    return found


def enrol(session: Session, roster: Sequence[Listed]) -> list[tuple[Person, Team]]:
    """Add these people, or bring them up to date. One without a team is a team of one."""
    known = [person for person, _ in everyone(session)]
    by_key = {person.key.casefold(): person for person in known if person.key}
    unlisted = [person for person in known if not person.key]
    enrolled, removal_of = [], Eligibility(session).removal_of
    for line in roster:
        person = by_key.get(line.key.casefold()) or _take_unlisted(unlisted, line)
        own = session.get_one(Team, person.team_id) if person else None
        removal = removal_of(own)
        if own and removal and (not line.team or removal.was_called(line.team)):
            team = own  # The same roster again must not bring it back.
        elif line.team:
            team = _named_on_roster(session, line.team)
        elif person and own:
            team = own
            if team.title == (person.name or None):
                team.title = _public(line.name)
        else:
            team = teams.create(session, _public(line.name))
        person = person or Person(team_id=team.id)
        person.key, person.name, person.team_id = line.key, line.name, team.id
        person.address = line.address or person.address
        person.logins = list(dict.fromkeys([*person.logins, *line.logins]))
        session.add(person)
        enrolled.append((person, team))
    session.flush()
    return enrolled


def add_unlisted(session: Session, name: str, number: str) -> Person:
    """Somebody known only from a download, where `name` may really be an ID or an address."""
    team = teams.create(session, public := _public(name))
    person = Person(name=public or "", team_id=team.id, logins=[number or name])
    session.add(person)
    session.flush()
    return person


def _named_on_roster(session: Session, name: str) -> Team:
    if (team := teams.ensure(session, name)).signed_up:
        raise InputError(
            f"The roster has a team '{name}', and somebody has signed up under that name. If they "
            f"are the same people, first end their token with `arena team revoke {team.name}`. If "
            "not, rename one of the two. Nothing was changed."
        )
    return team


def _public(name: str) -> str | None:
    return None if _LIKE_AN_ID.search(name) else name


def _take_unlisted(unlisted: list[Person], line: Listed) -> Person | None:
    """The one whom an import without a roster has already met, if that is clear."""
    names = spellings(line.name)
    handles = {line.key, line.address, *line.logins}
    fitting = [p for p in unlisted if handles & {*p.logins}] or [
        person for person in unlisted if folded(person.name) in names
    ]
    if len(fitting) != 1:
        return None
    unlisted.remove(fitting[0])
    return fitting[0]
