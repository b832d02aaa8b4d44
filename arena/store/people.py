"""The people behind the teams. Their IDs and addresses are for the organiser alone."""

from collections.abc import Collection

from sqlmodel import Session, col, delete, func, select

from arena.store.schema import Bot, Entry, Owner, Person, Run, Team, Version


def everyone(session: Session) -> list[tuple[Person, Team]]:
    query = select(Person, Team).join(Team).order_by(col(Person.id))
    return [(person, team) for person, team in session.exec(query)]


def by_team(session: Session, run: Run | None = None) -> dict[int, tuple[Team, list[Person]]]:
    """Whoever has changed teams since a tournament stays in the team that entered it."""
    query = select(Bot.team_id).join(Version).join(Entry)
    entered = set(session.exec(query.where(Entry.run_id == run.id))) if run else set()
    found: dict[int, tuple[Team, list[Person]]] = {}
    for person, team in everyone(session):
        if run and (then := team_during(person, run)) in entered:
            team = session.get_one(Team, then)
        found.setdefault(team.id, (team, []))[1].append(person)
    return found


def team_during(person: Person, run: Run) -> int:
    """The id of their team when it began."""
    return next((team for team, last in person.former_teams if run.id <= last), person.team_id)


def teams_ever(session: Session) -> set[int]:
    """The ids of those that somebody is in, or has been."""
    persons = session.exec(select(Person))
    return {key for p in persons for key in (p.team_id, *(team for team, _ in p.former_teams))}


def add(session: Session, team: Team) -> Person:
    session.add(person := Person(team_id=team.id))
    session.flush()
    return person


def move(session: Session, person: Person, team: Team) -> None:
    last_run = session.exec(select(func.max(Run.id))).one() or 0
    person.former_teams = [*person.former_teams, [person.team_id, last_run]]
    person.team_id = team.id


def owners(session: Session) -> list[Owner]:
    """The oldest first."""
    return list(session.exec(select(Owner).order_by(col(Owner.id))))


def forget_owners(session: Session, entries: Collection[str]) -> None:
    session.execute(delete(Owner).where(col(Owner.entry).in_(entries)))
