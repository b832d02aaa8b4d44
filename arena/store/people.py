"""The people behind the teams. Their IDs and addresses are for the organiser alone."""

from sqlmodel import Session, col, select

from arena.store import runs
from arena.store.schema import Owner, Person, Run, Team


def everyone(session: Session) -> list[tuple[Person, Team]]:
    query = select(Person, Team).join(Team).order_by(col(Person.id))
    return [(person, team) for person, team in session.exec(query)]


def by_team(session: Session, run: Run | None = None) -> dict[int, tuple[Team, list[Person]]]:
    """As they are, or as they were when a tournament began."""
    found: dict[int, tuple[Team, list[Person]]] = {}
    for person, team in everyone(session):
        if run and (then := [key for key, last in person.former_teams if run.id <= last]):
            team = session.get_one(Team, then[0])
        found.setdefault(team.id, (team, []))[1].append(person)
    return found


def teams_ever(session: Session) -> set[int]:
    """The ids of those that somebody is in, or has been."""
    persons = session.exec(select(Person))
    return {key for p in persons for key in (p.team_id, *(team for team, _ in p.former_teams))}


def add(session: Session, team: Team) -> Person:
    session.add(person := Person(team_id=team.id))
    session.flush()
    return person


def move(session: Session, person: Person, team: Team) -> None:
    person.former_teams = [*person.former_teams, [person.team_id, runs.last_id(session)]]
    person.team_id = team.id


def owners(session: Session) -> list[Owner]:
    """The oldest first."""
    return list(session.exec(select(Owner).order_by(col(Owner.id))))


def forget_owner(session: Session, entry: str, content_hash: str) -> None:
    """For these files, and for any where it told whose account this is."""
    for each in session.exec(select(Owner).where(Owner.entry == entry)):
        is_of_account = not each.members and (each.name or each.handles or not each.hash)
        if each.hash == content_hash or is_of_account:
            session.delete(each)
